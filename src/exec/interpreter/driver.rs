//! The outer loop: it finishes what the interpreter leaves, and unwinds the stack.

use super::declared::Declared;
use super::description::{Name, kind_of};
use super::error::NativeName;
use super::instruction::{Instruction, Op};
use super::interpreter::{self, Place};
use super::load::FIRST_FRAME;
use super::managed::address;
use super::program::{MAX_NATIVE_PARAMETERS, Program};
use super::substitutions::SUBSTITUTIONS;
use super::{Call, Console, Error, Exception, Machine};
use crate::memory::Address;

impl Place {
    /// The call that made this frame, unless it is the first.
    pub(super) fn caller(self, program: &Program<'_>, stack: &[u64]) -> Option<Self> {
        (self.frame > FIRST_FRAME).then(|| {
            let instruction = stack[self.frame - 1] as usize;
            Self {
                instruction,
                frame: self.frame - usize::from(program.instruction(instruction).b) / 8,
            }
        })
    }

    /// The `Position` or `Safepoint` after its instruction.
    pub(super) fn site(self, program: &Program<'_>) -> Instruction {
        program.instruction(self.instruction + 1)
    }

    const fn after(self, words: usize) -> Self {
        Self { instruction: self.instruction + words, ..self }
    }
}

impl Machine<'_> {
    /// Runs until the first frame returns, or else gives the exception that leaves it.
    pub(super) fn run(
        &mut self,
        mut place: Place,
        console: &mut Console<'_>,
    ) -> Result<Option<u32>, Error> {
        loop {
            // SAFETY: `invoke` made the first frame to fit, and the interpreter every other. Each
            // place below is the instruction after one with its trailing words, or a handler's jump,
            // and slots are only written at offsets that the loader has verified.
            place = unsafe { interpreter::run(&self.program, &mut self.heap, self.stack, place) };
            let instruction = self.program.instruction(place.instruction);
            if instruction.op == Op::Exit {
                return Ok(None);
            }
            self.place = Some(place);
            let outcome = self.finish(place, instruction, console);
            let exception = match outcome {
                Ok(words) => {
                    self.handles.release_locals();
                    place = place.after(words);
                    continue;
                }
                Err(Error::Thrown(handle)) => self.handles.get(handle)?,
                Err(error) => return Err(error),
            };
            self.handles.release_locals();
            match self.catch(place, exception) {
                Some(handler) => place = handler,
                None => return Ok(Some(exception)),
            }
        }
    }

    /// Finds the nearest call with an exception edge, and gives it the exception.
    fn catch(&mut self, mut place: Place, exception: u32) -> Option<Place> {
        loop {
            if let Instruction { op: Op::Safepoint, a: after_slot @ 1.., .. } =
                place.site(&self.program)
            {
                self.stack[place.frame + usize::from(after_slot) / 8 - 1] = exception.into();
                return Some(place.after(3));
            }
            place = place.caller(&self.program, self.stack)?;
        }
    }

    /// Does what an instruction stopped for, and returns how many words of code it takes.
    fn finish(
        &mut self,
        place: Place,
        instruction: Instruction,
        console: &mut Console<'_>,
    ) -> Result<usize, Error> {
        let Instruction { op, a, b, c } = instruction;
        let slot = |offset: u16| self.stack[place.frame + usize::from(offset) / 8];
        let (object, words) = match op {
            Op::Native => return self.call_native(place, instruction, console).map(|()| 1),
            Op::NewInstance => (self.allocate_instance(instruction.wide())?, 2),
            Op::NewArray => {
                let (klass, length) =
                    (self.program.instruction(place.instruction + 2).wide(), slot(b) as i32);
                (self.allocate_array(klass, length)?, 3)
            }
            Op::NewException => {
                let (exception, arguments) =
                    (Exception::ALL[usize::from(b)], [slot(c), slot(c + 8)]);
                (self.expected_exception(exception, arguments)?, 2)
            }
            Op::Throw if slot(a) != 0 => return Err(Error::Thrown(self.handle(slot(a) as u32)?)),
            _ => {
                let (exception, arguments) = self.cause(instruction, slot).ok_or(Error::Corrupt)?;
                return Err(Error::Thrown(self.implicit_exception(exception, arguments)?));
            }
        };
        self.stack[place.frame + usize::from(a) / 8] = object.into();
        Ok(words)
    }

    /// Why the interpreter could not run an instruction that it usually can.
    fn cause(
        &self,
        instruction: Instruction,
        slot: impl Fn(u16) -> u64,
    ) -> Option<(Exception, [u64; 2])> {
        let Instruction { op, a, b, c } = instruction;
        let is_between = |first: Op, last: Op| (first as u16..=last as u16).contains(&(op as u16));
        let header = || self.heap.header(slot(b) as u32);
        let exception = match op {
            Op::Throw => Exception::NullPointer,
            Op::IntDiv | Op::LongDiv | Op::Rem => Exception::Arithmetic,
            Op::Call => Exception::StackOverflow,
            _ if op != Op::CallVirtual && !is_between(Op::LoadI8, Op::NullCheck) => return None,
            _ if slot(b) == 0 => Exception::NullPointer,
            Op::CallVirtual => {
                self.program.target(c.into(), header()?.0).map(|_| Exception::StackOverflow)?
            }
            _ if is_between(Op::ElementI8, Op::SetElementChecked)
                && slot(c) >= header()?.1.into() =>
            {
                return Some((Exception::IndexOutOfBounds, [slot(c), header()?.1.into()]));
            }
            Op::SetElementChecked => return Some((Exception::ArrayStore, [slot(a), 0])),
            _ => return None,
        };
        Some((exception, [0; 2]))
    }

    fn call_native(
        &mut self,
        place: Place,
        instruction: Instruction,
        console: &mut Console<'_>,
    ) -> Result<(), Error> {
        let &[description, mut kinds, declared, ..] = self.program.record(instruction.wide())
        else {
            return Err(Error::Corrupt);
        };
        let index = usize::from(instruction.a).wrapping_sub(1);
        let Some(native) = self.natives.iter().chain(SUBSTITUTIONS).nth(index) else {
            let name = Name::of(&self.image.vm().object(Address::new(description))?, "name")?;
            return Err(Error::Unbound(NativeName::new(name.units())));
        };
        let (result, mut arguments) = (kinds & 7, heapless::Vec::<_, MAX_NATIVE_PARAMETERS>::new());
        while kinds >> 3 != 0 {
            kinds >>= 3;
            let kind = kind_of(kinds as u8 & 7, address(0))?;
            let value = self.value_of(self.stack[place.frame + arguments.len()], kind)?;
            arguments.push(value).map_err(|_| Error::Corrupt)?;
        }
        let stack = self.stack.as_ptr();
        let value = (native.function)(&mut Call { machine: self, console, arguments: &arguments });
        // The function could have swapped in another machine, where `place` would mean nothing.
        if self.stack.as_ptr() != stack || self.place.is_none() {
            return Err(Error::Reentered);
        }
        if let Err(Error::Thrown(exception)) = value {
            self.require_throwable(exception)?;
        }
        let value = value?;
        if value.kind() as u64 != result {
            return Err(Error::WrongValues);
        } else if !self.fits(value, Declared::from_word(declared))? {
            return Err(Error::WrongResult(NativeName::new(native.name.encode_utf16())));
        }
        self.stack[place.frame] = self.to_slot(value)?;
        Ok(())
    }
}
