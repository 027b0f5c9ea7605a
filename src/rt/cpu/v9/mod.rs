//! An UltraSPARC in privileged mode: start-up, traps, register windows and the MMU.
//!
//! Beside what every CPU gives, it has device pages and the tick timer for its boards, and
//! [`Mapped`].

mod backtrace;
mod code;
mod dispatch;
mod fatal_trap;
mod interrupts;
mod landing;
mod mapped;
mod mmu;
mod stack;
mod start;
#[cfg(feature = "exec")]
mod windows;

pub use crate::arch::cpu::{finish_interrupt_vector, interrupts_are_enabled, set_interrupts};
pub use code::{CODE_PAGE, MAX_CODE_PAGES, make_executable};
pub use fatal_trap::{FatalTrap, abort};
pub use interrupts::{request_level, reset_interrupts, set_tick_alarm, withdraw_level};
pub use landing::{Landing, reset_fpu};
pub use mapped::{MapError, Mapped, MappedWindow, Run};
pub use mmu::{map_devices, map_ram, spare_ram};
pub use stack::{deepest_stack_use, paint_stack};
#[cfg(feature = "exec")]
pub use {code::is_code, dispatch::INTERCEPTED_TRAP, windows::*};
