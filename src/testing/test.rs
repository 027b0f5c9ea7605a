//! A test, as the harness sees it.

use crate::rt::trap::Kind;

/// A test on the target. [`tests!`](crate::tests) makes one from each function.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    /// The name that is printed and that filters match.
    pub name: &'static str,
    /// The code to run.
    pub body: fn(),
    /// How the body must end.
    pub ending: Ending,
    /// Why the test runs only on request, if so. The reason may be empty.
    pub ignore: Option<&'static str>,
    /// How many seconds of real time the body may take.
    pub timeout: u8,
}

impl Test {
    /// A test that must return within a minute.
    pub const fn new(name: &'static str, body: fn()) -> Self {
        Self { name, body, ending: Ending::Return, ignore: None, timeout: 60 }
    }
}

/// How a test's body ends when the test passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It returns, and not with an error.
    Return,
    /// It panics with a message that contains this.
    Panic(&'static str),
    /// It takes a trap of this kind, which no handler recovers.
    Trap(Kind),
    /// It runs out of stack.
    StackOverflow,
}
