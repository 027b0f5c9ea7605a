//! Java's output on its way to the host, or else to the console.

use core::fmt::Write;

use super::error::{Error, Service};
use super::host::{Host, Stream};
use super::lent::Lent;
use super::value::Console;

const NOT_TEXT: Error = Error::Unsupplied(Service::BinaryOutput);

/// The host of a machine that has been given none.
#[derive(Debug, Default)]
struct Absent;

impl Host for Absent {}

/// A machine's host, and what is under way to it.
#[derive(Debug, Default)]
pub struct Streams<'a> {
    host: Lent<'a, dyn Host>,
    absent: Absent,
    /// The stream that the host may be buffering.
    unflushed: Option<Stream>,
    /// For each stream, the first half of a character that is being printed.
    held_surrogate: [Option<u16>; 2],
    /// For each stream, the first bytes of a character that is being written to the console.
    held_bytes: [heapless::Vec<u8, 4>; 2],
}

impl<'a> Streams<'a> {
    pub fn set_host(&mut self, host: &'a mut (dyn Host + 'static)) {
        (*self.host.get(), self.unflushed) = (Some(host), None);
    }

    pub fn host(&mut self) -> &mut dyn Host {
        self.host.get().as_deref_mut().unwrap_or(&mut self.absent)
    }

    #[cfg(all(cpu = "v9", feature = "rt-base"))]
    pub const fn is_flushed(&self) -> bool {
        self.unflushed.is_none()
    }

    #[inline(always)]
    pub fn flush(&mut self) -> Result<(), Error> {
        if let Some(stream) = self.unflushed {
            self.unflushed = None;
            self.host().flush(stream)?;
        }
        Ok(())
    }

    pub fn write(
        &mut self,
        stream: Stream,
        bytes: &[u8],
        console: &mut Console<'_>,
    ) -> Result<(), Error> {
        if self.unflushed != Some(stream) {
            self.flush()?;
        }
        match self.host().write(stream, bytes) {
            Err(NOT_TEXT) => {
                let out = if stream == Stream::Out { &mut *console.out } else { &mut *console.err };
                write_as_text(out, &mut self.held_bytes[stream as usize], bytes)
            }
            written => written.map(|()| self.unflushed = Some(stream)),
        }
    }

    /// Writes UTF-16 as UTF-8, with `?` for a lone surrogate. It holds back the first half of a
    /// character at the end, since the second may be printed next.
    pub fn print(
        &mut self,
        stream: Stream,
        units: impl Iterator<Item = u16>,
        console: &mut Console<'_>,
    ) -> Result<(), Error> {
        let mut held = self.held_surrogate[stream as usize].take();
        let mut units = held.take().into_iter().chain(units).peekable();
        let whole = core::iter::from_fn(|| match units.next()? {
            half @ 0xd800..0xdc00 if units.peek().is_none() => {
                held = Some(half);
                None
            }
            unit => Some(unit),
        });
        let mut text = heapless::String::<128>::new();
        for character in char::decode_utf16(whole).map(|it| it.unwrap_or('?')) {
            while text.push(character).is_err() {
                self.write(stream, text.as_bytes(), console)?;
                text.clear();
            }
        }
        self.held_surrogate[stream as usize] = held;
        self.write(stream, text.as_bytes(), console)
    }
}

/// Writes UTF-8 that may be cut anywhere. `held` is the start of a character from the last write.
fn write_as_text(
    out: &mut dyn Write,
    held: &mut heapless::Vec<u8, 4>,
    bytes: &[u8],
) -> Result<(), Error> {
    if let (true, Ok(text)) = (held.is_empty(), str::from_utf8(bytes)) {
        return Ok(out.write_str(text)?);
    }
    for &byte in bytes {
        let mut character = core::mem::take(held);
        character.push(byte).map_err(|_| NOT_TEXT)?;
        match str::from_utf8(&character) {
            Ok(text) => out.write_str(text)?,
            Err(error) if error.error_len().is_none() => *held = character,
            Err(_) => return Err(NOT_TEXT),
        }
    }
    Ok(())
}
