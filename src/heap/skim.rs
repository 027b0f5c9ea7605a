//! The histogram's inner loop, which counts objects without decoding them.
//!
//! A class is looked up by the header's bits, so the loop decodes no pointer. Anything unusual
//! stops it, and is left to the careful walk.

use super::area::Contents;
use super::header_key::HeaderKey;
use super::histogram::{FREE, VETTED};
use super::load_order::Standing;
use super::recovery::UNTOUCHED;
use super::{Area, Histogram, Reach, Tally};
use crate::memory::{Address, ByteOrder, Memory, Span, Window};
use crate::oops::{Backing, Vm};

/// The most bytes that one window spans. An array with a negative length never fits in that.
const LONGEST: u64 = i32::MAX as u64;

impl Histogram<'_> {
    /// Counts from the start of `area`, and returns the first address that it did not count. It
    /// stops at a class that it has not met, unless it may `learn`.
    pub(crate) fn count_leading<M: Backing>(
        &mut self,
        vm: &Vm<'_, M>,
        area: &Area,
        learn: bool,
    ) -> Address {
        if area.contents == Contents::Garbage {
            self.watch_mirrors(vm);
        }
        let span = area.span;
        let mut window = vm.memory().window(Span::sized(span.start, span.len().min(LONGEST)));
        let (before, alignment) = (window.remaining(), vm.encoding().alignment);
        let format = (HeaderKey::of(vm), vm.memory().byte_order());
        let size_mask = alignment.wrapping_neg() & !3;
        // The word that holds the mark's lock bits.
        let mark = usize::from(format.1 == ByteOrder::Big && vm.layout().word_size() == 8);
        let position = |window: &<M::Memory as Memory>::Window<'_>| {
            span.start + 4 * (before - window.remaining()) as u64
        };
        let needs_vetting = matches!(area.contents, Contents::Orphans(_));
        let mut marks = area.marks(vm);
        let is_simple = !needs_vetting && marks.is_none();
        let mut pass_dead = |window: &mut <M::Memory as Memory>::Window<'_>| {
            let Some(marks) = &mut marks else { return true };
            let rest = Span::new(position(window), span.end);
            let dead = marks.next_live(rest).map(|live| Span::new(rest.start, live).len());
            dead.is_ok_and(|bytes| passes(window, bytes))
        };
        loop {
            #[cfg(cpu = "v9")]
            if format.0 == HeaderKey::NARROW && is_simple && !area.is_reused {
                let start = position(&window);
                window = self.scan(vm, learn.then_some(area), start, window, size_mask);
            }
            // Each arm is compiled for its own constants.
            let unknown;
            (window, unknown) = match format {
                #[cfg(not(cpu = "v9"))]
                (HeaderKey::NARROW, ByteOrder::NATIVE) if is_simple && !area.may_hold_claim => {
                    let format = || (HeaderKey::NARROW, ByteOrder::NATIVE, false, false);
                    self.count(window, format, |_| true, mark, size_mask)
                }
                (key, order) => {
                    let format = || (key, order, area.may_hold_claim, needs_vetting);
                    self.count(window, format, &mut pass_dead, mark, size_mask)
                }
            };
            let may_learn = |&key: &u64| {
                learn || self.slots.get(self.slot_of(key)).is_some_and(|it| it.key == key)
            };
            let can_go_on = unknown.filter(may_learn).is_some_and(|key| match needs_vetting {
                true => self.vets(vm, area, key, position(&window)),
                false => self.learns(vm, area, key, position(&window)),
            });
            if !can_go_on {
                return position(&window);
            }
        }
    }

    /// Counts from `at` in assembly, and returns what is left of `window`. It learns classes only if
    /// it is given the `area`.
    #[cfg(cpu = "v9")]
    #[inline(never)]
    fn scan<M: Backing, W: Window>(
        &mut self,
        vm: &Vm<'_, M>,
        area: Option<&Area>,
        mut at: Address,
        mut window: W,
        size_mask: u64,
    ) -> W {
        let order = vm.memory().byte_order();
        while let Some(counted) =
            window.extent().map(|it| super::skim_v9::count(it, order, self.slots, size_mask))
            && window.advance(counted / 4)
            && let Some((area, key)) = area.zip(window.word(2))
        {
            at = at + counted as u64;
            if !self.learns(vm, area, order.convert(key).into(), at) {
                break;
            }
        }
        window
    }

    /// Makes a tally for the class of the object at `at`, and says whether it is a new one.
    #[inline(always)]
    fn learns<M: Backing>(&mut self, vm: &Vm<'_, M>, area: &Area, key: u64, at: Address) -> bool {
        let known = self.classes;
        vm.object(at).is_ok_and(|object| {
            area.is_counted(&object) == Ok(true) && self.tally(key, object).is_ok()
        }) && self.classes > known
    }

    /// Lets the loop count that class among orphans too, and says whether it could not before.
    fn vets<M: Backing>(&mut self, vm: &Vm<'_, M>, area: &Area, key: u64, at: Address) -> bool {
        let Ok(object) = vm.object(at) else { return false };
        // A class that is in doubt needs a look at each object, until the answer is partial anyway.
        let is_clear = match area.contents {
            Contents::Orphans(order) if order.is_in_doubt => {
                area.standing(vm, at, Reach::Perhaps) != Standing::Orphan
            }
            _ => area.standing(vm, at, Reach::Never) == Standing::Own,
        };
        is_clear
            && area.is_counted(&object) == Ok(true)
            && self.tally(key, object).is_ok_and(|tally| {
                let before = tally.tagged;
                tally.tagged |= VETTED;
                tally.tagged != before
            })
    }

    /// Returns what is left of `window`, and the key there if that is what stopped it.
    #[inline(never)]
    fn count<W: Window>(
        &mut self,
        mut window: W,
        format: impl Fn() -> (HeaderKey, ByteOrder, bool, bool),
        mut pass_dead: impl FnMut(&mut W) -> bool,
        mark: usize,
        size_mask: u64,
    ) -> (W, Option<u64>) {
        let (header, order, may_hold_claim, needs_vetting) = format();
        let slots = &mut *self.slots;
        let Some(mask) = slots.len().checked_sub(1) else { return (window, None) };
        let word = |window: &W, index| window.word(index).map(|it| order.convert(it)).ok_or(());
        while pass_dead(&mut window)
            && let Ok(key) = header.read(|index| word(&window, index))
        {
            // A forwarded header may be stale.
            if word(&window, mark).is_ok_and(|bits| bits & 3 == 3) {
                break;
            }
            let mut index = Self::home(key);
            let tally = loop {
                let tally = &mut slots[index & mask];
                if tally.key == key {
                    break tally;
                } else if tally.key == FREE {
                    return (window, Some(key));
                }
                index += 1;
            };
            if needs_vetting && tally.tagged & VETTED == 0 {
                return (window, Some(key));
            }
            if may_hold_claim && may_hide(tally, size_mask, mark, |index| word(&window, index)) {
                break;
            }
            if !passes(&mut window, tally.size) {
                let Ok(count) = word(&window, tally.count_offset as usize / 4) else { break };
                let bytes = tally.size_with(count, size_mask);
                // A count lies inside the object that it measures. A tally with no count gives 0.
                if bytes <= tally.count_offset || !passes(&mut window, bytes) {
                    break;
                }
                tally.bytes = tally.bytes.wrapping_add(bytes);
            }
            tally.instances = tally.instances.wrapping_add(1);
        }
        (window, None)
    }
}

#[inline(always)]
fn passes(window: &mut impl Window, bytes: u64) -> bool {
    usize::try_from(bytes / 4).is_ok_and(|words| window.advance(words))
}

/// Whether an object of `tally`'s class, which has these words, holds what may be a newer one's mark.
fn may_hide(
    tally: &Tally,
    size_mask: u64,
    mark: usize,
    word: impl Fn(usize) -> Result<u32, ()>,
) -> bool {
    let bytes = match (tally.count_offset, word(tally.count_offset as usize / 4)) {
        (1.., Ok(count)) => tally.size_with(count, size_mask),
        _ => tally.size,
    };
    // What does not end within the window is left to the careful walk anyway.
    if bytes > LONGEST || word((bytes as usize / 4).saturating_sub(1)).is_err() {
        return true;
    }
    let mut marks = (1..bytes as usize / 8).map(|index| word(2 * index + mark));
    marks.any(|bits| bits.is_ok_and(|bits| u64::from(bits) & UNTOUCHED == 1))
}
