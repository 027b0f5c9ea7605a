//! A host's stand-in for a CPU, so that firmware is checked and documented there.

use core::ops::Range;

pub fn absent() -> ! {
    panic!("hotcore::rt runs on bare-metal SPARC only")
}

pub fn interrupts_are_enabled() -> bool {
    absent()
}

pub unsafe fn set_interrupts(_enabled: bool) {
    absent()
}

pub fn spare_ram() -> Range<usize> {
    absent()
}

pub const CODE_PAGE: usize = 4 << 20;
pub const MAX_CODE_PAGES: usize = 0;

pub fn add_code_pages(_pages: Range<usize>, _map: impl FnOnce() -> bool) -> bool {
    absent()
}

pub unsafe fn make_executable(_pages: Range<usize>) -> bool {
    absent()
}

pub unsafe fn map_device(_physical: u64, _bytes: usize) -> Option<usize> {
    absent()
}

pub fn physical_address(_address: usize) -> Option<u64> {
    absent()
}

pub const STACK_ALIGN: usize = 8192;

pub fn guard_stack(_memory: &'static mut [u8]) -> Option<Range<usize>> {
    absent()
}

pub fn settle_fpu() {
    absent()
}

#[derive(Debug)]
pub struct Landing;

impl Landing {
    pub const fn new() -> Self {
        Self
    }

    pub fn run(&self, _body: extern "C" fn(usize), _argument: usize) -> bool {
        absent()
    }

    pub unsafe fn aim_at(
        &self,
        _: Range<usize>,
        _: extern "C" fn(usize, usize) -> !,
        _: [usize; 2],
    ) {
        absent()
    }

    pub unsafe fn jump(&self) -> ! {
        absent()
    }
}
