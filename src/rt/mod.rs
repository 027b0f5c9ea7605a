//! The bare-metal runtime: start-up, traps, console, devices and what the runner passes in.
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
//! `_start` sets up the register windows, the trap table and the FPU, turns any MMU on, clears
//! `.bss`, runs any constructors in `.init_array` and calls the function given to
//! [`entry!`](crate::entry). Its result is the exit status.
//!
//! A panic, or a [trap] that nothing handles, prints its cause and a backtrace and exits with
//! [`FAILURE`].
//!
//! The module compiles for the host too, so that firmware is checked and documented there, but
//! its functions panic when they would touch the machine.

// `trap`, `cpu` and `board` are all that differs between machines. The rest stands on them.
pub mod board;
#[cfg(bare_metal)]
pub(crate) mod catch;
mod code;
pub(crate) mod console;
#[cfg(bare_metal)]
mod constructors;
pub mod context;
mod count;
pub(crate) mod cpu;
pub mod device;
#[cfg(feature = "embassy-time")]
mod embassy;
mod entry;
mod exit;
#[cfg(bare_metal)]
pub(crate) mod fatal;
#[cfg(feature = "embedded-hal")]
mod hal;
mod halt;
pub mod interrupts;
mod parameters;
mod ram;
#[cfg(bare_metal)]
mod report;
#[cfg(bare_metal)]
mod start;
pub mod timer;
pub mod trap;

pub use code::{MapCodeError, map_code};
#[cfg(feature = "log")]
pub use console::init_log;
pub use console::{LineEditor, LineError, Stdin, Stream, read_byte, stderr, stdin, stdout};
pub use count::{can_count_instructions, count_instructions};
#[cfg(cpu = "v9")]
pub use cpu::{MapError, Mapped, MappedWindow, Run};
#[cfg(bare_metal)]
pub use cpu::{deepest_stack_use, paint_stack};
pub use exit::exit;
#[cfg(bare_metal)]
pub use fatal::report_panic;
#[cfg(feature = "embedded-hal")]
pub use hal::Delay;
pub use halt::FAILURE;
pub use parameters::{args, command_line, is_terminal, seed};
pub use ram::{carve, image, take_free_memory};
