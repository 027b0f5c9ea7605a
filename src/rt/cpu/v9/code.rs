//! Which memory is code: the firmware's own, and pages of RAM that have been made so.

use super::stack::MIRROR;
use core::arch::asm;
use core::hint::black_box;
use core::sync::atomic::{AtomicU16, Ordering::Relaxed};

pub const CODE_PAGE: usize = 4 << 20;
/// Each takes one of the 64 slots of the instruction TLB, and two of the data TLB.
pub const MAX_CODE_PAGES: usize = 16;

/// The number of each page of RAM that is code, and then zeros. `debugger.s` reads it too.
pub(super) static PAGES: [AtomicU16; MAX_CODE_PAGES + 1] = [const { AtomicU16::new(0) }; _];

unsafe extern "C" {
    static __text_start: u8;
    static __text_end: u8;
}

/// Whether an instruction at this address can run, and so can be read.
#[inline(never)]
pub fn is_code(address: usize) -> bool {
    let text = (&raw const __text_start).addr()..(&raw const __text_end).addr();
    // Knowing the length, the compiler would unroll the loop in every firmware.
    let mut pages =
        black_box(&PAGES[..]).iter().map(|it| it.load(Relaxed) as usize).take_while(|&it| it != 0);
    address.is_multiple_of(4)
        && (text.contains(&address) || pages.any(|page| page == address / CODE_PAGE))
}

/// Locks `count` pages from `start` into both TLBs, read-only in the mirror too. The result is
/// whether there were enough slots.
///
/// # Safety
///
/// They are RAM that nothing will write to again. Interrupts are off.
pub unsafe fn make_executable(start: usize, count: usize) -> bool {
    let first = PAGES.iter().take_while(|it| it.load(Relaxed) != 0).count();
    let fits = first + count <= MAX_CODE_PAGES;
    for (slot, page) in (first..first + count).zip((start..).step_by(CODE_PAGE)).filter(|_| fits) {
        // SAFETY: the caller's promise. Every other locked page has one of the last slots.
        unsafe { lock(page, slot) };
        PAGES[slot].store((page / CODE_PAGE) as u16, Relaxed);
    }
    fits
}

/// # Safety
///
/// As for [`make_executable`]. The slots hold no locked page.
unsafe fn lock(page: usize, slot: usize) {
    /// Valid, 4 MB, locked, cached and privileged.
    const LOCKED_READ_ONLY: usize = 7 << 61 | 0x74;
    const TAG_ACCESS: usize = 0x30;
    // SAFETY: the caller's promise. An UltraSPARC's `flush` covers all earlier stores.
    unsafe {
        asm!(
            "stxa %g0, [{page}] 0x5f", // forgets the writable entries
            "stxa %g0, [{mirrored}] 0x5f",
            "membar #Sync",
            "stxa {page}, [{tag_access}] 0x50",
            "stxa {entry}, [{slot}] 0x55",
            "stxa {page}, [{tag_access}] 0x58",
            "stxa {entry}, [{slot}] 0x5d",
            "stxa {mirrored}, [{tag_access}] 0x58",
            "stxa {entry}, [{mirrored_slot}] 0x5d",
            "membar #Sync",
            "flush {page}",
            page = in(reg) page,
            mirrored = in(reg) MIRROR + page,
            tag_access = in(reg) TAG_ACCESS,
            entry = in(reg) page | LOCKED_READ_ONLY,
            slot = in(reg) 8 * slot,
            mirrored_slot = in(reg) 8 * (MAX_CODE_PAGES + slot),
            options(nostack, preserves_flags),
        );
    }
}
