//! The collector's inner loop, which copies objects and forwards the references in the copies.
//!
//! An object that has been copied has 0 for its klass, and the copy's cell in place of its length.
//!
//! The loop is compiled once for each coding. Cells that are indices are the interpreter's, whose
//! images may be forged, so every access is checked. Cells that are addresses are compiled code's,
//! which is trusted with all memory anyway.

use core::hint::{black_box, cold_path};
use core::ops::Range;

use super::cells::Cells;
use super::pool::halves;
use crate::config::tables::SPARC_11;
use crate::define::LAYOUT;
use crate::exec::image::{ARRAY_DATA, ARRAY_LENGTH, KLASS, LAYOUT_HELPER};
use crate::oops::{BasicType, LayoutHelper};

/// The word of a klass that holds its [`summary`], or 0. HotSpot has it for biased locking.
pub const SUMMARY: usize = SPARC_11.offset("Klass::_prototype_header") as usize / 8;

/// Copies go in groups of so many words, and so may overrun by as much.
pub const OVERRUN: usize = 4;
/// So many words must follow the last object, for a summary's offsets and a klass's fields.
pub const SLACK: usize = 256 / 8 + OVERRUN;

/// The first words of an object are copied before its size is looked at.
const FIRST_WORDS: usize = 3;

static_assertions::const_assert!(SUMMARY < SLACK && FIRST_WORDS <= OVERRUN);

/// How far a collection has come, in words of the heap.
#[derive(Debug)]
pub struct Progress {
    /// A power of 2 that is beyond every klass.
    pub klass_bound: usize,
    /// The end of the image's objects.
    pub image_end: usize,
    /// The objects that are being left.
    pub old: Range<usize>,
    /// The copies whose references have yet to be forwarded.
    pub unscanned: Range<usize>,
    /// The end of the half that takes the copies.
    pub end: usize,
}

/// References to forward.
#[derive(Clone, Copy)]
pub struct Work<'r> {
    /// The word from which the runs' first bytes are counted.
    pub object: usize,
    /// Each has its first byte and its length.
    pub runs: &'r [u64],
    /// Whether to go on with the unscanned copies, up to an instance whose klass has no summary.
    pub scans: bool,
}

/// One of the two forms of [`copy`].
pub type Routine = unsafe fn(&mut [u64], Cells, &mut Progress, &Work<'_>) -> Option<()>;

/// What the loop needs to know of a class of instances: from the low byte up, its size in bytes and the
/// offset of each reference. A class with eight references, or of 256 bytes, has none.
pub fn summary(words: usize, runs: &[u64]) -> Option<u64> {
    let mut summary = 0_u64;
    for (first_byte, length) in runs.iter().rev().copied().map(halves) {
        for index in (0..length).rev() {
            let offset = u8::try_from(u64::from(first_byte) + 4 * u64::from(index)).ok()?;
            summary = (summary | u64::from(offset)).checked_mul(256).filter(|&it| it != 0)?;
        }
    }
    Some(summary | u64::from(u8::try_from(words.checked_mul(8)?).ok()?))
}

/// The size of an object. `length` matters only if it is an array.
#[inline(always)]
pub const fn size_in_words(helper: LayoutHelper, length: u32) -> u64 {
    match helper.is_array() {
        true => {
            let elements = (length as u64) << (helper.element_shift(LAYOUT) & 3);
            // `div_ceil` would take more instructions.
            (elements + (ARRAY_DATA as u64 + 7)) >> 3
        }
        false => helper.0 as u64 / 8,
    }
}

/// Does `work`. `None` means that the heap contradicts itself.
///
/// # Safety
///
/// `ADDRESSES` says whether `cells` are. If they are, the heap is sound, `progress` describes it, and
/// no reference is forwarded twice. Otherwise it is enough that [`SLACK`] words of `heap` follow
/// the `klass_bound`, the `old` objects and the `end`.
pub unsafe fn copy<const ADDRESSES: bool>(
    heap: &mut [u64],
    cells: Cells,
    progress: &mut Progress,
    work: &Work<'_>,
) -> Option<()> {
    let (bytes, base) = (size_of_val(heap) as u64, heap.as_mut_ptr());
    let origin = cells.base() as usize;
    let mut copier = Copier::<ADDRESSES> {
        base,
        // Only a test's heap is not where its cells say.
        skew: base.expose_provenance().wrapping_sub(origin) * usize::from(cfg!(test)),
        // The compiler would spend an instruction on each of these constants for every object.
        helpers: black_box(base.wrapping_byte_add(LAYOUT_HELPER)),
        summaries: black_box(base.wrapping_add(SUMMARY)),
        small: black_box(8 * FIRST_WORDS),
        klass_mask: if ADDRESSES { usize::MAX } else { progress.klass_bound - 1 },
        least_old: if ADDRESSES { origin + 8 * progress.image_end } else { progress.old.start },
        old_words: progress.old.end - progress.old.start,
        scanned: base.wrapping_add(progress.unscanned.start.min(progress.unscanned.end)),
        top: base.wrapping_add(progress.unscanned.end),
        end: base.wrapping_add(progress.end),
    };
    let (object, mut runs) = (8 * work.object as u64, work.runs.iter());
    loop {
        let (mut cell, length) = match runs.next().copied().map(halves) {
            Some((first_byte, length)) => {
                let first = (object + u64::from(first_byte)) / 4;
                if !ADDRESSES && first + u64::from(length) > bytes / 4 {
                    return None;
                }
                (base.cast::<u32>().wrapping_add(first as usize), length)
            }
            None if !work.scans => break,
            // SAFETY: the caller's promise.
            None => match unsafe { copier.scan()? } {
                Some(elements) => elements,
                None => break,
            },
        };
        let end = cell.wrapping_add(length as usize);
        while cell != end {
            // SAFETY: a run has been checked above, and elements by `scan`.
            unsafe { copier.forward(cell)? };
            cell = cell.wrapping_add(1);
        }
    }
    let word_of = |place: *mut u64| (place.addr() - base.addr()) / 8;
    progress.unscanned = word_of(copier.scanned)..word_of(copier.top);
    Some(())
}

/// What the loop keeps in registers.
///
/// Where cells are indices, each object that it touches starts among the old ones or below `end`, and
/// each klass within `klass_mask`. No access goes further than [`SLACK`] from there unchecked.
struct Copier<const ADDRESSES: bool> {
    base: *mut u64,
    skew: usize,
    /// Where a klass at the heap's first word would have its layout helper, and its summary.
    helpers: *const u64,
    summaries: *const u64,
    /// The cheapest way to keep a forged klass inside the heap.
    klass_mask: usize,
    /// No lesser cell needs forwarding.
    least_old: usize,
    old_words: usize,
    /// The most bytes that need no loop to copy.
    small: usize,
    scanned: *mut u64,
    top: *mut u64,
    end: *mut u64,
}

impl<const ADDRESSES: bool> Copier<ADDRESSES> {
    #[inline(always)]
    const fn is_old(&self, cell: usize) -> bool {
        match ADDRESSES {
            // In a sound heap no cell that has yet to be forwarded leads to a copy.
            true => cell >= self.least_old,
            false => cell.wrapping_sub(self.least_old) < self.old_words,
        }
    }

    #[inline(always)]
    const fn object(&self, cell: usize) -> *mut u64 {
        match ADDRESSES {
            true => core::ptr::with_exposed_provenance_mut(cell.wrapping_add(self.skew)),
            false => self.base.wrapping_add(cell),
        }
    }

    #[inline(always)]
    fn cell(&self, object: *mut u64) -> u64 {
        match ADDRESSES {
            true => object.addr().wrapping_sub(self.skew) as u64,
            false => (object.addr() - self.base.addr()) as u64 / 8,
        }
    }

    #[inline(always)]
    unsafe fn helper(&self, klass: u32) -> LayoutHelper {
        // SAFETY: as the type says.
        let helper = unsafe { *self.helpers.add(klass as usize & self.klass_mask).cast() };
        LayoutHelper(u32::from_be(helper))
    }

    /// Copies the object that a cell refers to, unless it stays or has a copy, and updates the cell.
    #[inline(always)]
    unsafe fn forward(&mut self, cell: *mut u32) -> Option<()> {
        // SAFETY: `cell` is in the heap, and the rest is as the type says.
        unsafe {
            let old = u32::from_be(*cell) as usize;
            if !self.is_old(old) {
                return Some(());
            }
            let (from, to) = (self.object(old), self.top);
            // Being volatile, the reads stay here, and one fills the delay slot of the next branch.
            let (header, mark) = (from.add(1).read_volatile(), from.read_volatile());
            let (klass, length) = halves(u64::from_be(header));
            if klass == 0 {
                cold_path();
                *cell = length.to_be();
                return Some(());
            }
            if !ADDRESSES && to >= self.end {
                return None;
            }
            let helper = self.helper(klass);
            (*to, *to.add(1), *to.add(2)) = (mark, header, *from.add(2));
            *from.add(1) = self.cell(to).to_be();
            *cell = (self.cell(to) as u32).to_be();
            self.top = to.wrapping_byte_add(helper.0 as usize & if ADDRESSES { !0 } else { 0x18 });
            // An array's helper has its top bit set.
            if helper.0 as usize <= self.small {
                return Some(());
            }
            // Read anew, which leaves the common case an instruction shorter.
            let words = size_in_words(self.helper(klass), length);
            if !ADDRESSES {
                let room = self.end.offset_from_unsigned(to);
                if words > room.min(self.old_words - (old - self.least_old)) as u64 {
                    return None;
                }
            }
            self.top = to.add(words as usize);
            let (mut from, mut to) = (from.add(FIRST_WORDS), to.add(FIRST_WORDS));
            while to < self.top {
                // Volatile, or the compiler would call `memmove` for a few words.
                for index in 0..OVERRUN {
                    to.add(index).write_volatile(*from.add(index));
                }
                (from, to) = (from.add(OVERRUN), to.add(OVERRUN));
            }
        }
        Some(())
    }

    /// Scans copies up to the end of an array of references, and returns its elements. It stops with
    /// none at the top, and before an instance whose klass has no summary.
    #[inline(always)]
    unsafe fn scan(&mut self) -> Option<Option<(*mut u32, u32)>> {
        // SAFETY: as the type says. `forward` never takes the top further than `OVERRUN` beyond `end`.
        unsafe {
            let (mut object, mut summary) = (self.scanned, 0_u64);
            loop {
                summary >>= 8;
                if summary != 0 {
                    self.forward(object.byte_add(summary as usize & 0xfc).cast())?;
                    continue;
                }
                object = self.scanned;
                if object >= self.top {
                    cold_path();
                    break;
                }
                let klass = u32::from_be(*object.byte_add(KLASS).cast());
                summary = *self.summaries.add(klass as usize & self.klass_mask);
                self.scanned = object.byte_add(summary as usize & 0xf8);
                if summary & 0xf8 != 0 {
                    continue;
                }
                cold_path();
                summary = 0;
                let helper = self.helper(klass);
                if !helper.is_array() {
                    break;
                }
                let length = u32::from_be(*object.byte_add(ARRAY_LENGTH).cast());
                let words = size_in_words(helper, length);
                if !ADDRESSES && words > self.top.offset_from_unsigned(object) as u64 {
                    return None;
                }
                self.scanned = object.add(words as usize);
                if helper.element_code(LAYOUT) == BasicType::Object as u8 {
                    let fits = ADDRESSES || helper.element_shift(LAYOUT) & 3 == 2;
                    return fits.then_some(Some((object.byte_add(ARRAY_DATA).cast(), length)));
                }
            }
        }
        Some(None)
    }
}
