//! The two ways in which a string keeps its text in a `byte[]`.

use crate::memory::{Address, Memory, MemoryError, MemoryMut};

/// The value of `String.coder`, which is also the log2 of a character's size.
///
/// ```
/// use hotcore::memory::{Address, Buffer, ByteOrder};
/// use hotcore::oops::Coder;
///
/// let (text, mut bytes) = ("5 €".encode_utf16(), [0; 6]);
/// let (coder, size) = Coder::fitting(text.clone());
/// assert_eq!((coder, size), (Coder::Utf16, 6));
///
/// let mut memory = Buffer::new(Address::NULL, ByteOrder::Big, &mut bytes);
/// coder.store(&mut memory, Address::NULL, text)?;
/// assert_eq!(coder.load(&memory, Address::NULL, 2), Ok(0x20ac));
/// # Ok::<(), hotcore::memory::MemoryError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coder {
    /// One byte for each character.
    Latin1 = 0,
    /// Two bytes for each UTF-16 unit, in the VM's byte order.
    Utf16 = 1,
}

impl Coder {
    /// The coder that a string's field stands for.
    pub const fn from_field(coder: u8) -> Self {
        if coder == 0 { Self::Latin1 } else { Self::Utf16 }
    }

    /// The coder that the JDK gives to this text, and how many bytes the text then takes.
    pub fn fitting(units: impl Iterator<Item = u16>) -> (Self, u64) {
        let (count, bits) = units.fold((0, 0), |(count, bits), unit| (count + 1, bits | unit));
        let coder = if bits > 0xff { Self::Utf16 } else { Self::Latin1 };
        (coder, coder.bytes(count))
    }

    /// How many bytes `count` units take.
    pub const fn bytes(self, count: u64) -> u64 {
        count << self as u32
    }

    /// Reads unit `index` of the text at `start`.
    #[inline(always)]
    pub fn load(
        self,
        memory: &impl Memory,
        start: Address,
        index: u32,
    ) -> Result<u16, MemoryError> {
        match self {
            Self::Latin1 => memory.load::<u8>(start + index.into()).map(u16::from),
            Self::Utf16 => memory.load(start + 2 * u64::from(index)),
        }
    }

    /// Writes text that this coder [fits](Self::fitting) from `start` on.
    pub fn store(
        self,
        memory: &mut impl MemoryMut,
        start: Address,
        units: impl Iterator<Item = u16>,
    ) -> Result<(), MemoryError> {
        units.zip(0..).try_for_each(|(unit, index)| match self {
            Self::Latin1 => memory.store(start + index, unit as u8),
            Self::Utf16 => memory.store(start + 2 * index, unit),
        })
    }
}
