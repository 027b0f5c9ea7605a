//! What a machine keeps for its back end. Only the back end knows what the words mean.

use super::pool::Pool;

/// What a back end has made of a program.
#[derive(Clone, Copy, Debug)]
pub struct Code<'a> {
    pub instructions: &'a [u64],
    pub pool: Pool<'a>,
    /// The record with a word for each method.
    pub methods: u32,
    /// The code may use a field up to this offset without asking what the object is.
    pub largest_offset: u16,
}

#[cfg(feature = "rt-base")]
impl Code<'_> {
    /// For a back end that keeps its code elsewhere.
    pub const NONE: Self =
        Self { instructions: &[], pool: Pool(&[]), methods: 0, largest_offset: 0 };
}

/// Where one activation stands, in words of the code and of the stack.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub instruction: usize,
    pub frame: usize,
}

/// The Java stack.
#[derive(Debug)]
pub struct Stack<'a> {
    pub words: &'a mut [u64],
    /// Where interpreted code stopped to call the machine, while there is any on the stack.
    pub top: Option<Place>,
}
