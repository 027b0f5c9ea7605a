//! The lines of a stack trace that one statement stands for.

use super::bytes::Bytes;
use super::classes::{Classes, PositionClass, StringClass, require_klass};
use super::error::Result;
use super::name::Name;
use crate::memory::{Address, Memory};
use crate::oops::CycleGuard;

/// One line of a stack trace.
#[derive(Clone, Copy, Debug)]
pub struct Position<'a> {
    /// Such as `App.fib(App.java:3)`.
    pub frame: Name<'a>,
    /// Whether it is left out at the top of a trace, as a `Throwable`'s constructor is.
    pub is_hidden: bool,
}

/// What [`Program::positions`](super::Program::positions) gives.
#[derive(Clone)]
pub struct Positions<'a> {
    bytes: Bytes<'a>,
    class: PositionClass,
    string: StringClass,
    next: Option<Address>,
    guard: CycleGuard,
}

impl<'a> Positions<'a> {
    pub(super) const fn new(bytes: Bytes<'a>, classes: &Classes, first: Address) -> Self {
        let (class, string) = (classes.position, classes.string);
        Self { bytes, class, string, next: first.non_null(), guard: CycleGuard::NEW }
    }

    fn read(&mut self, at: Address) -> Result<Position<'a>> {
        let (bytes, class) = (self.bytes, self.class);
        require_klass(bytes, at, class.klass)?;
        let frame = self.string.text(bytes, bytes.reference(at + class.frame)?)?;
        let is_hidden = bytes.load::<u8>(at + class.is_hidden)? != 0;
        self.next = bytes.reference(at + class.caller)?.non_null();
        Ok(Position { frame, is_hidden })
    }
}

impl<'a> Iterator for Positions<'a> {
    type Item = Result<Position<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let at = self.next.take().filter(|&at| !self.guard.repeats(at))?;
        Some(self.read(at))
    }
}
