//! `run --stats`: what one call has cost.

use core::fmt;
use core::time::Duration;

use crate::exec::{Machine, Statistics};

pub struct Stats {
    instructions: Option<u64>,
    heap: Statistics,
}

impl Stats {
    /// Makes a call, and returns its result with its cost.
    pub fn of<'m, T>(
        machine: &mut Machine<'m>,
        call: impl FnOnce(&mut Machine<'m>) -> T,
    ) -> (T, Self) {
        let ((result, instructions), heap) = machine.measure(|it| counted(|| call(it)));
        (result, Self { instructions, heap })
    }
}

/// Calls `work`, and counts its instructions where that can be done.
fn counted<T>(work: impl FnOnce() -> T) -> (T, Option<u64>) {
    #[cfg(all(bare_metal, feature = "rt-base"))]
    if crate::rt::can_count_instructions() {
        let (result, count) = crate::rt::count_instructions(work);
        return (result, Some(count));
    }
    (work(), None)
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Statistics { allocated_bytes, collections, longest_pause } = self.heap;
        if let Some(count) = self.instructions {
            writeln!(f, "instructions: {count}")?;
        }
        writeln!(f, "bytes allocated: {allocated_bytes}\ncollections: {collections}")?;
        // A machine with no clock cannot time a collection.
        match longest_pause.or((collections == 0).then_some(Duration::ZERO)) {
            Some(pause) => writeln!(f, "longest pause in microseconds: {}", pause.as_micros()),
            None => Ok(()),
        }
    }
}
