//! Where RAM is mapped: from `__ram_start` up with no gap, and a second time in the mirror.

use crate::rt::cpu::stack::REACH;
use core::ops::Range;
use core::sync::atomic::{AtomicI32, AtomicUsize, Ordering::Relaxed};

pub const LARGE_PAGE: usize = 4 << 20;

/// RAM is mapped a second time from here, and the main stack's pointer stays in this mirror.
///
/// rustc has no stack probes for SPARC. At the stack's first address a large frame would wrap
/// around 0, where pointers compare wrongly and `memset` does nothing. This is as high as the stack
/// can go and stay within the 32 GB that zero-based compressed pointers reach.
pub(super) const MIRROR: usize = 30 << 30;
/// The mirror is 2 to this power long.
pub(super) const MIRROR_BITS: u32 = 35;

/// The TLB miss handler maps addresses below this. Until the size of RAM is known, it is the
/// limit that the linker script sets for the firmware.
#[unsafe(link_section = ".data.locked.ram_end")]
pub(super) static RAM_END: AtomicUsize = AtomicUsize::new(2 << 30);

/// For each page of the first 4 GB, its physical page's number less its own. Only a PROM's client
/// needs these: elsewhere RAM is where it seems to be.
#[unsafe(link_section = ".data.locked.page_distances")]
pub(super) static PAGE_DISTANCES: [AtomicI32; if cfg!(board = "openboot") { 1024 } else { 0 }] =
    [const { AtomicI32::new(0) }; _];

unsafe extern "C" {
    static __ram_start: u8;
    static __firmware_end: u8;
}

/// Maps RAM up to `end`.
///
/// # Safety
///
/// There must be that much.
pub unsafe fn map_ram(end: usize) {
    // More RAM would fill the stack's guard, and then share addresses with the mirror.
    RAM_END.store(end.min(MIRROR - REACH), Relaxed);
}

/// All the RAM that is mapped.
pub fn ram() -> Range<usize> {
    (&raw const __ram_start).addr()..RAM_END.load(Relaxed)
}

/// The mapped RAM above the firmware.
pub fn spare_ram() -> Range<usize> {
    (&raw const __firmware_end).addr()..RAM_END.load(Relaxed)
}

/// Backs a page of the first 4 GB with this physical page.
///
/// # Safety
///
/// Start-up has not yet taken the MMU over, and the physical page is the firmware's alone.
#[cfg(board = "openboot")]
pub unsafe fn place_page(page: usize, physical: u64) {
    let distance = (physical / LARGE_PAGE as u64) as i32 - (page / LARGE_PAGE) as i32;
    PAGE_DISTANCES[page / LARGE_PAGE % PAGE_DISTANCES.len()].store(distance, Relaxed);
}

/// The physical address of a byte of [`ram`].
pub fn physical_in_ram(address: usize) -> u64 {
    let distance = PAGE_DISTANCES.get(address / LARGE_PAGE).map_or(0, |it| it.load(Relaxed));
    address.wrapping_add_signed(distance as isize * LARGE_PAGE as isize) as u64
}
