//! An exact copying collector, after Cheney.
//!
//! It moves what is reachable from one half of the heap to the other. The image's objects stay where
//! they are, and their references are roots. `None` means that the heap contradicts itself.
//!
//! The `referent` of a `Reference` in the heap is not followed. Once all else is copied, it is
//! updated if its object has been copied too, and cleared if not.

use core::ops::Range;

use super::heap::ManagedHeap;
use super::pool::{Pool, halves};
use crate::define::LAYOUT;
use crate::exec::image::{Classes, ReferenceClass, address};
use crate::memory::Address;
use crate::oops::BasicType;

/// The lock bits of a mark that holds the address of its object's copy, as in HotSpot.
const FORWARDED: u64 = 3;
const HEADER_WORDS: usize = 2;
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
    /// The end of the copies so far.
    top: usize,
    old: Range<usize>,
}

impl<'c, 'a> Collection<'c, 'a> {
    pub(super) fn start(heap: &'c mut ManagedHeap<'a>, pool: Pool<'a>) -> Self {
        Self { top: heap.spare.start, old: heap.active.start..heap.room().start, heap, pool }
    }

    /// Where an object lives from now on.
    #[inline(always)]
    pub fn forward(&mut self, reference: u32) -> Option<u32> {
        if !self.is_old(reference) {
            return Some(reference);
        }
        let from = reference as usize;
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

    /// The same for an object's address, where cells are addresses.
    pub fn forward_address(&mut self, address: u32) -> Option<u32> {
        let cells = self.heap.cells;
        self.forward(cells.decode(address)).map(|object| cells.encode(object))
    }

    /// Copies all that the roots reach, and turns the halves round. `image_roots` is the record of
    /// the references in the image's objects.
    pub(super) fn finish(mut self, image_roots: u32, classes: &Classes, soft: Soft) -> Option<()> {
        self.forward_image(image_roots)?;
        match classes.reference {
            // With a loop of its own, a program that has no `Reference`s never tests for one.
            None => self.scan(|_, _| Some(false))?,
            Some(class) => {
                self.scan_weakly(class, classes.soft_reference.filter(|_| soft == Soft::Keep))?
            }
        }
        let heap = self.heap;
        heap.statistics.allocated_bytes += 8 * (self.old.end - heap.counted) as u64;
        heap.statistics.collections += 1;
        core::mem::swap(&mut heap.active, &mut heap.spare);
        heap.counted = self.top;
        heap.set_room(self.top..self.top);
        Some(())
    }

    /// Forwards the references in each copy, which makes further copies. `scan_instance` gets each
    /// instance and its klass first, and says whether it has done the work.
    #[inline(always)]
    fn scan(
        &mut self,
        mut scan_instance: impl FnMut(&mut Self, (usize, u32)) -> Option<bool>,
    ) -> Option<()> {
        let mut scanned = self.heap.spare.start;
        while scanned < self.top {
            let ((words, element), (klass, length)) =
                (self.measure(scanned)?, self.heap.header(scanned as u32)?);
            match element {
                None if scan_instance(self, (scanned, klass))? => {}
                None => self.forward_fields(scanned, klass)?,
                Some(code) if code == BasicType::Object as u8 => {
                    self.forward_run(2 * (scanned + HEADER_WORDS), length as usize)?
                }
                Some(_) => {}
            }
            scanned += words;
        }
        Some(())
    }

    /// The same, where referents are weak, except in instances of the klass `strong`.
    #[inline(never)]
    fn scan_weakly(&mut self, class: ReferenceClass, strong: Option<Address>) -> Option<()> {
        self.heap.cleared = self.forward(self.heap.cleared)?;
        let mut unsettled = None::<Range<usize>>;
        self.scan(|this, (object, klass)| {
            if !this.extends(klass, REFERENCE_DEPTH, class.klass)
                || strong.is_some_and(|it| this.extends(klass, REFERENCE_DEPTH + 1, it))
            {
                return Some(false);
            }
            let field = address(object as u32) + class.referent;
            let referent = this.heap.load_reference(field).ok()?;
            if !this.is_old(referent) {
                return Some(false);
            }
            this.heap.store_reference(field, 0).ok()?;
            this.forward_fields(object, klass)?;
            this.heap.store_reference(field, referent).ok()?;
            unsettled.get_or_insert(object..object).end = object + 1;
            Some(true)
        })?;
        let Range { start: mut object, end } = unsettled.unwrap_or_default();
        while object < end {
            if self.extends(self.heap.header(object as u32)?.0, REFERENCE_DEPTH, class.klass) {
                self.settle(object as u32, class)?;
            }
            object = object.checked_add(self.measure(object)?.0)?;
        }
        Some(())
    }

    /// Updates or clears the referent of a `Reference`. One with a queue then joins the cleared ones.
    fn settle(&mut self, reference: u32, class: ReferenceClass) -> Option<()> {
        let field = address(reference) + class.referent;
        let referent = self.heap.load_reference(field).ok()?;
        if !self.is_old(referent) {
            return Some(());
        }
        let mark = self.heap.word(referent as usize)?;
        if mark & 3 == FORWARDED {
            return self.heap.store_reference(field, (mark / 8) as u32).ok();
        }
        self.heap.store_reference(field, 0).ok()?;
        if let Some(link) = class.discovered.map(|offset| address(reference) + offset)
            && self.heap.load_reference(link).ok()? != 0
        {
            let next = core::mem::replace(&mut self.heap.cleared, reference);
            self.heap.store_reference(link, if next == 0 { reference } else { next }).ok()?;
        }
        Some(())
    }

    /// Whether a reference leads into the half that is being left.
    #[inline(always)]
    fn is_old(&self, reference: u32) -> bool {
        self.old.contains(&(reference as usize))
    }

    /// Whether `klass` is or extends `ancestor`, which lies `depth` classes below `Object`.
    #[inline(always)]
    fn extends(&self, klass: u32, depth: usize, ancestor: Address) -> bool {
        self.heap.word(klass as usize + DISPLAY + depth) == Some(ancestor.get())
    }

    #[inline(always)]
    fn forward_fields(&mut self, object: usize, klass: u32) -> Option<()> {
        self.forward_runs(object, self.heap.reference_map(klass).ok()?)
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

    /// Forwards the references in the image's objects. Few lead into the heap, so it searches for those.
    #[inline(never)]
    fn forward_image(&mut self, record: u32) -> Option<()> {
        let encode = |index| self.heap.cells.encode(index as u32);
        let old = encode(self.old.start)..encode(self.old.end);
        for &run in self.pool.counted(record).0 {
            let (first_byte, length) = halves(run);
            let mut cells = first_byte as usize / 4..first_byte as usize / 4 + length as usize;
            while let Some(skipped) = bytemuck::cast_slice::<_, u32>(self.heap.words)
                .get(cells.clone())?
                .iter()
                .position(|&cell| old.contains(&u32::from_be(cell)))
            {
                self.forward_run(cells.nth(skipped)?, 1)?;
            }
        }
        Some(())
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
            let new = self.forward_address(u32::from_be(old))?;
            *bytemuck::cast_slice_mut::<_, u32>(self.heap.words).get_mut(cell)? = new.to_be();
        }
        Some(())
    }
}
