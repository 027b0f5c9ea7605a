//! What can go wrong in decoding.

use core::fmt;

use crate::config::Missing;
use crate::memory::{Address, MemoryError};

/// Why bytes from a VM do not decode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A read failed.
    Memory(MemoryError),
    /// The VM's tables lack an entry that this step needs.
    Missing(Missing),
    /// The [`Vm`](super::Vm) has no [`Roots`](super::Roots), and this step needs them.
    NoRoots,
    /// No object starts at this address.
    NotAnObject(Address),
    /// No klass is at this address.
    NotAKlass(Address),
    /// The superclasses of this klass form a cycle.
    SuperCycle(Address),
    /// The VM's structure at this address contradicts itself.
    Damaged(Address),
    /// The object at this address is not what was needed.
    Expected(Address, &'static &'static str),
    /// An object has no field of this name.
    NoField(&'static str),
    /// This field is null or has another type than was needed.
    BadField(&'static str),
    /// An index is not below the length of the array at `array`.
    OutOfBounds {
        /// The array.
        array: Address,
        /// The index asked for.
        index: u32,
    },
    /// A table that the caller supplied is full.
    Full {
        /// What it holds, in the plural.
        of: &'static &'static str,
        /// How many it holds.
        capacity: usize,
    },
}

static_assertions::const_assert!(size_of::<Error>() <= 24);

impl From<MemoryError> for Error {
    #[inline(always)]
    fn from(error: MemoryError) -> Self {
        Self::Memory(error)
    }
}

impl From<Missing> for Error {
    #[inline(always)]
    fn from(missing: Missing) -> Self {
        Self::Missing(missing)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory(error) => error.fmt(f),
            Self::Missing(missing) => missing.fmt(f),
            Self::NoRoots => f.write_str("the Vm has no roots; a Binding gives them"),
            Self::NotAnObject(at) => write!(f, "no object starts at {at}"),
            Self::NotAKlass(at) => write!(f, "no klass is at {at}"),
            Self::SuperCycle(at) => write!(f, "the superclasses of the klass at {at} form a cycle"),
            Self::Damaged(at) => write!(f, "the VM's structure at {at} is damaged"),
            Self::Expected(at, what) => write!(f, "the object at {at} is not {what}"),
            Self::NoField(name) => write!(f, "the object has no field {name}"),
            Self::BadField(name) => write!(f, "the field {name} is null or has another type"),
            Self::OutOfBounds { array, index } => {
                write!(f, "the array at {array} has no element {}", u64::from(*index))
            }
            Self::Full { of, capacity } => {
                write!(f, "the table of {of} is full: it holds {capacity}")
            }
        }
    }
}

impl core::error::Error for Error {}
