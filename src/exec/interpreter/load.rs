//! Loading an image for the interpreter.

use super::emit::emit;
use super::outer_loop::Interpreter;
use crate::exec::image::{Image, Program};
use crate::exec::runtime::{Coding, Error, Limits, Machine, ManagedHeap, Native};

impl<'a> Machine<'a> {
    /// Enough words for [`load`](Self::load). The part for code is an upper estimate.
    pub const fn words_needed(image: &Image<'_>, limits: &Limits) -> usize {
        ManagedHeap::words_needed(image, limits.heap_bytes / 16, u16::MAX)
            .saturating_add(limits.stack_bytes / 8)
            .saturating_add(limits.handles)
            .saturating_add(image.memory_bytes() / 4)
    }

    /// Decodes and verifies every graph, and copies the image's objects into a new heap.
    ///
    /// `natives` are bound by name and descriptor. They come before the machine's own, but may not
    /// replace one that allocates: see [`Error::Reserved`]. One with the name of a native method but
    /// another descriptor is [`Error::WrongDescriptor`].
    pub fn load(
        image: Image<'a>,
        limits: Limits,
        natives: &[Native],
        memory: &'a mut [u64],
    ) -> Result<Self, Error> {
        let (program, words) = (Program::bind(image)?, memory.len());
        let loaded = emit(&program, memory).and_then(|(code, free)| {
            Self::new(program, &Interpreter, code, Coding::Indices, limits, natives, free)
        });
        loaded.map_err(|error| match error {
            Error::TooSmall(_) => Error::TooSmall(words),
            other => other,
        })
    }
}
