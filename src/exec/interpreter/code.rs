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
//!
//! A call from Rust starts with two words before its first frame. The first gets the result, and
//! until then names the instruction that called the native from which the call comes, or is 0. The
//! second is the link 0. They take the place of that native's arguments.

use super::instruction::Instruction;
use crate::exec::runtime::{Code, Place, halves};

pub(super) const SCRATCH: usize = 4;
/// The first frame of a call from Rust starts after so many words.
pub(super) const FIRST_FRAME: usize = 2;

impl Code<'_> {
    pub(super) fn instruction(&self, index: usize) -> Instruction {
        Instruction::at(self.instructions, index)
    }

    /// The `Position` or `Safepoint` after the instruction at a place.
    pub(super) fn site(&self, place: Place) -> Instruction {
        self.instruction(place.instruction + 1)
    }

    /// The call that made a frame, unless it came from Rust.
    pub(super) fn caller(&self, place: Place, stack: &[u64]) -> Option<Place> {
        self.linked(stack[place.frame - 1], place.frame)
    }

    /// The same, but for a call from a native it is the call of that native.
    pub(super) fn below(&self, place: Place, stack: &[u64]) -> Option<Place> {
        self.caller(place, stack).or_else(|| {
            let start = place.frame - FIRST_FRAME;
            self.linked(stack[start], start)
        })
    }

    /// The place of the call at the instruction `link`, whose arguments start at the word `arguments`.
    fn linked(&self, link: u64, arguments: usize) -> Option<Place> {
        let instruction = link as usize;
        let frame = || arguments - usize::from(self.instruction(instruction).b) / 8;
        (link != 0).then(|| Place { instruction, frame: frame() })
    }

    /// Which of a switch's jumps a value takes.
    pub(super) fn case(&self, keys: u32, value: i32) -> usize {
        let (keys, default) = self.pool.counted(keys);
        let found = keys.binary_search_by_key(&value, |&word| halves(word).0.cast_signed());
        found.map_or(default, |index| halves(keys[index]).1) as usize
    }
}
