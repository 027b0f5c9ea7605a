//! Turning each call of a native method into one instruction, once all the code is written.

use super::emit::emit;
use super::instruction::{Instruction, Op};
use crate::exec::image::Program;
use crate::exec::runtime::{Code, Error, Pool, halves};

/// Writes the code of every method into `memory`. Returns the memory that is left too.
pub(super) fn emit_and_link<'m>(
    program: &Program<'_>,
    memory: &'m mut [u64],
) -> Result<(Code<'m>, &'m mut [u64]), Error> {
    let start = memory.as_ptr().addr();
    let (Code { instructions, pool, methods, largest_offset }, free) = emit(program, memory)?;
    // The three lie side by side. Borrowing them afresh makes the code writable.
    let first = (instructions.as_ptr().addr() - start) / size_of::<u64>();
    let (code_words, free_words, pool_words) = (instructions.len(), free.len(), pool.0.len());
    let (instructions, rest) = memory[first..].split_at_mut(code_words);
    let (free, rest) = rest.split_at_mut(free_words);
    let pool = Pool(&rest[..pool_words]);
    link_natives(instructions, pool.record(methods));
    Ok((Code { instructions, pool, methods, largest_offset }, free))
}

/// `methods` is the record that says where each method starts.
fn link_natives(code: &mut [u64], methods: &[u64]) {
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
