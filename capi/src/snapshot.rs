//! A snapshot's memory, which remembers the segments that it has found.
//!
//! Rust firmware gets fast loads from the MMU. This library has no trap table, so it cannot.

use core::sync::atomic::{AtomicU16, Ordering::Relaxed};
use hotcore::memory::{Address, Memory, MemoryError, Scalar, Segments};

const PAGE: u64 = 8192;
const HINTS: usize = 256;

pub struct Snapshot {
    pub segments: Segments<'static>,
    /// By the low bits of a page's number, the segment to try first. A wrong hint costs only a
    /// search, so callers that share a VM may race.
    hints: [AtomicU16; HINTS],
}

impl Snapshot {
    pub fn new(segments: Segments<'static>) -> Self {
        Self { segments, hints: [const { AtomicU16::new(u16::MAX) }; HINTS] }
    }

    #[inline(always)]
    fn hint(&self, at: Address) -> &AtomicU16 {
        &self.hints[(at.get() / PAGE) as usize % HINTS]
    }

    /// The value as it is stored, if the hint leads to it and it is aligned here as in the VM.
    #[inline(always)]
    pub fn load_by_hint<T: Scalar>(&self, at: Address) -> Option<T> {
        let segment = self.segments.as_slice().get(usize::from(self.hint(at).load(Relaxed)))?;
        let offset = at.get().wrapping_sub(segment.span().start.get());
        let bytes = segment.bytes().get(usize::try_from(offset).ok()?..)?.get(..size_of::<T>())?;
        let place = bytes.as_ptr().cast::<T>();
        // SAFETY: the bytes are as many as a `T` has and aligned for it, and a scalar takes any.
        (at.is_aligned(T::SIZE) && place.is_aligned()).then(|| unsafe { place.read() })
    }

    pub fn load_by_search<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        self.update_hint(at);
        self.segments.load(at)
    }

    fn update_hint(&self, at: Address) {
        let all = self.segments.as_slice();
        let index = all.partition_point(|segment| segment.span().start <= at).wrapping_sub(1);
        let (Some(segment), Ok(hint)) = (all.get(index), u16::try_from(index)) else { return };
        // Where two segments overlap, the search takes the later one, and a hint must agree.
        if all.get(index + 1).is_none_or(|next| segment.span().end <= next.span().start) {
            self.hint(at).store(hint, Relaxed);
        }
    }
}
