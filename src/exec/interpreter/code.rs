//! How the interpreter lays out its tables and its frames.
//!
//! | Record in the pool | Words |
//! |---|---|
//! | Methods | For each, where its code starts and how many bytes of stack it may touch |
//! | Keys | A count and the default's jump, then for each key its value and its jump |
//! | Safepoint | A count and the position, then a bitmap of the slots that hold live references |
//!
//! A frame is its method's slots, then [`SCRATCH`] more, then one word that links the frame of a
//! callee to the instruction that called it. The callee's frame follows, with the arguments first.

use super::instruction::Instruction;
use crate::exec::runtime::{Code, Place, halves};

pub(super) const SCRATCH: usize = 4;
/// The first frame starts this many words into the stack, after its result and its link.
pub(super) const FIRST_FRAME: usize = 2;

impl Code<'_> {
    pub(super) fn instruction(&self, index: usize) -> Instruction {
        Instruction::at(self.instructions, index)
    }

    /// The `Position` or `Safepoint` after the instruction at a place.
    pub(super) fn site(&self, place: Place) -> Instruction {
        self.instruction(place.instruction + 1)
    }

    /// The call that made a frame, unless it is the first.
    pub(super) fn caller(&self, place: Place, stack: &[u64]) -> Option<Place> {
        (place.frame > FIRST_FRAME).then(|| {
            let instruction = stack[place.frame - 1] as usize;
            let frame = place.frame - usize::from(self.instruction(instruction).b) / 8;
            Place { instruction, frame }
        })
    }

    /// Which of a switch's jumps a value takes.
    pub(super) fn case(&self, keys: u32, value: i32) -> usize {
        let (keys, default) = self.pool.counted(keys);
        let found = keys.binary_search_by_key(&value, |&word| halves(word).0.cast_signed());
        found.map_or(default, |index| halves(keys[index]).1) as usize
    }
}
