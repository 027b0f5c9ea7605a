//! How far one of ZGC's generations is through its collection.

use crate::memory::Memory;
use crate::oops::{Error, Generation};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Marking,
    /// The marks are complete, and no object has moved yet.
    Marked,
    /// This lasts from the first move until the next marking.
    Relocated,
}

#[derive(Clone, Copy)]
pub(super) struct Cycle {
    /// It goes up as a marking begins.
    pub number: u32,
    pub phase: Phase,
}

impl Cycle {
    pub fn of(generation: &Generation, memory: &impl Memory) -> Result<Self, Error> {
        let phase = match memory.load::<u32>(generation.phase)? {
            0 => Phase::Marking,
            1 => Phase::Marked,
            2 => Phase::Relocated,
            _ => return Err(Error::Damaged(generation.phase)),
        };
        Ok(Self { number: memory.load(generation.cycle)?, phase })
    }
}
