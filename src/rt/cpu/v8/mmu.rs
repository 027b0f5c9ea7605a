//! The SPARC reference MMU and its tables, whose three levels map 16 MB, 256 KB and 4 KB an entry.
//!
//! The tables lie where virtual addresses equal physical ones. Only start-up and code that runs
//! with interrupts off use them.

use core::arch::asm;
use core::ops::Range;
use core::ptr;
use core::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

pub(super) const PAGE: usize = 4 << 10;
/// The bytes in a table of the second or third level, and its alignment.
pub(super) const TABLE: usize = 256;

const TOP_SHIFT: u32 = 24;
const LEVEL_BITS: u32 = 6;
const TYPE: usize = 3;
const POINTS_TO_TABLE: usize = 1;
/// A page that counts as used and changed already, so that the MMU never writes to the tables.
const IS_PAGE: usize = 0x62;
const CACHED: usize = 0x80;
const READ_WRITE: usize = 1 << 2;
const READ_EXECUTE: usize = 2 << 2;

/// The low byte of a page's entry.
#[derive(Clone, Copy)]
#[repr(usize)]
pub(super) enum Access {
    Code = IS_PAGE | CACHED | READ_EXECUTE,
    Data = IS_PAGE | CACHED | READ_WRITE,
    Device = IS_PAGE | READ_WRITE,
}

#[repr(C, align(1024))]
struct Tables {
    top: [AtomicU32; 256],
    /// Only context 0 is used.
    contexts: [AtomicU32; TABLE / 4],
    /// Start-up takes at most six of these.
    spare: [[AtomicU32; TABLE / 4]; 11],
}

// SAFETY: zeros are valid atomics.
static TABLES: Tables = unsafe { core::mem::zeroed() };
pub(super) static IS_ON: AtomicBool = AtomicBool::new(false);

pub(super) fn is_on() -> bool {
    IS_ON.load(Relaxed)
}

pub(super) fn spare_tables() -> Range<usize> {
    let Range { start, end } = TABLES.spare.as_ptr_range();
    start.expose_provenance()..end.addr()
}

/// Whether the chip has an MMU with pages of 4 KB. One can be built with larger ones.
pub(super) fn is_present() -> bool {
    const HAS_MMU: u32 = 1 << 3;
    const LARGER_PAGES: u32 = 3 << 16;
    const QEMU_VERSION: u32 = 0xf3;
    let (data_cache, control): (u32, u32);
    // SAFETY: the reads have no effect, and a chip with no MMU ignores the second.
    unsafe {
        asm!("lda [{}] 2, {}", in(reg) 0xc, lateout(reg) data_cache, options(nostack, nomem));
        asm!("lda [%g0] 0x19, {}", out(reg) control, options(nostack, nomem));
    }
    // QEMU describes no data cache.
    let is_qemu = data_cache == 0 && control >> 24 == QEMU_VERSION;
    (data_cache & HAS_MMU != 0 || is_qemu) && control & LARGER_PAGES == 0
}

/// # Safety
///
/// The chip has an MMU, and the tables map the firmware onto itself.
pub(super) unsafe fn turn_on() {
    let pointer_to = |table: &[AtomicU32]| table.as_ptr().expose_provenance() >> 4;
    TABLES.contexts[0].store((pointer_to(&TABLES.top) | POINTS_TO_TABLE) as u32, Relaxed);
    IS_ON.store(true, Relaxed);
    // SAFETY: the caller's promise. These are the context table's, context and control registers.
    unsafe {
        asm!("sta {}, [{}] 0x19", in(reg) pointer_to(&TABLES.contexts), in(reg) 0x100);
        asm!("sta %g0, [{}] 0x19", in(reg) 0x200);
        flush();
        asm!("sta {}, [%g0] 0x19", in(reg) 1);
    }
    flush();
}

/// Empties both caches, which go by virtual address, and the TLBs.
#[inline(never)]
pub(super) fn flush() {
    // SAFETY: the caches write through, so nothing is lost.
    unsafe { asm!("flush %g0", "sta %g0, [%g0] 0x11", options(nostack)) };
    if is_on() {
        // SAFETY: the MMU refills them from the tables.
        unsafe { asm!("sta %g0, [{}] 0x18", in(reg) 0x400, options(nostack)) };
    }
}

fn word_at(address: usize) -> *mut usize {
    ptr::with_exposed_provenance_mut(address)
}

/// Maps whole pages with the largest entries that fit, unless it needs more tables than are `spare`.
/// An `end` of 0 is the end of the address space. The change needs a [`flush`].
///
/// # Safety
///
/// Nothing relies on the pages' old mapping, and `spare` is aligned memory that nothing else uses.
#[inline(never)]
pub(super) unsafe fn map(
    mut address: usize,
    end: usize,
    mut physical: usize,
    access: Access,
    spare: &mut Range<usize>,
) -> bool {
    while address != end {
        let mut shift = TOP_SHIFT;
        let mut entry = word_at(TABLES.top.as_ptr().expose_provenance() + 4 * (address >> shift));
        while (address | physical) << (32 - shift) != 0 || end.wrapping_sub(address) >> shift == 0 {
            shift -= LEVEL_BITS;
            // SAFETY: the entry is in a table, and a new table maps just what the entry did.
            let table = unsafe {
                let old = entry.read_volatile();
                if old & TYPE != POINTS_TO_TABLE {
                    if spare.start == spare.end {
                        return false;
                    }
                    // An entry that maps nothing stays so, whatever its address.
                    for index in 0..TABLE / 4 {
                        word_at(spare.start + 4 * index)
                            .write_volatile(old + (index << shift >> 4));
                    }
                    entry.write_volatile(spare.start >> 4 | POINTS_TO_TABLE);
                    spare.start += TABLE;
                }
                (entry.read_volatile() & !TYPE) << 4
            };
            entry = word_at(table + 4 * (address >> shift) % TABLE);
        }
        // SAFETY: the caller's promise.
        unsafe { entry.write_volatile(physical >> 4 | access as usize) };
        (address, physical) = (address.wrapping_add(1 << shift), physical.wrapping_add(1 << shift));
    }
    true
}

/// Where the tables send an address.
pub(super) fn translate(address: usize) -> Option<usize> {
    let mut shift = TOP_SHIFT;
    let mut entry = TABLES.top[address >> shift].load(Relaxed) as usize;
    while entry & TYPE == POINTS_TO_TABLE {
        shift -= LEVEL_BITS;
        let next = word_at(((entry & !TYPE) << 4) + 4 * (address >> shift) % TABLE);
        // SAFETY: the entry points to a table.
        entry = unsafe { next.read_volatile() };
    }
    (entry & TYPE != 0).then(|| ((entry & !0xff) << 4) + address % (1 << shift))
}
