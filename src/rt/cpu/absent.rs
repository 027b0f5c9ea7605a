//! A host's stand-in for a CPU, so that firmware is checked and documented there.

use core::ops::Range;

pub fn absent() -> ! {
    panic!("hotcore::rt runs on bare-metal sparc64 only")
}

pub fn interrupts_are_enabled() -> bool {
    absent()
}

pub unsafe fn set_interrupts(_enabled: bool) {
    absent()
}

pub fn request_level(_level: u8) {
    absent()
}

pub fn withdraw_level(_level: u8) {
    absent()
}

pub fn spare_ram() -> Range<usize> {
    absent()
}

pub const CODE_PAGE: usize = 4 << 20;
pub const MAX_CODE_PAGES: usize = 0;

pub unsafe fn make_executable(_start: usize, _count: usize) -> bool {
    absent()
}
