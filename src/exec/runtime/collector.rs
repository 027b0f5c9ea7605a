//! An exact copying collector, after Cheney.
//!
//! It moves what is reachable from one half of the heap to the other. The image's objects stay where
//! they are, and their references are roots. `None` means that the heap contradicts itself. Most of
//! the work is done in [`copying`](super::copying), and the rare cases here.
//!
//! The `referent` of a `Reference` in the heap is not followed. Once all else is copied, it is
//! updated if its object has been copied too, and cleared if not.

use core::ops::Range;

use super::copying::{Progress, SUMMARY, Work, size_in_words, summary};
use super::heap::ManagedHeap;
use super::pool::{Pool, pair};
use crate::define::LAYOUT;
use crate::exec::image::{Classes, ReferenceClass, address};
use crate::memory::Address;

const HEADER_WORDS: u64 = 2;
/// The word of a klass at which its superclasses start, from `Object` down.
const DISPLAY: usize = LAYOUT.primary_supers() as usize / 8;
/// `Reference` extends `Object`, and `SoftReference` extends `Reference`.
const REFERENCE_DEPTH: usize = 1;

/// What becomes of the objects that only `SoftReference`s keep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Soft {
    Keep,
    Clear,
}

/// One collection. Forward each root, then finish it.
pub struct Collection<'c, 'a> {
    heap: &'c mut ManagedHeap<'a>,
    /// Has the records of runs of references.
    pool: Pool<'a>,
    progress: Progress,
}

impl<'c, 'a> Collection<'c, 'a> {
    pub(super) fn start(heap: &'c mut ManagedHeap<'a>, pool: Pool<'a>) -> Self {
        let progress = Progress {
            klass_bound: heap.klass_bound,
            image_end: heap.active.start.min(heap.spare.start),
            old: heap.active.start..heap.room().start,
            unscanned: heap.spare.start..heap.spare.start,
            end: heap.spare.end,
        };
        Self { heap, pool, progress }
    }

    /// Where an object lives from now on.
    #[inline]
    pub fn forward(&mut self, reference: u32) -> Option<u32> {
        if self.is_old(reference) { self.forward_old(reference) } else { Some(reference) }
    }

    /// The same for an object's address, where cells are addresses.
    #[cfg(all(cpu = "v9", feature = "rt-base"))]
    pub fn forward_address(&mut self, address: u32) -> Option<u32> {
        let cells = self.heap.cells;
        self.forward(cells.decode(address)).map(|object| cells.encode(object))
    }

    /// The inner loop forwards only cells, so a root goes through the heap's last word.
    #[inline(never)]
    fn forward_old(&mut self, reference: u32) -> Option<u32> {
        let (cells, object) = (self.heap.cells, self.heap.words.len() - 1);
        *self.heap.words.last_mut()? = u64::from(cells.encode(reference)).to_be();
        self.copy(&Work { object, runs: &[pair(4, 1)], scans: false })?;
        Some(cells.decode(u64::from_be(*self.heap.words.last()?) as u32))
    }

    #[inline(always)]
    fn copy(&mut self, work: &Work<'_>) -> Option<()> {
        // SAFETY: the heap has chosen the routine for its cells, and has the slack. Each reference is
        // in one run of one object, and a root that has been forwarded is no longer old.
        unsafe {
            (self.heap.copy_routine)(self.heap.words, self.heap.cells, &mut self.progress, work)
        }
    }

    /// Copies all that the roots reach, and turns the halves round. `image_roots` is the record of
    /// the references in the image's objects.
    pub(super) fn finish(mut self, image_roots: u32, classes: &Classes, soft: Soft) -> Option<()> {
        self.heap.cleared = self.forward(self.heap.cleared)?;
        self.copy(&Work { object: 0, runs: self.pool.counted(image_roots).0, scans: true })?;
        let strong = classes.soft_reference.filter(|_| soft == Soft::Keep);
        let mut unsettled = None::<Range<usize>>;
        while !self.progress.unscanned.is_empty() {
            let object = self.progress.unscanned.start;
            if self.scan_instance(object, classes.reference, strong)? {
                unsettled.get_or_insert(object..object).end = object + 1;
            }
        }
        if let Some((objects, class)) = unsettled.zip(classes.reference) {
            self.settle_all(objects, class)?;
        }
        let (heap, top) = (self.heap, self.progress.unscanned.end);
        if top > heap.spare.end {
            return None;
        }
        heap.statistics.allocated_bytes += 8 * (self.progress.old.end - heap.counted) as u64;
        heap.statistics.collections += 1;
        core::mem::swap(&mut heap.active, &mut heap.spare);
        heap.counted = top;
        heap.set_room(top..top);
        Some(())
    }

    /// Scans a copy whose klass has no summary, and the copies up to the next such. The klass gets one
    /// if it can. Referents are weak, except in instances of `strong`. Returns whether it left one.
    fn scan_instance(
        &mut self,
        object: usize,
        weak: Option<ReferenceClass>,
        strong: Option<Address>,
    ) -> Option<bool> {
        let (klass, words) = self.measure(object)?;
        let runs = self.pool.counted(self.heap.reference_map(klass).ok()?).0;
        self.progress.unscanned.start = object.checked_add(words)?;
        let mut hidden = None;
        match weak.filter(|class| self.extends(klass, REFERENCE_DEPTH, class.klass)) {
            None => {
                *self.heap.words.get_mut(klass as usize + SUMMARY)? =
                    summary(words, runs).unwrap_or(0)
            }
            Some(_) if strong.is_some_and(|it| self.extends(klass, REFERENCE_DEPTH + 1, it)) => {}
            Some(class) => {
                let field = address(object as u32) + class.referent;
                hidden = Some((field, self.load(field)?)).filter(|&(_, it)| self.is_old(it));
            }
        }
        hidden.map_or(Some(()), |(field, _)| self.store(field, 0))?;
        self.copy(&Work { object, runs, scans: true })?;
        hidden.map_or(Some(()), |(field, referent)| self.store(field, referent))?;
        Some(hidden.is_some())
    }

    /// Settles the `Reference`s that start at these words.
    fn settle_all(&mut self, mut objects: Range<usize>, class: ReferenceClass) -> Option<()> {
        while !objects.is_empty() {
            let (klass, words) = self.measure(objects.start)?;
            if self.extends(klass, REFERENCE_DEPTH, class.klass) {
                self.settle(objects.start as u32, class)?;
            }
            objects.start = objects.start.checked_add(words)?;
        }
        Some(())
    }

    /// Updates or clears the referent of a `Reference`. One with a queue then joins the cleared ones.
    fn settle(&mut self, reference: u32, class: ReferenceClass) -> Option<()> {
        let field = address(reference) + class.referent;
        let referent = self.load(field)?;
        if !self.is_old(referent) {
            return Some(());
        }
        if let (0, copy) = self.heap.header(referent)? {
            return self.store(field, self.heap.cells.decode(copy));
        }
        self.store(field, 0)?;
        if let Some(link) = class.discovered.map(|offset| address(reference) + offset)
            && self.load(link)? != 0
        {
            let next = core::mem::replace(&mut self.heap.cleared, reference);
            self.store(link, if next == 0 { reference } else { next })?;
        }
        Some(())
    }

    #[inline(never)]
    fn load(&self, field: Address) -> Option<u32> {
        self.heap.load_reference(field).ok()
    }

    #[inline(never)]
    fn store(&mut self, field: Address, object: u32) -> Option<()> {
        self.heap.store_reference(field, object).ok()
    }

    /// Whether a reference leads into the half that is being left.
    #[inline(always)]
    fn is_old(&self, reference: u32) -> bool {
        self.progress.old.contains(&(reference as usize))
    }

    /// Whether `klass` is or extends `ancestor`, which lies `depth` classes below `Object`.
    #[inline(always)]
    fn extends(&self, klass: u32, depth: usize, ancestor: Address) -> bool {
        self.heap.word(klass as usize + DISPLAY + depth) == Some(ancestor.get())
    }

    /// An object's compressed klass, and its size in words.
    #[inline(always)]
    fn measure(&self, object: usize) -> Option<(u32, usize)> {
        let (klass, length) = self.heap.header(object as u32)?;
        let words = size_in_words(self.heap.layout_helper(klass)?, length).max(HEADER_WORDS);
        Some((klass, words.try_into().ok()?))
    }
}
