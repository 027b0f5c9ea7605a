//! The inner loop, which goes from each instruction to the next.

use super::step::{Context, Registers};
#[cfg(threaded_code)]
use super::threaded::dispatch;
use crate::exec::runtime::Place;

/// Runs from `place` up to an instruction that needs the machine, and returns that place.
///
/// # Safety
///
/// The machine's code is the emitter's. `place` is an instruction of a method, never a word that
/// follows one, and a frame of that method that fits in the stack. The word before each frame holds
/// the index of the instruction that called it.
#[inline(always)]
pub(super) unsafe fn run(context: &mut Context<'_, '_, '_>, place: Place) -> Place {
    let machine = &mut *context.caller.machine;
    let (code, stack) = (context.code, machine.stack.words.as_mut_ptr());
    let (objects_end, base) = (machine.heap.objects_end(), machine.heap.as_mut_ptr());
    // SAFETY: the caller's promise.
    let (pc, frame) = unsafe {
        let (pc, frame) = (code.add(place.instruction), stack.add(place.frame).cast());
        dispatch(Registers { pc, frame, base, objects_end }, context)
    };
    context.place(pc, frame)
}

/// # Safety
///
/// As for [`step`](super::step::step).
#[cfg(not(threaded_code))]
#[inline(never)]
unsafe fn dispatch(
    mut registers: Registers,
    context: &mut Context<'_, '_, '_>,
) -> super::step::Stop {
    // SAFETY: each step keeps the caller's promise.
    while let Some(next) = unsafe { super::step::step((*registers.pc).op, registers, context) } {
        registers = next;
    }
    (registers.pc, registers.frame)
}
