//! One writable slice as an address space.

use super::segments::leading_words;
use super::{Address, ByteOrder, Memory, MemoryError, MemoryMut, Scalar, Span, saturated};

/// Writable memory over one slice. It is safe on any bytes.
///
/// ```
/// use hotcore::memory::{Address, Buffer, ByteOrder, MemoryMut};
///
/// let mut bytes = [0; 4];
/// Buffer::new(Address::new(0x1000), ByteOrder::Big, &mut bytes)
///     .store(Address::new(0x1002), 0xbabe_u16)?;
/// assert_eq!(bytes, [0, 0, 0xba, 0xbe]);
/// # Ok::<(), hotcore::memory::MemoryError>(())
/// ```
#[derive(Debug)]
pub struct Buffer<'a> {
    start: Address,
    order: ByteOrder,
    bytes: &'a mut [u8],
}

impl<'a> Buffer<'a> {
    /// Memory whose first byte has the address `start`.
    pub const fn new(start: Address, order: ByteOrder, bytes: &'a mut [u8]) -> Self {
        Self { start, order, bytes }
    }

    /// Memory whose addresses are real pointers, so that a [`RawMemory`](super::RawMemory) can
    /// read what is stored in it.
    pub fn in_place(bytes: &'a mut [u8]) -> Self {
        let start = Address::new(bytes.as_mut_ptr().expose_provenance() as u64);
        Self::new(start, ByteOrder::NATIVE, bytes)
    }

    /// The addresses that it covers.
    pub const fn span(&self) -> Span {
        Span::sized(self.start, self.bytes.len() as u64)
    }

    /// The contents.
    pub const fn bytes(&self) -> &[u8] {
        self.bytes
    }

    fn index(&self, at: Address, alignment: u64) -> Result<usize, MemoryError> {
        if !at.is_aligned(alignment) {
            return Err(MemoryError::Misaligned(at));
        }
        Ok(saturated(at.get().wrapping_sub(self.start.get())))
    }
}

impl Memory for Buffer<'_> {
    type Window<'a>
        = &'a [u32]
    where
        Self: 'a;

    fn byte_order(&self) -> ByteOrder {
        self.order
    }

    fn load<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        let stored = self.bytes.get(self.index(at, T::SIZE)?..).and_then(T::read);
        stored.map(|value| self.order.convert(value)).ok_or(MemoryError::Unmapped(at))
    }

    fn window(&self, span: Span) -> &[u32] {
        let bytes = self.index(span.start, 4).ok().and_then(|index| self.bytes.get(index..));
        leading_words(bytes.unwrap_or_default(), span.len())
    }
}

impl MemoryMut for Buffer<'_> {
    fn store<T: Scalar>(&mut self, at: Address, value: T) -> Result<(), MemoryError> {
        let (index, stored) = (self.index(at, T::SIZE)?, self.order.convert(value));
        let bytes = self.bytes.get_mut(index..);
        bytes.and_then(|bytes| stored.write(bytes)).ok_or(MemoryError::Unmapped(at))
    }
}
