//! One stretch of a process that is to be copied.

use hotcore::memory::Span;

/// What a part holds outside its runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum OutsideRuns {
    /// Pages that were never written.
    Zeros,
    /// A file's bytes, which can be copied while the process runs.
    File,
    /// Free heap, which is left out.
    Absent,
}

/// A stretch of addresses, and the runs in it that must be copied in the pause.
pub struct Part {
    pub span: Span,
    pub rest: OutsideRuns,
    pub runs: Vec<Span>,
    /// Merged spans that are absent from the copy, whatever the rest holds.
    pub left_out: Vec<Span>,
}

impl Part {
    pub const fn new(span: Span, rest: OutsideRuns, runs: Vec<Span>) -> Self {
        Self { span, rest, runs, left_out: Vec::new() }
    }
}
