//! What can go wrong in opening a JVM.

use core::fmt;

use crate::config::snapshot::SnapshotError;
use crate::config::{ExportError, SyntaxError};
use crate::memory::CoreError;
use crate::oops::AttachError;

/// Why a file does not lead to a JVM. It displays as one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpenError {
    /// The file is no core.
    Core(CoreError),
    /// The snapshot's note cannot be read.
    Snapshot(SnapshotError),
    /// Nothing in the core exports HotSpot's tables.
    NoJvm,
    /// The core lacks this many bytes, and the rest has no tables.
    CutOff(u64),
    /// libjvm is there, and its tables cannot be read.
    Export(ExportError),
    /// The tables are not rows.
    Syntax(SyntaxError),
    /// The tables do not bind.
    Attach(AttachError),
}

impl From<CoreError> for OpenError {
    fn from(error: CoreError) -> Self {
        Self::Core(error)
    }
}

impl From<AttachError> for OpenError {
    fn from(error: AttachError) -> Self {
        Self::Attach(error)
    }
}

impl fmt::Display for OpenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Core(error) => error.fmt(f),
            Self::Snapshot(error) => error.fmt(f),
            Self::NoJvm => f.write_str(
                "no JVM found: nothing in it exports gHotSpotVMStructs \
                 (--vmstructs supplies tables for memory that lacks its own)",
            ),
            Self::CutOff(missing) => {
                write!(f, "the core is cut off: it lacks {missing} bytes, and the VM's tables")
            }
            Self::Export(error) => error.fmt(f),
            Self::Syntax(error) => error.fmt(f),
            Self::Attach(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for OpenError {}
