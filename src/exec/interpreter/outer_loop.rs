//! The outer loop: it finishes what the inner loop leaves, and unwinds the stack.

use core::ops::ControlFlow;

use super::code::FIRST_FRAME;
use super::inner_loop;
use super::instruction::{Instruction, Op};
use super::step::Context;
use crate::exec::image::Exception;
use crate::exec::runtime::{
    Backend, Caller, Code, Collection, Console, Error, Machine, Outcome, Place, Stack, Value,
    halves,
};

/// The instruction to which the first frame of every call from Rust returns.
const EXIT: usize = 2;

/// The back end of a machine whose code is the emitter's, and of no other.
#[derive(Debug)]
pub(super) struct Interpreter;

impl Backend for Interpreter {
    fn run(
        &self,
        machine: &mut Machine<'_>,
        method: u16,
        arguments: &[Value],
        console: &mut Console<'_>,
    ) -> Result<Outcome, Error> {
        let context = &mut Context::new(machine, console);
        let Some(mut place) = enter(context.caller.machine, context.methods, method, arguments)?
        else {
            return context.caller.machine.overflow();
        };
        let start = place.frame - FIRST_FRAME;
        loop {
            // SAFETY: `enter` made the first frame to fit, and the inner loop every other. Each place
            // that `resume` gives is the instruction after one with its trailing words, or a
            // handler's jump, and only verified slots are written.
            place = unsafe { inner_loop::run(context, place) };
            if place.instruction == EXIT {
                return Ok(Outcome::Returned(context.caller.machine.stack.words[start]));
            }
            match resume(&mut context.caller, place)? {
                ControlFlow::Continue(next) => place = next,
                ControlFlow::Break(exception) => return Ok(Outcome::Threw(exception)),
            }
        }
    }

    fn forward_roots(
        &self,
        code: &Code<'_>,
        stack: &mut Stack<'_>,
        collection: &mut Collection<'_, '_>,
    ) -> Option<()> {
        let mut next = stack.top;
        while let Some(place) = next {
            // An instruction with no safepoint is throwing, and its frame is as good as gone.
            if let site @ Instruction { op: Op::Safepoint, .. } = code.site(place) {
                let bitmap = code.pool.counted(site.wide()).0.iter().copied();
                for (mut bits, slots) in bitmap.zip(stack.words[place.frame..].chunks_mut(64)) {
                    while bits != 0 {
                        let slot = &mut slots[bits.trailing_zeros() as usize];
                        *slot = collection.forward(*slot as u32)?.into();
                        bits &= bits - 1;
                    }
                }
            }
            next = code.below(place, stack.words);
        }
        Some(())
    }

    fn trace(&self, code: &Code<'_>, stack: &Stack<'_>, limit: usize, each: &mut dyn FnMut(u32)) {
        let places = core::iter::successors(stack.top, |&place| code.below(place, stack.words));
        let positions = places.map(|place| code.site(place)).filter_map(|site| match site.op {
            Op::Position => Some(site.wide()),
            Op::Safepoint => Some(code.pool.counted(site.wide()).1),
            _ => None,
        });
        positions.take(limit).for_each(each);
    }
}

/// Makes the first frame, if the stack has room.
#[inline(always)]
fn enter(
    machine: &mut Machine<'_>,
    methods: &[u64],
    method: u16,
    arguments: &[Value],
) -> Result<Option<Place>, Error> {
    let (link, start) = match machine.stack.top {
        None => (0, 0),
        Some(top) => match machine.code.instruction(top.instruction) {
            Instruction { op: Op::Native | Op::CallNative, b, .. } => {
                (top.instruction, top.frame + usize::from(b) / 8)
            }
            _ => return Err(Error::Reentered),
        },
    };
    let (entry, bytes) = halves(methods[usize::from(method)]);
    let frame = start + FIRST_FRAME;
    let end = frame + (bytes as usize / 8).max(arguments.len());
    let Some(words) = machine.stack.words.get_mut(start..end) else {
        return Ok(None);
    };
    (words[0], words[1]) = (link as u64, 0);
    for (index, &value) in arguments.iter().enumerate() {
        words[FIRST_FRAME + index] = machine.handles.to_slot(value)?;
    }
    Ok(Some(Place { instruction: entry as usize, frame }))
}

/// Does what the inner loop stopped for. Returns where to go on, or else an uncaught exception.
#[inline(never)]
fn resume(caller: &mut Caller<'_, '_, '_>, place: Place) -> Result<ControlFlow<u32, Place>, Error> {
    let machine = &mut *caller.machine;
    let finished = caller.failure.take().map_or_else(|| finish(machine, place), Err);
    let next = match finished {
        Ok(words) => {
            ControlFlow::Continue(Place { instruction: place.instruction + words, ..place })
        }
        Err(Error::Thrown(handle)) => {
            let exception = machine.handles.get(handle)?;
            let handler = catch(&machine.code, machine.stack.words, place, exception);
            handler.map_or(ControlFlow::Break(exception), ControlFlow::Continue)
        }
        Err(error) => return Err(error),
    };
    machine.handles.release_locals();
    Ok(next)
}

/// Finds the nearest call with an exception edge, and gives it the exception.
fn catch(code: &Code<'_>, stack: &mut [u64], mut place: Place, exception: u32) -> Option<Place> {
    loop {
        if let Instruction { op: Op::Safepoint, a: after_slot @ 1.., .. } = code.site(place) {
            stack[place.frame + usize::from(after_slot) / 8 - 1] = exception.into();
            return Some(Place { instruction: place.instruction + 3, ..place });
        }
        place = code.caller(place, stack)?;
    }
}

/// Finishes an instruction, and returns how many words of code it takes.
fn finish(machine: &mut Machine<'_>, place: Place) -> Result<usize, Error> {
    machine.stack.top = Some(place);
    let instruction @ Instruction { op, a, b, c } = machine.code.instruction(place.instruction);
    let slot = |offset: u16| machine.stack.words[place.frame + usize::from(offset) / 8];
    let (object, words) = match op {
        Op::NewInstance => (machine.allocate_instance(instruction.wide())?, 2),
        Op::NewArray => {
            let (klass, length) =
                (machine.code.instruction(place.instruction + 2).wide(), slot(b) as i32);
            (machine.new_array(klass, length)?, 3)
        }
        Op::NewException => {
            let (exception, arguments) = (Exception::ALL[usize::from(b)], [slot(c), slot(c + 8)]);
            (machine.expected_exception(exception, arguments)?, 2)
        }
        Op::Throw if slot(a) != 0 => return Err(Error::Thrown(machine.handle(slot(a) as u32)?)),
        _ => {
            let (exception, arguments) = cause(machine, instruction, slot).ok_or(Error::Corrupt)?;
            return Err(Error::Thrown(machine.implicit_exception(exception, arguments)?));
        }
    };
    machine.stack.words[place.frame + usize::from(a) / 8] = object.into();
    Ok(words)
}

/// Why the inner loop could not run an instruction that it usually can.
fn cause(
    machine: &Machine<'_>,
    instruction: Instruction,
    slot: impl Fn(u16) -> u64,
) -> Option<(Exception, [u64; 2])> {
    let Instruction { op, a, b, c } = instruction;
    let is_between = |first: Op, last: Op| (first as u16..=last as u16).contains(&(op as u16));
    let header = || machine.heap.header(slot(b) as u32);
    let exception = match op {
        Op::Throw => Exception::NullPointer,
        Op::IntDiv | Op::LongDiv | Op::Rem => Exception::Arithmetic,
        Op::Call => Exception::StackOverflow,
        _ if op != Op::CallVirtual && !is_between(Op::LoadI8, Op::NullCheck) => return None,
        _ if slot(b) == 0 => Exception::NullPointer,
        Op::CallVirtual => {
            machine.selectors.target(c, header()?.0).map(|_| Exception::StackOverflow)?
        }
        _ if is_between(Op::ElementI8, Op::SetElementChecked) && slot(c) >= header()?.1.into() => {
            return Some((Exception::IndexOutOfBounds, [slot(c), header()?.1.into()]));
        }
        Op::SetElementChecked => return Some((Exception::ArrayStore, [slot(a), 0])),
        _ => return None,
    };
    Some((exception, [0; 2]))
}
