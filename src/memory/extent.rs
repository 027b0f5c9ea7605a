//! A window's words, as the CPU addresses them.

use core::marker::PhantomData;

/// Words that the CPU can load for the lifetime `'a`, with no further check.
///
/// A [`Window`](super::Window) gives one, so that a loop in assembly can read it.
///
/// ```
/// use hotcore::memory::Window;
///
/// let words: &[u32] = &[1, 2, 3];
/// assert_eq!(words.extent().map(|extent| extent.bytes()), Some(12));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Extent<'a> {
    start: usize,
    bytes: usize,
    is_secondary: bool,
    memory: PhantomData<&'a [u32]>,
}

impl<'a> Extent<'a> {
    pub(super) fn of_slice(words: &'a [u32]) -> Self {
        let start = words.as_ptr().expose_provenance();
        Self { start, bytes: size_of_val(words), is_secondary: false, memory: PhantomData }
    }

    /// # Safety
    ///
    /// `start` is aligned to four bytes, and that context can read `bytes` from it during `'a`.
    pub(crate) const unsafe fn new(start: usize, bytes: usize, is_secondary: bool) -> Self {
        Self { start, bytes, is_secondary, memory: PhantomData }
    }

    /// The address of the first word.
    pub const fn start(&self) -> usize {
        self.start
    }

    /// The length in bytes.
    pub const fn bytes(&self) -> usize {
        self.bytes
    }

    /// Whether the address is in the MMU's secondary context, not in the program's own.
    pub const fn is_secondary(&self) -> bool {
        self.is_secondary
    }
}
