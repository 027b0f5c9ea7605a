//! A memory that remembers what is read from it.

use std::cell::RefCell;

use hotcore::memory::{Address, ByteOrder, Memory, MemoryError, Scalar, Segments, Span};

use crate::spans::merged;

/// Whatever the decoder reads through this is kept, so a snapshot cannot fall behind the decoder.
pub struct Recorder<'a> {
    memory: Segments<'a>,
    kept: RefCell<Vec<Span>>,
}

impl<'a> Recorder<'a> {
    pub fn new(memory: Segments<'a>) -> Self {
        Self { memory, kept: RefCell::default() }
    }

    pub fn keep(&self, span: Span) {
        let mut kept = self.kept.borrow_mut();
        match kept.last_mut() {
            Some(last) if last.end == span.start => last.end = last.end.max(span.end),
            _ => kept.push(span),
        }
        // The same few bytes are read again and again.
        if kept.len() == kept.capacity() {
            *kept = merged(std::mem::take(&mut kept));
            let room = kept.len();
            kept.reserve(room);
        }
    }

    pub fn into_spans(self) -> Vec<Span> {
        merged(self.kept.into_inner())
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
        self.memory.load(at).inspect(|_| self.keep(Span::sized(at, T::SIZE)))
    }

    fn window(&self, _: Span) -> &[u32] {
        &[]
    }
}
