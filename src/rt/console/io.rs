//! The console as `embedded-io` traits. Any bytes pass through, not only text.

use core::convert::Infallible;

use embedded_io::{ErrorType, Read, ReadReady, Write};

use super::{Stdin, Stream};
use crate::rt::board::{Board, board};

impl ErrorType for Stream {
    type Error = Infallible;
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, Infallible> {
        self.write_bytes(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        board().flush();
        Ok(())
    }
}

impl ErrorType for Stdin {
    type Error = Infallible;
}

impl Read for Stdin {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Infallible> {
        Ok(self.read_bytes(buffer))
    }
}

impl ReadReady for Stdin {
    fn read_ready(&mut self) -> Result<bool, Infallible> {
        Ok(self.is_ready())
    }
}
