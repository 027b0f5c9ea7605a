//! What the runtime needs of a CPU. Each CPU is a module that gives these names:
//!
//! | For | Names |
//! |---|---|
//! | Interrupts | `interrupts_are_enabled`, `set_interrupts`, `request_level`, `withdraw_level`, `reset_interrupts` |
//! | Memory | `map_ram`, `spare_ram`, `make_executable`, `CODE_PAGE`, `MAX_CODE_PAGES`, `paint_stack`, `deepest_stack_use` |
//! | Failures | `FatalTrap`, `abort` |
//! | Tests | `Landing`, `reset_fpu` |
//!
//! It also owns `_start` and the trap table, which call the rest of the runtime by two symbols:
//! `hotcore_start` once Rust can run, and `hotcore_fatal_trap` for a trap that no handler takes.

#[cfg(not(bare_metal))]
mod absent;
#[cfg(cpu = "v9")]
mod v9;

#[cfg(not(bare_metal))]
pub use absent::*;
#[cfg(cpu = "v9")]
pub use v9::*;
