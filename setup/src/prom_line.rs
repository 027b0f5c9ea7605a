//! Getting every byte through a PROM's console, which is made for text.
//!
//! OpenBIOS puts a carriage return before each line feed that it writes, and clears the top bit of
//! each byte that it reads. The firmware's end is `hotcore::rt::board::openboot`.

use std::io::{self, Read, Write};

/// What the firmware wrote. As in Telnet, a carriage return of its own has a zero after it.
pub(crate) struct FromProm<R> {
    line: R,
    is_after_return: bool,
}

impl<R> FromProm<R> {
    pub fn new(line: R) -> Self {
        Self { line, is_after_return: false }
    }
}

impl<R: Read> Read for FromProm<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (length, mut kept) = (self.line.read(buffer)?, 0);
            for index in 0..length {
                let byte = buffer[index];
                let is_own_return = self.is_after_return && byte == 0;
                self.is_after_return = byte == b'\r';
                buffer[kept] = if is_own_return { b'\r' } else { byte };
                kept += usize::from(!self.is_after_return);
            }
            // No bytes would mean the end.
            if kept > 0 || length == 0 {
                return Ok(kept);
            }
        }
    }
}

/// Sends each byte as two hexadecimal digits.
pub(crate) struct ToProm<W>(pub W);

impl<W: Write> Write for ToProm<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let digits: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        self.0.write_all(digits.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_firmwares_returns_stay_wherever_the_line_is_cut() {
        let line = b"a\r\n\r\0\r\n\0\r\0\0";
        for cut in 0..line.len() {
            let read = io::read_to_string(FromProm::new(line[..cut].chain(&line[cut..])));
            assert_eq!(read.unwrap(), "a\n\r\n\0\r\0");
        }
    }
}
