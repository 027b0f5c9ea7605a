//! Standard output and error, for code that writes to `core::fmt::Write`.

use std::fmt;
use std::io::{self, BufWriter, ErrorKind, LineWriter, Write};

use anyhow::{Context, Result};
use hotcore::monitor::Format;

/// The reader of standard output has gone, as `head` does. That is no failure.
#[derive(Debug)]
pub struct Closed;

impl fmt::Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("standard output is closed")
    }
}

impl std::error::Error for Closed {}

/// Standard output has failed in another way.
#[derive(Debug)]
pub struct Unwritten;

impl fmt::Display for Unwritten {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("cannot write to standard output")
    }
}

/// Writes to standard error. Unlike `eprint!`, it does not panic if that is a closed pipe.
pub fn note(text: impl fmt::Display) {
    let _ = write!(io::stderr(), "{text}");
}

struct Stream<W> {
    writer: W,
    result: io::Result<()>,
    has_text: bool,
}

impl<W: Write> fmt::Write for Stream<W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.has_text = true;
        self.writer.write_all(text.as_bytes()).map_err(|error| {
            self.result = Err(error);
            fmt::Error
        })
    }
}

impl<W: Write> Stream<W> {
    const fn new(writer: W) -> Self {
        Self { writer, result: Ok(()), has_text: false }
    }

    fn finish<T>(mut self, result: Result<T>) -> Result<T> {
        unless_unwritten(self.result.and_then(|()| self.writer.flush()), result)
    }
}

/// A result, unless standard output has failed.
pub fn unless_unwritten<T>(written: io::Result<()>, result: Result<T>) -> Result<T> {
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Err(Closed.into()),
        written => written.context(Unwritten).and(result),
    }
}

/// Lets `work` print. An I/O error, which `fmt::Error` cannot carry, comes before its result.
pub fn with_stdout<T>(work: impl FnOnce(&mut dyn fmt::Write) -> Result<T>) -> Result<T> {
    let mut stdout = Stream::new(BufWriter::new(io::stdout().lock()));
    let result = work(&mut stdout);
    stdout.finish(result)
}

/// Lets `work` print an answer. If that fails before it prints, the failure is the answer in JSON.
pub fn with_answer<T>(
    format: Format,
    work: impl FnOnce(&mut dyn fmt::Write) -> Result<T>,
) -> Result<T> {
    let mut stdout = Stream::new(BufWriter::with_capacity(1 << 16, io::stdout().lock()));
    let result = work(&mut stdout);
    if let (Err(error), false) = (&result, stdout.has_text) {
        // The stream keeps any error of its own.
        let _ = format.write_failure(&mut stdout, &format_args!("{error:#}"));
    }
    stdout.finish(result)
}

/// Lends standard output and error, for a program whose lines must show as it prints them.
pub fn with_console<T>(
    work: impl FnOnce(&mut dyn fmt::Write, &mut dyn fmt::Write) -> T,
) -> Result<T> {
    let mut stdout = Stream::new(io::stdout().lock());
    let mut stderr = Stream::new(LineWriter::new(io::stderr()));
    let result = work(&mut stdout, &mut stderr);
    stdout.finish(Ok(result))
}
