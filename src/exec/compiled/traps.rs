//! The traps by which compiled code asks the runtime to allocate or to throw.

use super::activation::{Activation, Words};
use super::frames::{Frame, frames, unwind};
use crate::exec::image::Exception;
use crate::exec::image::machine_code::{Action, Source, abi};
use crate::exec::runtime::{Error, Machine};
use crate::rt::cpu::{self, Trapped};
use crate::rt::trap::{self, Trap};

static_assertions::const_assert_eq!(abi::TRAP, cpu::INTERCEPTED_TRAP);

/// Takes a trap at a site, and leaves any other to the firmware.
pub(super) fn intercept(trap: &mut Trap) -> trap::Action {
    let trapped = Trapped::of(trap);
    // SAFETY: compiled code has trapped, so its call is the innermost, and this is a handler.
    let is_site =
        Words::of_code_at(trap.pc()).is_some_and(|words| unsafe { serve(words, trapped) });
    if is_site { trap::Action::RETRY } else { trap::pass_on(trap) }
}

/// # Safety
///
/// The code of this heap's innermost call has trapped, and this is called by the handler.
#[inline(never)]
unsafe fn serve(words: Words, trapped: Trapped) -> bool {
    // SAFETY: the caller's promise. The runtime runs as if the code had called it.
    unsafe {
        let activation: *mut Activation<'_, '_, '_> = words.activation();
        let exit = *(*activation).exit.write(trapped.0.0);
        let Some(frame) =
            frames((*activation).code, exit).next().filter(|it| it.site.action != Action::Call)
        else {
            return false;
        };
        cpu::set_interrupts(trapped.had_interrupts());
        let machine = &mut *(*activation).caller.machine;
        let leave = |error| {
            trapped.abandon();
            unwind(activation, error)
        };
        if let Err(error) = perform(machine, words, &frame) {
            leave(error);
        }
        machine.handles.release_locals();
        if words.is_overdue() {
            leave(Error::TimedOut);
        }
        trapped.resume_at(frame.pc.wrapping_add_signed(frame.site.distance as isize));
    }
    true
}

/// Does what a site asks for.
///
/// # Safety
///
/// The frame has trapped, and is spilled.
#[inline(always)]
unsafe fn perform<P>(
    machine: &mut Machine<'_>,
    words: Words,
    frame: &Frame<P>,
) -> Result<(), Error> {
    let value = |source, is_reference| match source {
        Source::Constant(value) => value,
        Source::Register(0) => 0,
        Source::Register(number) => {
            // SAFETY: the caller's promise.
            let value = unsafe { frame.register(number).read() };
            if is_reference { words.reference(value) } else { value as u32 }
        }
    };
    let slots = |exception, operands: [Source; 2]| {
        operands.map(|it| value(it, exception != Exception::IndexOutOfBounds).into())
    };
    let fail = |machine: &mut Machine<'_>, exception, slots| {
        Err(Error::Thrown(machine.implicit_exception(exception, slots)?))
    };
    let (object, result) = match frame.site.action {
        Action::NewInstance { klass, result } => (machine.allocate_instance(klass)?, result),
        Action::NewArray { klass, length, result } => {
            (machine.new_array(klass, value(length, false).cast_signed())?, result)
        }
        Action::NewException { exception, operands, result } => {
            (machine.expected_exception(exception, slots(exception, operands))?, result)
        }
        Action::CheckStore { array, value: element } => {
            let (array, element) = (value(array, true), value(element, true));
            return match machine.heap.can_store(array, element) {
                true => Ok(()),
                false => fail(machine, Exception::ArrayStore, [element.into(), 0]),
            };
        }
        Action::Throw { exception } => match value(exception, true) {
            0 => return fail(machine, Exception::NullPointer, [0; 2]),
            object => return Err(Error::Thrown(machine.handle(object)?)),
        },
        Action::Fail { exception, operands } => {
            return fail(machine, exception, slots(exception, operands));
        }
        Action::Call => return Err(Error::Corrupt),
    };
    // The place of %g0 has another use.
    if result != 0 {
        // SAFETY: the caller's promise.
        unsafe { frame.register(result).write(words.address(object)) };
    }
    Ok(())
}
