//! A memory that remembers what is read from it.

use std::cell::RefCell;

use foldhash::HashMap;
use hotcore::memory::{Address, ByteOrder, Memory, MemoryError, Scalar, Segments, Span};

use crate::cached_segments::CachedSegments;
use crate::spans::merged;

/// The bytes that one word of bits stands for. No aligned value lies in two such lines.
const LINE: u64 = u64::BITS as u64;

/// Whatever the decoder reads through this is kept, so a snapshot cannot fall behind the decoder.
pub struct Recorder<'a> {
    memory: CachedSegments<'a>,
    /// By a line's number, a bit for each byte that was read. The same few are read again and again.
    read: RefCell<HashMap<u64, u64>>,
    /// What is kept without being read.
    kept: RefCell<Vec<Span>>,
}

impl<'a> Recorder<'a> {
    pub fn new(memory: Segments<'a>) -> Self {
        let (read, kept) = Default::default();
        Self { memory: CachedSegments::new(memory), read, kept }
    }

    pub fn keep(&self, span: Span) {
        let mut kept = self.kept.borrow_mut();
        kept.push(span);
        // In a damaged core every klass may name the same long list of methods.
        if kept.len() == kept.capacity() && kept.len() >= 1 << 20 {
            *kept = merged(std::mem::take(&mut kept));
            let room = kept.len();
            kept.reserve(room);
        }
    }

    /// All that has been read or kept, merged.
    pub fn take_spans(&self) -> Vec<Span> {
        let mut spans = self.kept.take();
        for (line, mut bits) in self.read.take() {
            while bits != 0 {
                let first = bits.trailing_zeros();
                let bytes = (bits >> first).trailing_ones();
                spans.push(Span::sized(Address::new(line * LINE + u64::from(first)), bytes.into()));
                bits &= u64::MAX.checked_shl(first + bytes).unwrap_or(0);
            }
        }
        merged(spans)
    }
}

impl Memory for Recorder<'_> {
    type Window<'a>
        = &'a [u32]
    where
        Self: 'a;

    fn byte_order(&self) -> ByteOrder {
        self.memory.byte_order()
    }

    fn load<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        let value = self.memory.load(at)?;
        let bits = ((1 << T::SIZE) - 1) << (at.get() % LINE);
        *self.read.borrow_mut().entry(at.get() / LINE).or_default() |= bits;
        Ok(value)
    }

    fn window(&self, _: Span) -> &[u32] {
        &[]
    }
}
