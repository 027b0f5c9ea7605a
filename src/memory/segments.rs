//! Memory made of byte slices, each with the address that it had in the VM.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Address, ByteOrder, Memory, MemoryError, Scalar, Span};

/// A run of a VM's memory.
#[derive(Clone, Copy, Debug)]
pub struct Segment<'a> {
    start: Address,
    bytes: &'a [u8],
    listed: u64,
}

impl<'a> Segment<'a> {
    /// The `bytes` that the VM had at `start`.
    pub const fn new(start: Address, bytes: &'a [u8]) -> Self {
        Self { start, bytes, listed: bytes.len() as u64 }
    }

    /// A segment that its file lists as `listed` bytes long, of which only `bytes` are there.
    pub const fn cut_off(start: Address, bytes: &'a [u8], listed: u64) -> Self {
        Self { start, bytes, listed }
    }

    /// The addresses that can be read.
    pub const fn span(&self) -> Span {
        Span::sized(self.start, self.bytes.len() as u64)
    }

    /// The addresses that the file lists, including any that are cut off.
    pub const fn listed_span(&self) -> Span {
        Span::sized(self.start, self.listed)
    }

    /// The contents.
    pub const fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    #[inline(always)]
    pub(crate) fn bytes_from(&self, at: Address) -> Option<&'a [u8]> {
        self.bytes.get(usize::try_from(at.get().wrapping_sub(self.start.get())).ok()?..)
    }
}

/// The memory of a core or snapshot. It is safe on any bytes.
#[derive(Clone, Copy, Debug)]
pub struct Segments<'a> {
    order: ByteOrder,
    segments: &'a [Segment<'a>],
}

impl<'a> Segments<'a> {
    /// Memory made of `segments`, which must be sorted by address to be found.
    pub const fn new(order: ByteOrder, segments: &'a [Segment<'a>]) -> Self {
        Self { order, segments }
    }

    /// The segments, by address.
    pub const fn as_slice(&self) -> &'a [Segment<'a>] {
        self.segments
    }

    /// The bytes from `at` to the end of its segment: at least one.
    #[inline]
    pub fn bytes_from(&self, at: Address) -> Result<&'a [u8], MemoryError> {
        let segment = self.last_starting_by(at).ok_or(MemoryError::Unmapped(at))?;
        match segment.bytes_from(at) {
            Some(bytes) if !bytes.is_empty() => Ok(bytes),
            _ if segment.listed_span().contains(at) => Err(MemoryError::CutOff(at)),
            _ => Err(MemoryError::Unmapped(at)),
        }
    }

    /// The only segment that may hold `at`.
    #[inline(always)]
    fn last_starting_by(&self, at: Address) -> Option<&'a Segment<'a>> {
        let index = self.segments.partition_point(|segment| segment.start <= at).wrapping_sub(1);
        guess_for(at).inspect(|guess| guess.store(index, Relaxed));
        self.segments.get(index)
    }

    /// The value as it is stored, if its page's guess is right and one machine load reads it.
    #[inline(always)]
    fn load_by_guess<T: Scalar>(&self, at: Address) -> Option<T> {
        let [segment, rest @ ..] = self.segments.get(guess_for(at)?.load(Relaxed)..)? else {
            return None;
        };
        let place = segment.bytes_from(at)?.get(..size_of::<T>())?.as_ptr().cast::<T>();
        // Where segments overlap, the search takes the later one.
        let is_last = rest.first().is_none_or(|next| at < next.start);
        // SAFETY: the bytes are as many as a `T` has and aligned for it, and a scalar takes any.
        (is_last && at.is_aligned(T::SIZE) && place.is_aligned()).then(|| unsafe { place.read() })
    }

    #[cfg_attr(bare_metal, inline(never))]
    fn load_by_search<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        if !at.is_aligned(T::SIZE) {
            return Err(MemoryError::Misaligned(at));
        }
        let bytes = self.bytes_from(at)?;
        let stored = T::read(bytes).ok_or_else(|| self.torn(at, bytes.len()))?;
        Ok(self.order.convert(stored))
    }

    /// Names the cause when a value starts in a segment and does not end there.
    #[cold]
    fn torn(&self, at: Address, present: usize) -> MemoryError {
        self.bytes_from(at + present as u64).err().unwrap_or(MemoryError::Unmapped(at))
    }
}

/// The index at which a search in this page last ended, since a search takes SPARC over 100
/// instructions. All memories share the guesses, and check them. A host keeps none: its cores would
/// fight over them.
#[inline(always)]
fn guess_for(at: Address) -> Option<&'static AtomicUsize> {
    static GUESSES: [AtomicUsize; 128] = [const { AtomicUsize::new(0) }; _];
    cfg!(bare_metal).then(|| &GUESSES[(at.get() >> 13) as usize % GUESSES.len()])
}

impl Memory for Segments<'_> {
    type Window<'a>
        = &'a [u32]
    where
        Self: 'a;

    #[inline(always)]
    fn byte_order(&self) -> ByteOrder {
        self.order
    }

    fn load<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        match self.load_by_guess(at) {
            Some(stored) if self.order == ByteOrder::NATIVE => Ok(stored),
            Some(stored) => Ok(T::swap_bytes(stored)),
            None => self.load_by_search(at),
        }
    }

    #[inline]
    fn probe<T: Scalar>(&self, at: Address) -> u64 {
        let searched = || self.load_by_search(at).ok().map(|value| self.order.convert(value));
        self.load_by_guess::<T>(at).or_else(searched).map_or(u64::MAX, Into::into)
    }

    fn window(&self, span: Span) -> &[u32] {
        leading_words(self.bytes_from(span.start).unwrap_or_default(), span.len())
    }
}

/// The first `limit` bytes as words; none if they are misaligned in the reader's memory.
pub(crate) fn leading_words(bytes: &[u8], limit: u64) -> &[u32] {
    let bytes = usize::try_from(limit).ok().and_then(|end| bytes.get(..end)).unwrap_or(bytes);
    // SAFETY: any four bytes are a `u32`.
    match unsafe { bytes.align_to() } {
        ([], words, _) => words,
        _ => &[],
    }
}
