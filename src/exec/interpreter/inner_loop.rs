//! The inner loop, which goes from each instruction to the next.

use super::instruction::Instruction;
use super::step::{Context, Registers};
#[cfg(threaded_code)]
use super::threaded::dispatch;
use crate::exec::runtime::{Machine, Place};

/// Runs from `place` up to an instruction that needs the machine, and returns that place.
///
/// # Safety
///
/// The machine's code is the emitter's. `place` is an instruction of a method, never a word that
/// follows one, and a frame of that method that fits in the stack. The word before each frame holds
/// the index of the instruction that called it.
pub(super) unsafe fn run(machine: &mut Machine<'_>, place: Place) -> Place {
    let code = machine.code.instructions.as_ptr().cast::<Instruction>();
    let stack = machine.stack.words.as_mut_ptr_range();
    let context = &mut Context {
        code: machine.code,
        selectors: machine.selectors,
        heap: &mut machine.heap,
        methods: machine.code.pool.record(machine.code.methods).as_ptr(),
        stack_end: stack.end.addr(),
        #[cfg(threaded_code)]
        can_go_on: false,
    };
    let (objects_end, base) = (context.heap.objects_end() as u64, context.heap.as_mut_ptr());
    // SAFETY: the caller's promise. The loop leaves `pc` in the code and `frame` in the stack.
    unsafe {
        let (pc, frame) = (code.add(place.instruction), stack.start.add(place.frame).cast());
        let (pc, frame) = dispatch(Registers { pc, frame, base, objects_end }, context);
        Place {
            instruction: pc.offset_from_unsigned(code),
            frame: frame.cast::<u64>().offset_from_unsigned(stack.start),
        }
    }
}

/// # Safety
///
/// As for [`step`](super::step::step).
#[cfg(not(threaded_code))]
#[inline(never)]
unsafe fn dispatch(mut registers: Registers, context: &mut Context<'_, '_>) -> super::step::Stop {
    // SAFETY: each step keeps the caller's promise.
    while let Some(next) = unsafe { super::step::step((*registers.pc).op, registers, context) } {
        registers = next;
    }
    (registers.pc, registers.frame)
}
