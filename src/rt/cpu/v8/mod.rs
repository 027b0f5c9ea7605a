//! A LEON3 in supervisor mode: start-up, traps, register windows, the FPU and the MMU.

mod fpu;
mod memory;
mod mmu;
mod psr;
mod stacks;
mod start;

pub use fpu::{reset_fpu, settle_fpu};
pub use memory::{make_executable, map_device, map_ram, physical_address, spare_ram};
pub use psr::{interrupts_are_enabled, set_interrupts, stop, uninterrupted};
pub use stacks::{STACK_ALIGN, guard_bytes, guard_stack};
pub use start::ram_end_by_loader;
