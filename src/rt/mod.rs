//! The bare-metal runtime: start-up, traps, console and what the runner passes in.
//!
//! ```no_run
//! #![no_std]
//! #![no_main]
//!
//! hotcore::entry!(start);
//!
//! fn start() -> u8 {
//!     hotcore::println!("booted with {:?}", hotcore::rt::command_line());
//!     0
//! }
//! ```
//!
//! `_start` sets up the register windows, the trap table and the FPU, turns the MMU on, clears
//! `.bss`, runs any constructors in `.init_array` and calls the function given to
//! [`entry!`](crate::entry). Its result is the exit status.
//!
//! A panic, or a [trap] that nothing handles, prints its cause and a backtrace and exits with
//! [`FAILURE`].
//!
//! The module compiles for the host too, so that firmware is checked and documented there, but
//! its functions panic when they would touch the machine.

#[cfg(bare_metal)]
mod backtrace;
mod board;
#[cfg(bare_metal)]
pub(crate) mod catch;
pub(crate) mod console;
#[cfg(bare_metal)]
mod constructors;
#[cfg(not(bare_metal))]
mod cpu;
#[cfg(bare_metal)]
mod dispatch;
#[cfg(bare_metal)]
mod fatal;
mod input;
pub mod interrupts;
#[cfg(feature = "embedded-io")]
mod io;
mod line;
#[cfg(feature = "log")]
mod logger;
#[cfg(bare_metal)]
mod mapped;
mod parameters;
mod ram;
#[cfg(bare_metal)]
mod report;
#[cfg(bare_metal)]
mod stack;
#[cfg(bare_metal)]
mod start;
pub mod timer;
pub mod trap;

#[cfg(bare_metal)]
use crate::arch::cpu;
#[cfg(bare_metal)]
pub(crate) use board::clock_seconds;
pub use console::{Stream, stderr, stdout};
#[cfg(bare_metal)]
pub use fatal::report_panic;
pub use input::{Stdin, read_byte, stdin};
pub use line::{LineEditor, LineError};
#[cfg(feature = "log")]
pub use logger::init_log;
#[cfg(bare_metal)]
pub use mapped::{MapError, Mapped, MappedWindow, Run};
#[cfg(bare_metal)]
pub(crate) use parameters::is_debugged;
pub use parameters::{args, command_line, is_terminal};
pub use ram::{carve, image, take_free_memory};
#[cfg(bare_metal)]
pub use stack::{deepest_stack_use, paint_stack};

/// The exit status after a panic or an unhandled trap.
pub const FAILURE: u8 = 1;

/// Runs any destructors in `.fini_array`, reports `status` to the runner and powers the machine
/// off. In a test, it fails the test.
pub fn exit(status: u8) -> ! {
    #[cfg(bare_metal)]
    {
        fatal::refuse_exit_from_test(status);
        constructors::destruct();
    }
    halt(status)
}

fn halt(status: u8) -> ! {
    console::close(status);
    board::power_off()
}

/// Calls `work`, and returns its result and the number of instructions that it ran.
///
/// The count is exact under `hotcore qemu --icount`, and meaningless otherwise. It includes any
/// traps, and the few instructions that fetch the closure's captures and keep its result.
pub fn count_instructions<T>(work: impl FnOnce() -> T) -> (T, u64) {
    // Out of line, or the compiler would schedule the caller's instructions between the reads.
    #[inline(never)]
    fn between_ticks<T>(work: impl FnOnce() -> T) -> (u64, T, u64) {
        (board::tick(), core::hint::black_box(work()), board::tick())
    }
    let (start, result, end) = between_ticks(work);
    // One instruction is the second read of the counter.
    (result, board::instructions_in(end - start).saturating_sub(1))
}

/// Names the firmware's main function, a `fn() -> u8` that returns the exit status.
#[cfg(bare_metal)]
#[macro_export]
macro_rules! entry {
    ($main:expr) => {
        const _: () = {
            #[unsafe(export_name = "hotcore_main")]
            extern "C" fn __hotcore_main() -> u8 {
                let main_function: fn() -> u8 = $main;
                main_function()
            }
        };
    };
}

/// Names the firmware's main function, a `fn() -> u8` that returns the exit status.
///
/// Built for the host, the program only says that it is firmware.
#[cfg(not(bare_metal))]
#[macro_export]
macro_rules! entry {
    ($main:expr) => {
        const _: () = {
            extern crate std;

            #[unsafe(export_name = "main")]
            extern "C" fn __hotcore_main() -> i32 {
                const _: fn() -> u8 = $main;
                std::eprintln!("this is sparc64 firmware; boot it with `cargo sparc64 run`");
                2
            }
        };
    };
}
