//! Why a heap cannot be walked.

use core::fmt;

use super::Collector;
use crate::memory::MemoryError;
use crate::oops::Error;

/// Why a heap cannot be walked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapError {
    /// hotcore cannot walk this collector's heap.
    Unsupported(Collector),
    /// The VM runs ZGC, whose tables or structures are not those of JDK 17 or later.
    UnknownZgc,
    /// The collector's structures or an object do not decode.
    Decode(Error),
}

impl From<Error> for HeapError {
    fn from(error: Error) -> Self {
        Self::Decode(error)
    }
}

impl From<MemoryError> for HeapError {
    fn from(error: MemoryError) -> Self {
        Self::Decode(error.into())
    }
}

impl fmt::Display for HeapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsupported(collector) => {
                write!(f, "the heap of the {collector} collector cannot be walked")
            }
            Self::UnknownZgc => f.write_str(
                "ZGC's own structures cannot be read: they are damaged, or not those of JDK 17 to 27",
            ),
            Self::Decode(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for HeapError {}
