//! The console: text and control words over the board's serial line, to and from the runner.

mod batch;
mod input;
#[cfg(feature = "embedded-io")]
mod io;
mod line;
#[cfg(feature = "log")]
mod logger;
mod output;

#[cfg(bare_metal)]
pub(super) use input::stop_input_interrupt;
pub use input::{Stdin, read_byte, stdin};
pub use line::{LineEditor, LineError};
#[cfg(feature = "log")]
pub use logger::init_log;
pub(super) use output::close;
#[cfg(bare_metal)]
pub(crate) use output::watchdog;
pub use output::{Stream, stderr, stdout};
