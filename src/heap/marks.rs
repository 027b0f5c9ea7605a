//! What the last marking of G1 or Shenandoah found alive.
//!
//! These collectors leave dead objects in place, and may unload their classes. A dead object's header
//! then names freed memory, or a newer class. So the collector's own walks go by its mark bitmap, and
//! this one does too. The tables do not export the bitmap, and it is found by what it must hold: the
//! heap's start, the heap's size, and a bit for each place at which an object can start.

use super::HeapConfig;
use crate::memory::{Address, Memory, Span};
use crate::oops::{Backing, Error, Vm};

/// How far into a collector's structure its bitmap may lie, in words.
const SEARCHED_WORDS: u64 = 40;
/// The most words that one bitmap's record takes.
const RECORD_WORDS: u64 = 12;
/// The most bytes that a collector's structure may have.
pub(super) const LARGEST_STRUCTURE: u64 = 16 << 10;
/// What Shenandoah puts before a flag, to give it a cache line.
const FLAG_PADDING: u64 = 64;

/// A mark for each place in the heap at which an object can start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bitmap {
    bits: Address,
    heap: Address,
    /// The log2 of the bytes that one bit stands for. Shenandoah has two bits for a place.
    shift: u32,
    /// A bit for each segment of the bitmap that is in use. The others hold stale marks.
    segments: u64,
    /// The log2 of the words in a segment.
    segment_shift: u32,
}

/// Reads a bitmap in address order, and each of its words once.
pub(super) struct Cursor<'a, M> {
    vm: &'a Vm<'a, M>,
    bitmap: Bitmap,
    /// A word's index, and the word.
    loaded: Option<(u64, u64)>,
}

/// G1's record of its last finished marking.
pub(super) struct G1Marks {
    pub bitmap: Bitmap,
    /// Up to JDK 19 a second bitmap serves the marking under way, and a region has a limit for each.
    pub has_twin: bool,
}

/// Shenandoah's marking context.
pub(super) struct ShenandoahMarks {
    /// `None` while it marks. From JDK 25 it also wipes the marks as soon as a cycle ends.
    pub bitmap: Option<Bitmap>,
    pub is_marking: bool,
    /// For each region, its top when the marking began.
    pub limits: Address,
}

/// Where a bitmap's record starts and ends, and what it says.
#[derive(Clone, Copy)]
struct Record {
    span: Span,
    bitmap: Bitmap,
}

impl Bitmap {
    /// The marks at `bits`, each for this many `bytes` from `heap` on.
    pub const fn new(bits: Address, heap: Address, bytes: u64) -> Self {
        Self { bits, heap, shift: bytes.ilog2(), segments: u64::MAX, segment_shift: 0 }
    }

    /// The same, with marks only in some `segments` of this many `words`.
    pub const fn only_in(self, segments: u64, words: u64) -> Self {
        Self { segments, segment_shift: words.ilog2(), ..self }
    }

    pub const fn cursor<'a, M>(self, vm: &'a Vm<'a, M>) -> Cursor<'a, M> {
        Cursor { vm, bitmap: self, loaded: None }
    }

    /// Whether the source has the marks of `span`.
    pub fn covers<M: Backing>(self, vm: &Vm<'_, M>, span: Span) -> bool {
        let last = Address::new(span.end.get().wrapping_sub(vm.encoding().alignment));
        let has_mark = |at| self.cursor(vm).next_live(Span::sized(at, 1)).is_ok();
        has_mark(span.start) && has_mark(last)
    }

    const fn index_of(self, at: Address) -> u64 {
        at.get().wrapping_sub(self.heap.get()) >> self.shift
    }
}

impl<M: Backing> Cursor<'_, M> {
    /// The first marked object in `span`, or else its end.
    #[inline]
    pub fn next_live(&mut self, span: Span) -> Result<Address, Error> {
        let Bitmap { bits, heap, shift, segments, segment_shift } = self.bitmap;
        let per_word = if self.vm.layout().word_size() == 4 { 5 } else { 6 };
        let mut bit = self.bitmap.index_of(span.start);
        let last = self.bitmap.index_of(span.end);
        loop {
            let index = bit >> per_word;
            let word = match self.loaded {
                Some((loaded, word)) if loaded == index => word,
                _ if segments >> ((index >> segment_shift) % 64) & 1 == 0 => 0,
                _ => self.loaded.insert((index, self.vm.pointer_in(bits, index)?.get())).1,
            };
            let ahead = word >> (bit - (index << per_word));
            if ahead != 0 {
                let offset = (bit + u64::from(ahead.trailing_zeros())) << shift;
                let place = heap + (offset & self.vm.encoding().alignment.wrapping_neg());
                return Ok(place.clamp(span.start, span.end.max(span.start)));
            }
            bit = (index + 1) << per_word;
            if bit >= last {
                return Ok(span.end);
            }
        }
    }
}

impl G1Marks {
    pub fn find<M: Backing>(vm: &Vm<'_, M>, config: &HeapConfig) -> Option<Self> {
        let (heap, word) = (config.reserved_span(vm).ok()?, vm.layout().word_size());
        let record_at = |at| record_at(vm, heap, at, 1);
        let found = search(vm, config, config.g1_heap_bytes().ok()?, record_at)?;
        let around = (1..=RECORD_WORDS).flat_map(|words| [words, words.wrapping_neg()]);
        let mut twins = around.map(|words| found.span.start + words.wrapping_mul(word));
        let Some(twin) = twins.find_map(record_at) else {
            return Some(Self { bitmap: found.bitmap, has_twin: false });
        };
        // The two swap roles. Soon after them, a pointer to the finished one and one to the other
        // are the last to lead to either.
        let end = found.span.end.max(twin.span.end);
        let mut pointed_to = (0..RECORD_WORDS).rev().filter_map(|index| {
            let target = vm.pointer_in(end, index).ok()?;
            // A record may follow a pointer to its class's methods.
            [found, twin].into_iter().find(|it| [target, target + word].contains(&it.span.start))
        });
        let (other, finished) = (pointed_to.next()?, pointed_to.next()?);
        (other.span != finished.span).then_some(Self { bitmap: finished.bitmap, has_twin: true })
    }
}

impl ShenandoahMarks {
    pub fn find<M: Backing>(vm: &Vm<'_, M>, config: &HeapConfig) -> Option<Self> {
        let (heap, word) = (config.reserved_span(vm).ok()?, vm.layout().word_size());
        let bytes = config.shenandoah_heap_bytes().ok()?;
        let Record { span, bitmap } = search(vm, config, bytes, |at| record_at(vm, heap, at, 2))?;
        // Three arrays follow the bitmap. Then comes the flag, unless the generations have one each.
        let limits = vm.pointer_in(span.end, 1).ok()?;
        let is_complete = match config.shenandoah_generation() {
            Ok(_) => None,
            Err(_) => vm.memory().load::<u8>(span.end + 3 * word + FLAG_PADDING).ok(),
        };
        let bitmap = (is_complete == Some(1)).then_some(bitmap);
        Some(Self { bitmap, is_marking: is_complete == Some(0), limits })
    }
}

/// The first record near the start of a structure that the collector's own, of `bytes`, points to.
fn search<M: Backing>(
    vm: &Vm<'_, M>,
    config: &HeapConfig,
    bytes: u64,
    record_at: impl Fn(Address) -> Option<Record>,
) -> Option<Record> {
    let (collector, word) = (Address::new(config.collected_heap()), vm.layout().word_size());
    let fields = (0..bytes.min(LARGEST_STRUCTURE) / word)
        .map_while(|index| vm.pointer_in(collector, index).ok());
    fields
        .filter(|&target| !target.is_null() && vm.pointer(target).is_ok())
        .find_map(|target| (0..SEARCHED_WORDS).find_map(|index| record_at(target + index * word)))
}

/// A record starts with the heap's start and words, and ends with its bits' address and number.
fn record_at<M: Backing>(
    vm: &Vm<'_, M>,
    heap: Span,
    at: Address,
    bits_a_place: u64,
) -> Option<Record> {
    let (word, alignment) = (vm.layout().word_size(), vm.encoding().alignment);
    let field = |index| vm.pointer_in(at, index).ok();
    if field(0)? != heap.start || field(1)?.get() != heap.len() / word {
        return None;
    }
    let count = Some(Address::new(heap.len() / alignment * bits_a_place));
    let last = (3..RECORD_WORDS).find(|&index| field(index) == count)?;
    let bits = field(last - 1)?.non_null().filter(|it| it.is_aligned(4096))?;
    let bitmap = Bitmap::new(bits, heap.start, alignment / bits_a_place);
    Some(Record { span: Span::sized(at, (last + 1) * word), bitmap })
}

impl HeapConfig {
    /// The addresses that the heap may grow into. ZGC does not say, and gives none.
    pub fn reserved_span<M: Backing>(&self, vm: &Vm<'_, M>) -> Result<Span, Error> {
        let region = Address::new(self.collected_heap()) + self.reserved()?;
        let words = vm.pointer(region + self.region_words()?)?.get();
        let start = vm.pointer(region + self.region_start()?)?;
        Ok(Span::sized(start, words.saturating_mul(vm.layout().word_size())))
    }
}
