//! A core's memory for a reader that stays long in one segment, as one does in a heap.

use std::cell::Cell;

use hotcore::memory::{Address, ByteOrder, Memory, MemoryError, Scalar, Segment, Segments, Span};

const PAGE_SHIFT: u32 = 13;
const SLOTS: usize = 256;

/// Tries the segment that it read last, and then the one that it last found near the address, before it
/// searches for one.
pub struct CachedSegments<'a> {
    all: Segments<'a>,
    last: Cell<Segment<'a>>,
    /// By page, an index among the segments.
    found: [Cell<u32>; SLOTS],
}

impl<'a> CachedSegments<'a> {
    pub fn new(all: Segments<'a>) -> Self {
        Self {
            all,
            last: Cell::new(Segment::new(Address::NULL, &[])),
            found: [const { Cell::new(0) }; SLOTS],
        }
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

    #[inline(never)]
    fn search<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        let (segments, found) =
            (self.all.as_slice(), &self.found[(at.get() >> PAGE_SHIFT) as usize % SLOTS]);
        let starts_by = |index: usize| segments.get(index).is_some_and(|it| it.span().start <= at);
        if !starts_by(found.get() as usize) || starts_by(found.get() as usize + 1) {
            found
                .set(segments.partition_point(|it| it.span().start <= at).saturating_sub(1) as u32);
        }
        segments.get(found.get() as usize).inspect(|&&segment| self.last.set(segment));
        self.in_last_as(at).map_or_else(|| self.all.load(at), Ok)
    }

    #[inline]
    fn in_last_as<T: Scalar>(&self, at: Address) -> Option<T> {
        let stored = self.in_last(at).and_then(T::read).filter(|_| at.is_aligned(T::SIZE));
        stored.map(|it| self.byte_order().convert(it))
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
        self.in_last_as(at).map_or_else(|| self.search(at), Ok)
    }

    fn window(&self, span: Span) -> &[u32] {
        self.all.window(span)
    }
}
