//! A back end for the `log` crate.

use crate::rt::board::{Board, board};
use crate::rt::interrupts;
use log::{LevelFilter, Log, Metadata, Record, SetLoggerError};

struct Console;

impl Log for Console {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.level() <= log::max_level()
    }

    fn log(&self, record: &Record<'_>) {
        if self.enabled(record.metadata()) {
            // Or a handler that logs would split the line.
            interrupts::free(|| {
                crate::eprintln!("[{} {}] {}", record.level(), record.target(), record.args());
            });
        }
    }

    fn flush(&self) {
        board().flush();
    }
}

/// Sends `log` records up to `level` to [`stderr`](super::stderr), a line each.
///
/// ```no_run
/// hotcore::rt::init_log(log::LevelFilter::Info).expect("no other logger");
/// log::info!("booted");
/// ```
pub fn init_log(level: LevelFilter) -> Result<(), SetLoggerError> {
    log::set_logger(&Console).map(|()| log::set_max_level(level))
}
