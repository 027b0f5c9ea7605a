//! Why a stack cannot be read to its end.

use core::fmt;

use crate::config::{Arch, Missing};
use crate::memory::{Address, MemoryError};
use crate::oops::Error;

/// Why a stack cannot be read to its end, or not with certainty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StackError {
    /// A frame, or what the VM records of its code, does not decode.
    Decode(Error),
    /// hotcore does not know this architecture's frames.
    Architecture(Arch),
    /// The Zero VM has frames of its own.
    ZeroVm,
    /// The thread was running Java, and the source does not have its registers.
    NoRegisters,
    /// A frame returns to this address, which is in none of the VM's code.
    UnknownCode(Address),
    /// The thread was stopped between frames. Those that were given are real, but the innermost
    /// may be missing.
    BetweenFrames,
}

impl From<Error> for StackError {
    fn from(error: Error) -> Self {
        Self::Decode(error)
    }
}

impl From<MemoryError> for StackError {
    fn from(error: MemoryError) -> Self {
        Self::Decode(error.into())
    }
}

impl From<Missing> for StackError {
    fn from(missing: Missing) -> Self {
        Self::Decode(missing.into())
    }
}

impl fmt::Display for StackError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Decode(error) => error.fmt(f),
            Self::Architecture(arch) => write!(f, "hotcore cannot read frames on {arch}"),
            Self::ZeroVm => f.write_str("hotcore cannot read the Zero VM's frames"),
            Self::NoRegisters => f.write_str("it was running, and the source lacks its registers"),
            Self::UnknownCode(pc) => write!(f, "a frame returns to {pc}, where the VM has no code"),
            Self::BetweenFrames => {
                f.write_str("it was stopped between frames, so the innermost may be missing")
            }
        }
    }
}

impl core::error::Error for StackError {}
