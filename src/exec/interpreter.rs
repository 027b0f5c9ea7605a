//! The inner loop, which goes from each instruction to the next.

use super::instruction::Instruction;
use super::managed::ManagedHeap;
use super::program::Program;
use super::step::{Context, Registers};
#[cfg(threaded_code)]
use super::threaded::dispatch;

/// Where execution stands, in words of the code and of the stack.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    pub instruction: usize,
    pub frame: usize,
}

/// Runs from `place` up to an instruction that needs the machine, and returns that place.
///
/// # Safety
///
/// `program` and `heap` come from one load. `place` is an instruction of a method, never a word that
/// follows one, and a frame of that method that fits in `stack`. The word before each frame holds
/// the index of the instruction that called it.
pub(super) unsafe fn run<'a>(
    program: &Program<'a>,
    heap: &mut ManagedHeap<'a>,
    stack: &mut [u64],
    place: Place,
) -> Place {
    let (code, stack) = (program.code.as_ptr().cast::<Instruction>(), stack.as_mut_ptr_range());
    let methods = program.record(program.methods).as_ptr();
    let context = &mut Context {
        program: *program,
        heap,
        code,
        methods,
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

/// The instruction and the frame at which the loop stopped.
pub(super) type Stop = (*const Instruction, *mut u8);

/// # Safety
///
/// As for [`step`](super::step::step).
#[cfg(not(threaded_code))]
#[inline(never)]
unsafe fn dispatch(mut registers: Registers, context: &mut Context<'_, '_>) -> Stop {
    // SAFETY: each step keeps the caller's promise.
    while let Some(next) = unsafe { super::step::step((*registers.pc).op, registers, context) } {
        registers = next;
    }
    (registers.pc, registers.frame)
}
