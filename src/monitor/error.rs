//! Why a command failed.

use core::fmt;

use super::value_path::DeadEnd;
use crate::config::{BindError, snapshot};
use crate::heap::HeapError;
use crate::kind::ArithmeticError;
use crate::memory::MemoryError;
use crate::oops::{self, Escaped};

/// Why a command gave no answer. It displays as one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error<'c> {
    /// The heap cannot be walked, or something in it does not decode.
    Heap(HeapError),
    /// The VM has loaded no class of this name.
    NoSuchClass(&'c str),
    /// No row of the VM's tables has this in its name.
    NoSuchField(&'c str),
    /// The array or string ends before the index that was asked for.
    NoSuchIndex {
        /// The index.
        index: u32,
        /// Its length.
        length: u32,
    },
    /// A path to a value leads no further than this part of it.
    Path(&'c str, DeadEnd),
    /// The heap is not a JVM's, so it has no tables to print.
    NoTables,
    /// The heap is not a JVM's, so it has no threads.
    NoThreads,
    /// The source is a snapshot of a format that has no threads.
    OldSnapshot,
    /// The VM's tables lack this entry, which reading its threads needs.
    Unbound(&'static str),
    /// A calculation has no result.
    Arithmetic(ArithmeticError),
    /// The output refused more text.
    Output,
}

impl From<HeapError> for Error<'_> {
    fn from(error: HeapError) -> Self {
        Self::Heap(error)
    }
}

impl From<oops::Error> for Error<'_> {
    fn from(error: oops::Error) -> Self {
        Self::Heap(error.into())
    }
}

impl From<MemoryError> for Error<'_> {
    fn from(error: MemoryError) -> Self {
        Self::Heap(error.into())
    }
}

impl From<BindError> for Error<'_> {
    fn from(error: BindError) -> Self {
        Self::Unbound(error.name)
    }
}

impl From<fmt::Error> for Error<'_> {
    fn from(_: fmt::Error) -> Self {
        Self::Output
    }
}

impl fmt::Display for Error<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Heap(error) => error.fmt(f),
            Self::NoSuchClass(name) => {
                write!(
                    f,
                    "the VM has no class {}; `histo` shows how names are spelled",
                    Escaped(name)
                )
            }
            Self::NoSuchField(pattern) => {
                write!(f, "no name in the VM's tables contains {}", Escaped(pattern))
            }
            Self::NoSuchIndex { index, length } => {
                write!(f, "there is no index {index}: the length is {length}")
            }
            Self::Path(part, dead_end) => dead_end.explain(part, f),
            Self::NoTables => f.write_str("this heap is not a JVM's, and has no tables"),
            Self::NoThreads => f.write_str("this heap is not a JVM's, and has no threads"),
            Self::OldSnapshot => f.write_str(snapshot::LACKS_THREADS),
            Self::Unbound(name) => write!(f, "the VM's tables have no {name} that can be read"),
            Self::Arithmetic(error) => error.fmt(f),
            Self::Output => f.write_str("the output cannot be written"),
        }
    }
}

impl core::error::Error for Error<'_> {}
