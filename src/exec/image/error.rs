//! Why the contents of an image are refused.

use core::fmt;

use crate::memory::{Address, MemoryError};
use crate::oops;

/// Why a description or a graph cannot be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VerifyError {
    /// Something in the image does not decode.
    Decode(oops::Error),
    /// The node or description at this address breaks this rule.
    Invalid(Address, &'static str),
}

pub type Result<T> = core::result::Result<T, VerifyError>;

/// Refuses the object at `at` unless it keeps the rule.
#[inline]
pub const fn require(holds: bool, at: Address, rule: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(VerifyError::Invalid(at, rule)) }
}

impl From<oops::Error> for VerifyError {
    fn from(error: oops::Error) -> Self {
        Self::Decode(error)
    }
}

impl From<MemoryError> for VerifyError {
    fn from(error: MemoryError) -> Self {
        Self::Decode(error.into())
    }
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Decode(error) => write!(f, "the image is damaged: {error}"),
            Self::Invalid(at, rule) => write!(f, "the image is refused at {at}: {rule}"),
        }
    }
}

impl core::error::Error for VerifyError {}
