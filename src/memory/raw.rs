//! The reader's own address space, through plain pointers.

use core::ptr;

use super::{Address, ByteOrder, Extent, Memory, MemoryError, Scalar, Span, Window, saturated};

/// Memory in which an address is a pointer. A load is one machine load.
///
/// Loads are volatile, since a live VM may change the bytes at any time. On a 32-bit CPU an address
/// beyond 32 bits is [`MemoryError::Unmapped`].
///
/// ```
/// use hotcore::memory::{Address, ByteOrder, Memory, RawMemory};
///
/// let word = 0x1234_5678_u32.to_be();
/// let at = Address::new((&raw const word).expose_provenance() as u64);
/// // SAFETY: only `word` is read, while it is alive.
/// let memory = unsafe { RawMemory::new(ByteOrder::Big) };
/// assert_eq!(memory.load::<u32>(at), Ok(0x1234_5678));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct RawMemory {
    order: ByteOrder,
}

impl RawMemory {
    /// The reader's address space, holding values in `order`.
    ///
    /// # Safety
    ///
    /// Every address read through the result must be readable. A decoder reads the addresses that
    /// it is given and follows the pointers that it finds there, checking only for null and for
    /// alignment. So give it only real objects and klasses, which stay in place while it reads.
    pub const unsafe fn new(order: ByteOrder) -> Self {
        Self { order }
    }
}

/// SPARC takes up to 27 instructions to swap bytes, too many to repeat at every load.
#[cfg_attr(any(target_arch = "sparc", target_arch = "sparc64"), inline(never))]
fn swapped<T: Scalar>(value: T) -> T {
    value.swap_bytes()
}

impl Memory for RawMemory {
    type Window<'a> = RawWindow;

    #[inline(always)]
    fn byte_order(&self) -> ByteOrder {
        self.order
    }

    #[inline(always)]
    fn load<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        if !at.is_aligned(T::SIZE) {
            return Err(MemoryError::Misaligned(at));
        }
        usize::try_from(at.get()).map_err(|_| MemoryError::Unmapped(at))?;
        // SAFETY: `at` is an aligned pointer, and readable by the contract of `new`.
        Ok(unsafe { self.load_unchecked(at) })
    }

    #[inline(always)]
    unsafe fn load_unchecked<T: Scalar>(&self, at: Address) -> T {
        let pointer = ptr::with_exposed_provenance::<T>(at.get() as usize);
        // SAFETY: the caller vouches for the address, and any bits are a `Scalar`.
        let value = unsafe { pointer.read_volatile() };
        if self.order == ByteOrder::NATIVE { value } else { swapped(value) }
    }

    fn reader(&self) -> &'static str {
        "raw pointers"
    }

    #[inline]
    fn window(&self, span: Span) -> RawWindow {
        let [start, end] = [span.start, span.end].map(|at| saturated(at.get()));
        let remaining = if span.start.is_aligned(4) { end.saturating_sub(start) / 4 } else { 0 };
        RawWindow { next: ptr::with_exposed_provenance(start), remaining }
    }
}

/// The [`Window`] of a [`RawMemory`].
#[derive(Debug)]
pub struct RawWindow {
    next: *const u32,
    remaining: usize,
}

impl Window for RawWindow {
    #[inline(always)]
    fn remaining(&self) -> usize {
        self.remaining
    }

    #[inline(always)]
    fn word(&self, index: usize) -> Option<u32> {
        // SAFETY: the word is aligned and inside the span, which `RawMemory::new` vouches for.
        (index < self.remaining).then(|| unsafe { self.next.wrapping_add(index).read_volatile() })
    }

    #[inline(always)]
    fn advance(&mut self, words: usize) -> bool {
        let Some(remaining) = self.remaining.checked_sub(words) else { return false };
        *self = Self { next: self.next.wrapping_add(words), remaining };
        true
    }

    #[inline(always)]
    fn extent(&self) -> Option<Extent<'_>> {
        let start = self.next.expose_provenance();
        // SAFETY: the words are aligned and inside the span, which `RawMemory::new` vouches for.
        Some(unsafe { Extent::new(start, 4 * self.remaining, false) })
    }
}
