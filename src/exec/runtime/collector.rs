//! An exact copying collector, after Cheney.
//!
//! It moves what is reachable from one half of the heap to the other. The image's objects stay where
//! they are, and their references are roots. `None` means that the heap contradicts itself.

use super::heap::{ManagedHeap, REFERENCE_MAP};
use super::pool::{Pool, halves};
use crate::define::LAYOUT;
use crate::exec::image::address;
use crate::memory::Memory;
use crate::oops::BasicType;

/// The lock bits of a mark that holds the address of its object's copy, as in HotSpot.
const FORWARDED: u64 = 3;
const HEADER_WORDS: usize = 2;

/// One collection. Forward each root, then finish it.
pub struct Collection<'c, 'a> {
    heap: &'c mut ManagedHeap<'a>,
    /// Has the records of runs of references.
    pool: Pool<'a>,
    /// The end of the copies so far.
    top: usize,
}

impl<'c, 'a> Collection<'c, 'a> {
    pub(super) fn start(heap: &'c mut ManagedHeap<'a>, pool: Pool<'a>) -> Self {
        Self { top: heap.spare.start, heap, pool }
    }

    /// Where an object lives from now on.
    #[inline(always)]
    pub fn forward(&mut self, reference: u32) -> Option<u32> {
        let from = reference as usize;
        if !(self.heap.active.start..self.heap.top).contains(&from) {
            return Some(reference);
        }
        let mark = self.heap.word(from)?;
        if mark & 3 == FORWARDED {
            return Some((mark / 8) as u32);
        }
        let (to, (words, _)) = (self.top, self.measure(from)?);
        self.top = to.checked_add(words).filter(|&top| top <= self.heap.spare.end)?;
        for index in 0..words {
            *self.heap.words.get_mut(to + index)? = *self.heap.words.get(from + index)?;
        }
        *self.heap.words.get_mut(from)? = (address(to as u32).get() | FORWARDED).to_be();
        Some(to as u32)
    }

    /// Copies all that the roots reach, and turns the halves round. `image_roots` is the record of
    /// the references in the image's objects.
    pub(super) fn finish(mut self, image_roots: u32) -> Option<()> {
        self.forward_runs(0, image_roots)?;
        let mut scanned = self.heap.spare.start;
        while scanned < self.top {
            let ((words, element), (klass, length)) =
                (self.measure(scanned)?, self.heap.header(scanned as u32)?);
            match element {
                None => {
                    self.forward_runs(scanned, self.heap.load(address(klass) + REFERENCE_MAP).ok()?)
                }
                Some(code) if code == BasicType::Object as u8 => {
                    self.forward_run(2 * (scanned + HEADER_WORDS), length as usize)
                }
                Some(_) => Some(()),
            }?;
            scanned += words;
        }
        let heap = self.heap;
        heap.words.get_mut(heap.active.start..heap.top)?.fill(0);
        heap.statistics.allocated_bytes += 8 * (heap.top - heap.counted) as u64;
        heap.statistics.collections += 1;
        core::mem::swap(&mut heap.active, &mut heap.spare);
        (heap.top, heap.counted) = (self.top, self.top);
        Some(())
    }

    /// An object's size in words and, for an array, the code of its elements' type.
    #[inline(always)]
    fn measure(&self, object: usize) -> Option<(usize, Option<u8>)> {
        let (klass, length) = self.heap.header(object as u32)?;
        let helper = self.heap.layout_helper(klass)?;
        if !helper.is_array() {
            return Some(((helper.instance_size() as usize / 8).max(HEADER_WORDS), None));
        }
        let bytes = u64::from(length) << (helper.element_shift(LAYOUT) & 3);
        let element = helper.element_code(LAYOUT);
        Some((HEADER_WORDS + usize::try_from(bytes.div_ceil(8)).ok()?, Some(element)))
    }

    /// Forwards the runs of references that a record lists, counted from the word `object`.
    #[inline(always)]
    fn forward_runs(&mut self, object: usize, record: u32) -> Option<()> {
        self.pool.counted(record).0.iter().try_for_each(|&run| {
            let (first_byte, length) = halves(run);
            self.forward_run(2 * object + first_byte as usize / 4, length as usize)
        })
    }

    /// Forwards references that lie side by side, from the `first` 32-bit cell of the heap.
    fn forward_run(&mut self, first: usize, length: usize) -> Option<()> {
        for cell in first..first.checked_add(length)? {
            let old = *bytemuck::cast_slice::<_, u32>(self.heap.words).get(cell)?;
            let new = self.forward(u32::from_be(old))?;
            *bytemuck::cast_slice_mut::<_, u32>(self.heap.words).get_mut(cell)? = new.to_be();
        }
        Some(())
    }
}
