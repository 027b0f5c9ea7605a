//! Threads' allocation buffers, whose unused ends hold stale bytes.

use super::area::Contents;
use super::recovery::UNTOUCHED;
use super::threads::{Activity, Thread};
use super::{Area, HeapConfig};
use crate::memory::{Address, Span};
use crate::oops::{Backing, Error, KlassEncoding, Vm};

/// How many buffers are kept at once. A VM with more has its threads read again for the next.
const BATCH: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Tlab {
    end: Address,
    start: Address,
    top: Address,
    thread: Address,
}

/// Cuts the buffers' unused ends out of areas. It is quickest when they come in address order.
pub(super) struct Tlabs<'a, M> {
    vm: &'a Vm<'a, M>,
    config: &'a HeapConfig,
    /// The running threads that are known to have written every header.
    between_objects: &'a [Address],
    /// The lowest buffers that end after `from`, in order.
    batch: heapless::Vec<Tlab, BATCH>,
    from: Option<Address>,
}

impl<'a, M: Backing> Tlabs<'a, M> {
    pub const fn new(
        vm: &'a Vm<'a, M>,
        config: &'a HeapConfig,
        between_objects: &'a [Address],
    ) -> Self {
        Self { vm, config, between_objects, batch: heapless::Vec::new(), from: None }
    }

    /// Takes the next piece off the front of `area`, which is not empty. The piece may be.
    pub fn split(&mut self, area: &mut Area) -> Result<Area, Error> {
        let Span { start, end } = area.span;
        let tlab = self.first_ending_after(start)?;
        if let Some(tlab) = tlab.filter(|tlab| tlab.start <= start) {
            (area.span.start, area.may_start_stale) = (tlab.end, false);
            let thread = Thread { vm: self.vm, config: self.config, address: tlab.thread };
            let Area { contents, may_hide_claim, .. } = thread.used_part(tlab);
            let may_hide_claim = may_hide_claim && !self.between_objects.contains(&tlab.thread);
            let span = Span::new(start, tlab.top.min(end));
            return Ok(Area { span, contents, may_hold_claim: false, may_hide_claim, ..*area });
        }
        let piece =
            Area { span: Span::new(start, tlab.map_or(end, |it| it.start.min(end))), ..*area };
        (area.span.start, area.may_start_stale) = (piece.span.end, false);
        Ok(piece)
    }

    fn first_ending_after(&mut self, at: Address) -> Result<Option<Tlab>, Error> {
        let is_spent = self.batch.is_full() && self.batch.last().is_some_and(|last| last.end <= at);
        if is_spent || self.from.is_none_or(|from| at < from) {
            self.refill(at)?;
        }
        Ok(self.batch.get(self.batch.partition_point(|tlab| tlab.end <= at)).copied())
    }

    fn refill(&mut self, from: Address) -> Result<(), Error> {
        let (vm, config) = (self.vm, self.config);
        self.batch.clear();
        self.from = Some(from);
        if config.use_tlab() == Ok(0) {
            return Ok(());
        }
        config.for_each_thread(vm, |thread| {
            if let Some(tlab) = thread.tlab()?.filter(|tlab| tlab.end > from) {
                let index = self.batch.partition_point(|other| *other < tlab);
                if index < BATCH {
                    self.batch.truncate(BATCH - 1);
                    let _room_was_made = self.batch.insert(index, tlab);
                }
            }
            Ok(())
        })
    }
}

impl<M: Backing> Thread<'_, M> {
    /// The objects in its allocation buffer, if it was running and so may be making the last one.
    pub fn open_buffer(&self) -> Result<Option<Area>, Error> {
        let tlab = if self.is_running() { self.tlab()? } else { None };
        Ok(tlab.map(|tlab| self.used_part(tlab)))
    }

    fn is_running(&self) -> bool {
        matches!(self.activity(), Ok(Activity::InJava | Activity::InVm))
    }

    /// A thread raises its top before it writes a header, so its last object may be a stale one of
    /// the same size. That one's neighbour would still be there, just above the top.
    fn used_part(&self, tlab: Tlab) -> Area {
        let is_open = self.is_running();
        Area {
            contents: Contents::Tlab { is_open },
            is_reused: true,
            may_hide_claim: is_open && was_header(self.vm, tlab.top),
            ..Span::new(tlab.start, tlab.top).into()
        }
    }

    /// Its buffer, unless it has none or is in the middle of changing it.
    fn tlab(&self) -> Result<Option<Tlab>, Error> {
        let Self { vm, config, address: thread } = *self;
        let word = vm.layout().word_size();
        let field = |offset| {
            let at = vm.pointer(thread + config.tlab() + offset);
            at.map(|at| vm.zgc().map_or(at, |zgc| zgc.in_one_view(at)))
        };
        let (start, top) = (field(config.tlab_start())?, field(config.tlab_top())?);
        let mut end = field(config.tlab_end())?;
        // From JDK 11 heap sampling lowers `_end`. The true end is the one word that the tables leave
        // out between it and `_desired_size`.
        if config.tlab_desired_size().wrapping_sub(config.tlab_end()) == 2 * word {
            end = end.max(field(config.tlab_end().wrapping_add(word))?);
        }
        let is_whole = !start.is_null() && start <= top && top <= end;
        Ok(is_whole.then(|| Tlab { start, top, end: end + reserve(vm, config), thread }))
    }
}

/// Whether an object may once have started at `at`, though its class be gone or its header forwarded.
fn was_header<M: Backing>(vm: &Vm<'_, M>, at: Address) -> bool {
    let Ok(mark) = vm.pointer(at + vm.layout().mark()).map(Address::get) else { return false };
    let by_mark = match vm.encoding().klass {
        KlassEncoding::Compact(_) => mark & UNTOUCHED == 1 || (mark & 3 == 3 && mark >> 48 == 0),
        _ => mark & UNTOUCHED == 1 && mark >> 32 == 0,
    };
    by_mark || vm.object(at).is_ok()
}

/// The bytes after a buffer's end that are kept for prefetching, and for a filler's header.
fn reserve<M: Backing>(vm: &Vm<'_, M>, config: &HeapConfig) -> u64 {
    let (word, encoding) = (vm.layout().word_size(), vm.encoding());
    let filler = match config.lab_reserve() {
        Ok(words) => words.wrapping_mul(word),
        // VMs that still chain their threads always fill with an int array.
        Err(_) if config.thread_list().is_err() => vm.header_size().wrapping_add(4),
        Err(_) if 2 * word > encoding.alignment => 2 * word,
        Err(_) => 0,
    };
    encoding.align(filler.max(config.prefetch_reserve().wrapping_mul(word)))
}
