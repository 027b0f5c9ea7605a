//! The memory map, which the MMU enforces if the chip has one. Virtual addresses equal physical
//! ones, but for further stacks:
//!
//! ```text
//! nothing | stacks | code, constants | data, free memory | devices | further stacks | devices
//! ```

use super::mmu::{self, Access, PAGE};
use super::psr::uninterrupted;
use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const DEVICES_START: usize = 0x8000_0000;
pub(super) const FURTHER_STACKS: Range<usize> = 0xd000_0000..0xf000_0000;

unsafe extern "C" {
    static __stack_guard_end: u8;
    static __text_start: u8;
    static __read_only_end: u8;
    static __firmware_end: u8;
}

// These are only changed with interrupts off.
static RAM_END: AtomicUsize = AtomicUsize::new(0);
static NEXT_TABLE: AtomicUsize = AtomicUsize::new(0);

/// Notes where RAM ends, and turns the MMU on if there is one.
///
/// # Safety
///
/// Only start-up calls it, once, with the board's own end of RAM.
pub unsafe fn map_ram(end: usize) {
    RAM_END.store(end, Relaxed);
    if !mmu::is_present() {
        return;
    }
    NEXT_TABLE.store(mmu::spare_tables().start, Relaxed);
    let code = (&raw const __text_start).addr()..(&raw const __read_only_end).addr();
    // SAFETY: the MMU is off, and these map the firmware onto itself.
    unsafe {
        map_in_place((&raw const __stack_guard_end).addr(), DEVICES_START, Access::Data);
        map_in_place(code.start, code.end, Access::Code);
        map_in_place(DEVICES_START, FURTHER_STACKS.start, Access::Device);
        map_in_place(FURTHER_STACKS.end, 0, Access::Device);
        mmu::turn_on();
    }
}

/// # Safety
///
/// As for [`mmu::map`].
#[inline(never)]
unsafe fn map_in_place(start: usize, end: usize, access: Access) -> bool {
    let mut spare = NEXT_TABLE.load(Relaxed)..mmu::spare_tables().end;
    // SAFETY: the caller's promise, and each table is handed out once.
    let is_mapped = unsafe { mmu::map(start, end, start, access, &mut spare) };
    NEXT_TABLE.store(spare.start, Relaxed);
    is_mapped
}

/// The same, while the firmware runs.
unsafe fn remap(pages: Range<usize>, access: Access) -> bool {
    uninterrupted(|| {
        // SAFETY: the caller's promise.
        let is_mapped = !mmu::is_on() || unsafe { map_in_place(pages.start, pages.end, access) };
        mmu::flush();
        is_mapped
    })
}

fn ram() -> Range<usize> {
    (&raw const __stack_guard_end).addr() - PAGE..spare_ram().end
}

/// The RAM above the firmware.
pub fn spare_ram() -> Range<usize> {
    let start = (&raw const __firmware_end).addr();
    start..RAM_END.load(Relaxed).max(start)
}

/// Makes whole pages of RAM executable and read-only, unless the tables are full.
///
/// # Safety
///
/// Nothing writes to the pages again, and interrupts are off.
pub unsafe fn make_executable(pages: Range<usize>) -> bool {
    // SAFETY: the caller's promise.
    unsafe { remap(pages, Access::Code) }
}

/// The address at which a device's registers can be used, uncached. `None` if they are beyond
/// 32 bits, in the first page, in the firmware's RAM or where further stacks go.
///
/// # Safety
///
/// The range is a device's.
pub unsafe fn map_device(physical: u64, bytes: usize) -> Option<usize> {
    let start = usize::try_from(physical).ok().filter(|&start| start >= PAGE)?;
    let last = start.checked_add(bytes.saturating_sub(1))?;
    let overlaps = |other: Range<usize>| start < other.end && other.start <= last;
    if overlaps(ram()) || mmu::is_on() && overlaps(FURTHER_STACKS) {
        return None;
    }
    // All above is mapped so already.
    let pages = start / PAGE * PAGE..(last.min(DEVICES_START - 1) / PAGE + 1) * PAGE;
    // SAFETY: the pages hold nothing of the firmware's.
    (pages.is_empty() || unsafe { remap(pages, Access::Device) }).then_some(start)
}

/// The address by which a device reaches this byte. `None` unless it is in RAM.
pub fn physical_address(address: usize) -> Option<u64> {
    let physical = if mmu::is_on() { mmu::translate(address)? } else { address };
    ram().contains(&physical).then_some(physical as u64)
}
