//! ZGC's pages, and the marks that each has of its own.
//!
//! The tables give a page's place and its top. Its generation, its age and its marks lie beside
//! those, and are checked as they are read.

use crate::heap::marks::Bitmap;
use crate::memory::{Address, Memory, Span};
use crate::oops::{Backing, Error, GRANULE_SHIFT, Vm, Zgc};

/// A page's marks are in this many segments, of which only those with a live object are cleared.
const SEGMENTS: u64 = 64;
/// Up to JDK 24, a medium page has room for this many objects' starts.
const MEDIUM_PLACES: u64 = 8192;
/// The offsets in a page's live map of the live bytes, the segments in use, and its bits' address
/// and number.
const LIVE_BYTES: u64 = 8;
const LIVE_SEGMENTS: u64 = 16;
const BITS: u64 = 32;
const BIT_COUNT: u64 = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Size {
    /// Objects lie back to back.
    Small,
    /// Each starts at a multiple of some kilobytes, with stale bytes before it.
    Medium,
    /// It has one object.
    Large,
}

#[derive(Clone, Copy)]
pub(super) struct Page {
    /// Its used part.
    pub span: Span,
    pub size: Size,
    /// What its objects' offsets in it are multiples of.
    pub alignment: u64,
    /// 0 if it is young or there are no generations, and 1 if it is old.
    pub generation: usize,
    /// No collection has chosen its objects, as one does those that survive.
    pub is_new: bool,
    /// The number of its generation's cycle when it was taken into use.
    pub cycle: u32,
    bytes: u64,
    live_map: Address,
}

/// The pages in use, by address.
pub(super) struct Pages<'a, M> {
    vm: &'a Vm<'a, M>,
    zgc: &'a Zgc,
    granule: u64,
    /// The bytes of the pages that are still to come, if the VM says. Its table may have millions of
    /// empty entries after them.
    left: Option<u64>,
}

impl<'a, M: Backing> Pages<'a, M> {
    pub fn new(vm: &'a Vm<'a, M>, zgc: &'a Zgc) -> Self {
        let left = zgc.used.non_null().and_then(|at| vm.memory().load(at).ok());
        Self { vm, zgc, granule: 0, left: left.filter(|&bytes| bytes > 0) }
    }

    pub fn next_page(&mut self) -> Result<Option<Page>, Error> {
        while self.granule < self.zgc.granules && self.left != Some(0) {
            let at = self.zgc.base + (self.granule << GRANULE_SHIFT);
            let record = self.vm.pointer_in(self.zgc.pages, self.granule)?;
            self.granule += 1;
            let Some(record) = record.non_null() else { continue };
            let page = Page::read(self.vm, self.zgc, record)?;
            if page.span.start == at {
                self.granule += (page.bytes >> GRANULE_SHIFT) - 1;
                self.left = self.left.and_then(|left| left.checked_sub(page.bytes));
                return Ok(Some(page));
            }
            // A page that is being freed leaves the table from its start on.
            if !Span::sized(page.span.start, page.bytes).contains(at) {
                return Err(Error::Damaged(record));
            }
        }
        Ok(None)
    }
}

impl Page {
    fn read<M: Backing>(vm: &Vm<'_, M>, zgc: &Zgc, record: Address) -> Result<Self, Error> {
        let (memory, layout, damaged) = (vm.memory(), zgc.page, Error::Damaged(record));
        let word = |offset: u16| memory.load::<u64>(record + offset.into());
        let (start, extent, top) = (word(layout.start)?, word(layout.extent)?, word(layout.top)?);
        let bytes = if layout.has_size { extent } else { extent.wrapping_sub(start) };
        let (used, limit) = (top.wrapping_sub(start), zgc.granules << GRANULE_SHIFT);
        let is_whole_granules = bytes > 0 && bytes.is_multiple_of(1 << GRANULE_SHIFT);
        if !is_whole_granules || used > bytes || start > limit || bytes > limit - start {
            return Err(damaged);
        }
        // The generation and the age follow the kind, and the live map follows the top.
        let byte = |index| memory.load::<u8>(record + layout.kind.into() + index);
        let (generation, age) = if zgc.is_generational() { (byte(1)?, byte(2)?) } else { (0, 0) };
        let mut live_map = record + layout.top.into() + 8;
        let mut places = MEDIUM_PLACES;
        if layout.has_size {
            // Medium pages then differ in size, and the map starts with the bits in a segment.
            places = u64::from(memory.load::<u32>(live_map)?) * SEGMENTS / 2;
            live_map = live_map + 8;
        }
        let (size, alignment) = match byte(0)? {
            0 => (Size::Small, vm.encoding().alignment),
            1 => (Size::Medium, bytes.checked_div(places).unwrap_or(0)),
            2 => (Size::Large, 1 << GRANULE_SHIFT),
            _ => return Err(damaged),
        };
        if generation > 1 || alignment < 8 || !alignment.is_power_of_two() {
            return Err(damaged);
        }
        Ok(Self {
            span: Span::sized(zgc.base + start, used),
            size,
            alignment,
            generation: generation.into(),
            is_new: age == 0,
            cycle: memory.load(record + layout.cycle.into())?,
            bytes,
            live_map,
        })
    }

    /// The number of the last cycle that found an object in it alive.
    pub fn marked_in(&self, memory: &impl Memory) -> Result<u32, Error> {
        Ok(memory.load(self.live_map)?)
    }

    /// Whether that cycle found all of it alive, so that a walk can do without the marks.
    pub fn is_all_live(&self, memory: &impl Memory) -> bool {
        self.size == Size::Large || memory.load(self.live_map + LIVE_BYTES) == Ok(self.span.len())
    }

    /// Where the objects that were found alive start, if that can be read. It has two bits a place.
    pub fn marks<M: Backing>(&self, vm: &Vm<'_, M>) -> Option<Bitmap> {
        let field = |offset| vm.pointer(self.live_map + offset).ok();
        let (count, segments) = (field(BIT_COUNT)?.get(), field(LIVE_SEGMENTS)?.get());
        let words_a_segment = count / SEGMENTS / 64;
        let fits = count == self.bytes / self.alignment * 2 && words_a_segment.is_power_of_two();
        let bitmap = Bitmap::new(field(BITS)?, self.span.start, self.alignment / 2);
        let bitmap = (fits && segments != 0).then(|| bitmap.only_in(segments, words_a_segment));
        bitmap.filter(|it| it.covers(vm, self.span))
    }
}
