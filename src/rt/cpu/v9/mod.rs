//! An UltraSPARC in privileged mode: start-up, traps, register windows and the MMU.
//!
//! Beside what every CPU gives, it has the tick timer and interrupt vectors for its boards, and
//! [`Mapped`].

mod emulator;
mod fpu;
mod interrupts;
mod mapped;
#[cfg(board = "openboot")]
pub mod prom;
mod ram;
mod regions;
mod registers;
mod start;
mod trapped;
#[cfg(feature = "exec")]
mod windows;

pub use crate::arch::cpu::{interrupts_are_enabled, set_interrupts, unmask_levels};
pub use fpu::{reset_fpu, settle_fpu};
pub use interrupts::{force_level, set_tick_alarm};
pub use mapped::{MapError, Mapped, MappedWindow, Run};
#[cfg(board = "openboot")]
pub use ram::{LARGE_PAGE, physical_in_ram, place_page};
pub use ram::{map_ram, spare_ram};
#[cfg(board = "sun4u")]
pub use regions::Region;
pub use regions::{STACK_ALIGN, guard_stack, make_executable, map_device, physical_address};
pub use registers::Registers;
#[cfg(feature = "exec")]
pub use {
    trapped::{INTERCEPTED_TRAP, Trapped, Window, flush_windows},
    windows::*,
};
