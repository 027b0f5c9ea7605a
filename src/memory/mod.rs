//! Where bytes come from: raw pointers, or the segments of a core file.
//!
//! Everything above this module is written once over [`Memory`]. Bytes that a memory lacks are an
//! error, never zeros, and values arrive in the reader's byte order whatever the VM's.
//!
//! ```
//! use hotcore::memory::{Address, ByteOrder, Memory, MemoryError, Segment, Segments};
//!
//! let segments = [Segment::new(Address::new(0x1000), &[0xca, 0xfe, 0xba, 0xbe])];
//! let memory = Segments::new(ByteOrder::Big, &segments);
//! assert_eq!(memory.load::<u32>(Address::new(0x1000)), Ok(0xcafe_babe));
//!
//! let beyond = Address::new(0x1004);
//! assert_eq!(memory.load::<u32>(beyond), Err(MemoryError::Unmapped(beyond)));
//! ```

mod address;
mod buffer;
#[cfg(feature = "decoder")]
mod core_file;
mod extent;
mod raw;
mod scalar;
mod segments;

pub use address::{Address, ParseAddressError, Span};
pub use buffer::Buffer;
#[cfg(feature = "decoder")]
pub(crate) use core_file::elf_header;
#[cfg(feature = "decoder")]
pub use core_file::{CoreError, CoreFile};
pub use extent::Extent;
pub use raw::{RawMemory, RawWindow};
pub use scalar::{ByteOrder, Scalar};
#[cfg(feature = "exec")]
pub(crate) use segments::leading_words;
pub use segments::{Segment, Segments};

use core::fmt;

/// An address space that can be read.
pub trait Memory {
    /// See [`Memory::window`].
    type Window<'a>: Window
    where
        Self: 'a;

    /// The byte order of the machine that wrote this memory.
    fn byte_order(&self) -> ByteOrder;

    /// Reads one naturally aligned value.
    fn load<T: Scalar>(&self, at: Address) -> Result<T, MemoryError>;

    /// Reads one value with no check that the memory can do without.
    ///
    /// # Safety
    ///
    /// [`Memory::load`] would succeed at `at`.
    #[inline(always)]
    unsafe fn load_unchecked<T: Scalar>(&self, at: Address) -> T {
        self.load(at).unwrap_or_default()
    }

    /// The value at `at` as it is stored, with its bytes not swapped, or else `u64::MAX`.
    ///
    /// It is for a fast path that falls back on [`load`](Self::load), so a memory may also give up
    /// on bytes that it has, if they are slow to reach.
    #[inline(always)]
    fn probe<T: Scalar>(&self, at: Address) -> u64 {
        self.load::<T>(at).map_or(u64::MAX, |value| self.byte_order().convert(value).into())
    }

    /// How it reaches its bytes, in a few words for `info`.
    fn reader(&self) -> &'static str {
        "checked lookups"
    }

    /// The leading part of `span` that can be scanned with no further lookup. It may be empty.
    fn window(&self, span: Span) -> Self::Window<'_>;
}

impl Address {
    /// Reads the pointer at `at`, on a machine whose pointers have `word_size` bytes: 4 or 8.
    #[inline(always)]
    pub fn load(memory: &impl Memory, at: Self, word_size: u64) -> Result<Self, MemoryError> {
        if word_size == 4 { memory.load::<u32>(at).map(u64::from) } else { memory.load(at) }
            .map(Self::new)
    }
}

/// A size or an offset from a VM as a `usize`. Where a cast would wrap on a 32-bit CPU, this gives
/// one that no slice reaches.
#[inline(always)]
pub(crate) const fn saturated(number: u64) -> usize {
    if number > usize::MAX as u64 { usize::MAX } else { number as usize }
}

/// Checks that every byte of `span` can be read, by whole windows where the memory has them.
#[cfg(feature = "decoder")]
pub(crate) fn check_readable(memory: &impl Memory, span: Span) -> Result<(), MemoryError> {
    let mut at = span.start;
    while at < span.end {
        // The end comes first, where a damaged length shows at once.
        memory.load::<u8>(span.end + u64::MAX)?;
        memory.load::<u8>(at)?;
        // The word around `at`, and the one around the last byte, may reach beyond the span.
        let word = Address::new(at.get() & !3);
        let words = memory.window(Span::new(word, span.end + 3)).remaining() as u64;
        at = (word + 4 * words).max(at + 1);
    }
    Ok(())
}

/// An address space that can also be written.
pub trait MemoryMut: Memory {
    /// Writes one naturally aligned value in this memory's byte order.
    fn store<T: Scalar>(&mut self, at: Address, value: T) -> Result<(), MemoryError>;
}

/// A run of 32-bit words that a scan moves along, for loops that must be tight.
pub trait Window {
    /// How many words lie ahead.
    fn remaining(&self) -> usize;

    /// The word `index` places ahead, as it is stored: its bytes are not swapped.
    fn word(&self, index: usize) -> Option<u32>;

    /// Moves ahead. Returns `false` and stays in place if fewer words remain.
    #[must_use]
    fn advance(&mut self, words: usize) -> bool;

    /// Where the CPU's own loads find the words that lie ahead, if they can.
    fn extent(&self) -> Option<Extent<'_>> {
        None
    }
}

impl Window for &[u32] {
    #[inline(always)]
    fn remaining(&self) -> usize {
        self.len()
    }

    #[inline(always)]
    fn word(&self, index: usize) -> Option<u32> {
        self.get(index).copied()
    }

    #[inline(always)]
    fn advance(&mut self, words: usize) -> bool {
        self.get(words..).map(|rest| *self = rest).is_some()
    }

    #[inline(always)]
    fn extent(&self) -> Option<Extent<'_>> {
        Some(Extent::of_slice(self))
    }
}

/// Why a read or write failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryError {
    /// The memory has no bytes at this address.
    Unmapped(Address),
    /// The address is no multiple of the value's size.
    Misaligned(Address),
    /// The core file lists this address, but ends before its bytes.
    CutOff(Address),
}

impl fmt::Display for MemoryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unmapped(at) => write!(f, "address {at} is not mapped"),
            Self::Misaligned(at) => write!(f, "address {at} is misaligned"),
            Self::CutOff(at) => write!(f, "the core is cut off before address {at}"),
        }
    }
}

impl core::error::Error for MemoryError {}
