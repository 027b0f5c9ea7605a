//! What the runtime needs of a CPU. The files here serve both; `v8` and `v9` each give these names:
//!
//! | For | Names |
//! |---|---|
//! | Interrupts | `interrupts_are_enabled`, `set_interrupts` |
//! | Memory | `map_ram`, `spare_ram`, `make_executable`, `map_device`, `physical_address` |
//! | Further stacks | `STACK_ALIGN`, `guard_stack` |
//! | Floats | `reset_fpu`, `settle_fpu` |
//!
//! Each also owns `_start` and the trap table, which call the rest of the runtime by two symbols:
//! `hotcore_start` once Rust can run, and `hotcore_fatal_trap` for a trap that no handler takes.

#[cfg(not(bare_metal))]
mod absent;
#[cfg(bare_metal)]
mod backtrace;
#[cfg(bare_metal)]
mod code;
#[cfg(bare_metal)]
mod fatal_trap;
#[cfg(bare_metal)]
mod landing;
#[cfg(bare_metal)]
mod stack;
#[cfg(cpu = "v8")]
mod v8;
#[cfg(cpu = "v9")]
mod v9;

#[cfg(not(bare_metal))]
pub use absent::*;
#[cfg(all(cpu = "v9", feature = "exec"))]
pub use code::is_code;
#[cfg(cpu = "v8")]
pub use v8::*;
#[cfg(cpu = "v9")]
pub use v9::*;
#[cfg(bare_metal)]
pub use {
    code::{CODE_PAGE, MAX_CODE_PAGES, add_code_pages},
    fatal_trap::{FatalTrap, abort},
    landing::Landing,
    stack::{deepest_stack_use, paint_stack},
};

/// Runs `work` with interrupts off.
pub fn without_interrupts<T>(work: impl FnOnce() -> T) -> T {
    let were_enabled = interrupts_are_enabled();
    // SAFETY: turning them off ends no critical section.
    unsafe { set_interrupts(false) };
    let result = work();
    // SAFETY: if they were on, there is no critical section around this one.
    unsafe { set_interrupts(were_enabled) };
    result
}
