//! Two output streams and the exit status, over one serial line.
//!
//! Text is UTF-8, in which the byte 0xff never occurs, so that byte starts a control word that no
//! printed text can forge; as data it is doubled. The runner in `hotcore-setup` is the other end.
//! Without it there is a terminal, which gets plain text with its own line ends.

use super::batch;
use crate::rt::board::{Board, board};
use crate::rt::interrupts;
use core::fmt;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

pub(super) const ESCAPE: u8 = 0xff;
const TO_STDOUT: u8 = b'1';
const TO_STDERR: u8 = b'2';
const WANT_INPUT: u8 = b'<';
#[cfg(bare_metal)]
const WATCHDOG: u8 = b'T';
const CLOSE: u8 = b'.';
const RAW: u8 = b'R';
const COOKED: u8 = b'r';

/// None at first: naming one tells the runner that the PROM's own messages have ended.
static CURRENT_STREAM: AtomicU8 = AtomicU8::new(0);

/// An output stream of the console. Writing to it never fails.
#[derive(Clone, Copy, Debug)]
pub struct Stream {
    name: u8,
    /// Whether this takes the pieces of one formatted text.
    is_formatting: bool,
}

/// The stream for results, which the runner sends to its standard output.
pub const fn stdout() -> Stream {
    Stream { name: TO_STDOUT, is_formatting: false }
}

/// The stream for progress and errors, which the runner sends to its standard error.
pub const fn stderr() -> Stream {
    Stream { name: TO_STDERR, is_formatting: false }
}

impl Stream {
    /// Writes formatted text.
    pub fn print(mut self, text: fmt::Arguments<'_>) {
        // Only a `Display` that fails by itself gives an error, and it has nowhere to go.
        let _ = fmt::Write::write_fmt(&mut self, text);
    }

    /// Writes formatted text and a line feed.
    pub fn print_line(self, text: fmt::Arguments<'_>) {
        Self { is_formatting: true, ..self }.print(text);
        self.write_bytes(b"\n");
    }

    /// Writes any bytes, which reach the runner's stream unchanged.
    #[inline(never)]
    pub fn write_bytes(self, mut bytes: &[u8]) {
        // A character at a time, so that a handler that prints cannot split one.
        while let [_, rest @ ..] = bytes {
            let more = rest.iter().take(3).take_while(|&byte| byte & 0xc0 == 0x80).count();
            let character;
            (character, bytes) = bytes.split_at_checked(1 + more).unwrap_or_default();
            self.send(character);
        }
        self.end_text();
    }

    #[inline(always)]
    fn end_text(self) {
        if !self.is_formatting {
            batch::release();
        }
    }

    /// Sends a few bytes with no interrupt between them.
    fn send(self, bytes: &[u8]) {
        interrupts::free(|| {
            if CURRENT_STREAM.load(Relaxed) != self.name {
                CURRENT_STREAM.store(self.name, Relaxed);
                control(&[self.name]);
            }
            let (special, prefix) =
                if board().has_runner() { (ESCAPE, ESCAPE) } else { (b'\n', b'\r') };
            for &byte in bytes {
                if byte == special {
                    batch::put(&[prefix]);
                }
                batch::put(&[byte]);
            }
        });
    }
}

impl fmt::Write for Stream {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.write_bytes(text.as_bytes());
        Ok(())
    }

    fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> fmt::Result {
        let result = fmt::write(&mut Self { is_formatting: true, ..*self }, text);
        self.end_text();
        result
    }
}

/// Tells the runner to start passing on its input.
pub(super) fn ask_for_input() {
    control(&[WANT_INPUT]);
}

/// While this lives, the runner's terminal neither echoes nor edits.
pub(super) struct RawMode;

impl RawMode {
    pub fn enter() -> Self {
        control(&[RAW]);
        Self
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        control(&[COOKED]);
    }
}

/// Tells the runner to give up if it is not called again within `seconds`. 0 stands it down.
#[cfg(bare_metal)]
pub(crate) fn watchdog(seconds: u8) {
    control(&[WATCHDOG, seconds]);
}

pub fn close(status: u8) {
    control(&[CLOSE, status]);
}

#[inline(never)]
fn control(word: &[u8]) {
    if board().has_runner() {
        interrupts::free(|| {
            batch::put(&[ESCAPE]);
            batch::put(word);
            batch::release();
        });
    }
}

/// Prints to [`rt::stdout`](crate::rt::stdout).
#[macro_export]
macro_rules! print {
    ($($format:tt)*) => { $crate::rt::stdout().print(::core::format_args!($($format)*)) };
}

/// Prints to [`rt::stderr`](crate::rt::stderr).
#[macro_export]
macro_rules! eprint {
    ($($format:tt)*) => { $crate::rt::stderr().print(::core::format_args!($($format)*)) };
}

/// Prints a line to [`rt::stdout`](crate::rt::stdout).
#[macro_export]
macro_rules! println {
    () => { $crate::print!("\n") };
    ($($format:tt)+) => { $crate::rt::stdout().print_line(::core::format_args!($($format)+)) };
}

/// Prints a line to [`rt::stderr`](crate::rt::stderr).
#[macro_export]
macro_rules! eprintln {
    () => { $crate::eprint!("\n") };
    ($($format:tt)+) => { $crate::rt::stderr().print_line(::core::format_args!($($format)+)) };
}
