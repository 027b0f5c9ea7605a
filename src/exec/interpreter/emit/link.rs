//! Finishing written code: each method's jumps, and then the calls of native methods.

use crate::exec::interpreter::instruction::{Instruction, Op};
use crate::exec::runtime::halves;

/// Turns the labels in one method's jumps into distances, and shortens the jumps. `place_of` gives the
/// index in `code` at which a label is bound.
pub(super) fn link(code: &mut [u64], place_of: impl Fn(u16) -> usize) {
    for at in 0..code.len() {
        let jump = Instruction::at(code, at);
        if jump.op.has_target() {
            let (jump, target) = Linking { code, at, place_of: &place_of }.shortened(jump);
            code[at] = Instruction { c: target.wrapping_sub(at) as u16, ..jump }.to_word();
        }
    }
}

/// Turns each call of a native method into one instruction, once all the code is written. `methods` is
/// the record that says where each method starts.
pub(super) fn link_natives(code: &mut [u64], methods: &[u64]) {
    let is_op = |word: u64, op: Op| Instruction::op_number(word) == op as u16;
    for at in 0..code.len() {
        if !is_op(code[at], Op::Call) {
            continue;
        }
        let call = Instruction::at(code, at);
        let entry = methods.get(usize::from(call.c)).map(|&word| halves(word).0 as usize);
        // The first call never runs, and only stands for the caller of the first frame.
        if at > 0 && entry.is_some_and(|entry| is_op(code[entry], Op::Native)) {
            code[at] = Instruction { op: Op::CallNative, ..call }.to_word();
        }
    }
}

/// Code whose jumps hold distances before `at`, and labels from there on.
struct Linking<'c, F> {
    code: &'c [u64],
    at: usize,
    place_of: F,
}

impl<F: Fn(u16) -> usize> Linking<'_, F> {
    /// What replaces the jump or branch at `at`, and its target. It goes past the jumps that it leads
    /// to, and a loop's jump back to its test becomes the test itself.
    fn shortened(&self, jump: Instruction) -> (Instruction, usize) {
        let to = self.past_jumps(self.target(self.at, jump));
        let test = Instruction::at(self.code, to);
        let leaves_to_next =
            || self.past_jumps(self.target(to, test)) == self.past_jumps(self.at + 1);
        match test.op.inverse() {
            Some(op) if jump.op == Op::Jump && leaves_to_next() => {
                (Instruction { op, ..test }, self.past_jumps(to + 1))
            }
            _ => (jump, to),
        }
    }

    fn past_jumps(&self, mut at: usize) -> usize {
        // Only a few, since jumps may go round for ever.
        for _ in 0..4 {
            match Instruction::at(self.code, at) {
                jump @ Instruction { op: Op::Jump, .. } => at = self.target(at, jump),
                _ => break,
            }
        }
        at
    }

    fn target(&self, at: usize, jump: Instruction) -> usize {
        match at < self.at {
            true => at.wrapping_add_signed(jump.c.cast_signed().into()),
            false => (self.place_of)(jump.c),
        }
    }
}
