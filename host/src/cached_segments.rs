//! A core's memory for a reader that stays long in one segment, as one does in a heap.

use std::cell::Cell;

use hotcore::memory::{Address, ByteOrder, Memory, MemoryError, Scalar, Segment, Segments, Span};

/// Tries the segment that it read last before it searches for one.
pub struct CachedSegments<'a> {
    all: Segments<'a>,
    last: Cell<Segment<'a>>,
}

impl<'a> CachedSegments<'a> {
    pub fn new(all: Segments<'a>) -> Self {
        Self { all, last: Cell::new(Segment::new(Address::NULL, &[])) }
    }

    /// The bytes from `at` to the end of its segment: at least one.
    #[inline]
    pub fn bytes_from(&self, at: Address) -> Result<&'a [u8], MemoryError> {
        self.in_last(at).filter(|it| !it.is_empty()).map_or_else(|| self.all.bytes_from(at), Ok)
    }

    #[inline]
    fn in_last(&self, at: Address) -> Option<&'a [u8]> {
        let last = self.last.get();
        last.bytes().get(usize::try_from(at.get().wrapping_sub(last.span().start.get())).ok()?..)
    }

    #[cold]
    fn search<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        let segments = self.all.as_slice();
        let before = &segments[..segments.partition_point(|it| it.span().start <= at)];
        before.last().inspect(|&&segment| self.last.set(segment));
        self.all.load(at)
    }
}

impl Memory for CachedSegments<'_> {
    type Window<'a>
        = &'a [u32]
    where
        Self: 'a;

    fn byte_order(&self) -> ByteOrder {
        self.all.byte_order()
    }

    #[inline]
    fn load<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        match self.in_last(at).and_then(T::read) {
            Some(stored) if at.is_aligned(T::SIZE) => Ok(self.byte_order().convert(stored)),
            _ => self.search(at),
        }
    }

    fn window(&self, span: Span) -> &[u32] {
        self.all.window(span)
    }
}
