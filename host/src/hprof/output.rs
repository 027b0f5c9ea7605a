//! The file, which several threads give whole records.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

/// It keeps the first error, and drops all that comes after.
pub struct Output<W>(Mutex<io::Result<W>>);

impl<W: Write> Output<W> {
    pub const fn new(file: W) -> Self {
        Self(Mutex::new(Ok(file)))
    }

    /// Keeps other threads out while `work` writes.
    pub fn with(&self, work: impl FnOnce(&mut W) -> io::Result<()>) {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Ok(Err(error)) = file.as_mut().map(work) {
            *file = Err(error);
        }
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)?.flush()
    }
}
