//! What the MMU maps beyond the firmware: RAM and devices. `mmu.s` has the TLB miss handler.

use super::stack;
use core::arch::asm;
use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The TLB miss handler maps addresses below this. Until the size of RAM is known, it is the
/// limit that the linker script sets for the firmware.
pub(super) static RAM_END: AtomicUsize = AtomicUsize::new(2 << 30);

unsafe extern "C" {
    static __firmware_end: u8;
}

/// Maps RAM up to `size`.
///
/// # Safety
///
/// There must be that much, with no hole.
pub unsafe fn map_ram(size: usize) {
    // More RAM would fill the stack's guard, and then share addresses with the mirror.
    RAM_END.store(size.min(stack::MIRROR - stack::GUARD), Relaxed);
}

/// The mapped RAM above the firmware.
pub fn spare_ram() -> Range<usize> {
    (&raw const __firmware_end).addr()..RAM_END.load(Relaxed)
}

/// Maps each of these 4 MB pages to itself for good, uncached.
///
/// # Safety
///
/// It must be called once, with interrupts off, and with a few pages that hold no RAM.
pub unsafe fn map_devices(pages: &[usize]) {
    /// Valid, 4 MB, locked, with side effects, privileged and writable.
    const LOCKED_DEVICE: usize = 7 << 61 | 0x4e;
    const TAG_ACCESS: usize = 0x30;
    /// The stack has the last slot of the data TLB.
    const LAST_FREE_SLOT: usize = 62;
    for (index, &page) in pages.iter().enumerate() {
        // SAFETY: the slot holds no locked page, and nothing was mapped at this address.
        unsafe {
            asm!(
                "stxa {page}, [{tag_access}] 0x58",
                "stxa {entry}, [{slot}] 0x5d",
                "membar #Sync",
                page = in(reg) page,
                tag_access = in(reg) TAG_ACCESS,
                entry = in(reg) page | LOCKED_DEVICE,
                slot = in(reg) 8 * (LAST_FREE_SLOT - index),
                options(nostack, preserves_flags),
            );
        }
    }
}
