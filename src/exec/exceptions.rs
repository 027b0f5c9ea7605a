//! The exceptions that the machine itself throws, and stack traces.

use core::fmt::{self, Write};

use super::description::{Name, item};
use super::instruction::Op;
use super::interpreter::Place;
use super::managed::{ARRAY_DATA, address, compress};
use super::program::Program;
use super::{Console, Error, Handle, Image, Machine};
use crate::memory::{Memory, MemoryMut};
use crate::oops::{BasicType, CycleGuard, Mirrored, Value};

/// The most calls in a trace, as in HotSpot.
const MAX_TRACE: usize = 1024;
/// The most in that of `OutOfMemoryError`, which cannot be kept in the heap.
const RESERVED_TRACE: usize = 32;
/// The most causes that are printed.
const MAX_CAUSES: usize = 32;

type Message = heapless::String<512>;

/// An exception that every image has. Each is the `java.lang` class of about that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Exception {
    NullPointer,
    IndexOutOfBounds,
    ClassCast,
    ArrayStore,
    Arithmetic,
    NegativeArraySize,
    CloneNotSupported,
    OutOfMemory,
    StackOverflow,
}

impl Exception {
    /// Every one, in the order of an image's prototypes.
    pub const ALL: [Self; 9] = {
        use Exception::*;
        [
            NullPointer,
            IndexOutOfBounds,
            ClassCast,
            ArrayStore,
            Arithmetic,
            NegativeArraySize,
            CloneNotSupported,
            OutOfMemory,
            StackOverflow,
        ]
    };
}

#[derive(Debug)]
pub(super) struct Exceptions {
    prototypes: [u32; Exception::ALL.len()],
    reserved_trace: heapless::Vec<u32, RESERVED_TRACE>,
}

impl Exceptions {
    pub fn find(image: &Image<'_>) -> Result<Self, Error> {
        let (vm, contents) = (image.vm(), image.contents());
        let list = vm.object(contents.program)?.follow_array("exceptions", BasicType::Object)?;
        let mut prototypes = [0; Exception::ALL.len()];
        for (prototype, index) in prototypes.iter_mut().zip(0..) {
            let at =
                Some(item(&list, index)?.address()).filter(|&at| contents.objects.contains(at));
            *prototype = compress(
                at.ok_or(Error::Invalid(contents.program, "prototypes are the program's objects"))?,
            );
        }
        Ok(Self { prototypes, reserved_trace: heapless::Vec::new() })
    }
}

/// The `Position` of each frame, from the top.
fn positions(
    top: Option<Place>,
    program: &Program<'_>,
    stack: &[u64],
) -> impl Iterator<Item = u32> {
    let places = core::iter::successors(top, |place| place.caller(program, stack));
    places.map(|place| place.site(program)).filter_map(|site| match site.op {
        Op::Position => Some(site.wide()),
        Op::Safepoint => Some(program.counted(site.wide()).1),
        _ => None,
    })
}

impl Machine<'_> {
    /// Makes an exception, for a native method to return. A message is cut at 512 bytes.
    pub fn throw(&mut self, exception: Exception, message: Option<fmt::Arguments<'_>>) -> Error {
        let mut text = Message::new();
        let message = message.map(|message| text.write_fmt(message)).map(|_| text.as_str());
        self.new_exception(exception, message).map_or_else(|error| error, Error::Thrown)
    }

    /// The exception that a bytecode raises, with the JVM's message.
    pub(super) fn implicit_exception(
        &mut self,
        exception: Exception,
        [first, second]: [u64; 2],
    ) -> Result<Handle, Error> {
        let (vm, mut text) = (self.vm(), Message::new());
        let object = |slot: u64| vm.object(address(slot as u32));
        let _cut_short = match exception {
            Exception::IndexOutOfBounds => {
                write!(text, "Index {} out of bounds for length {}", first as i32, second as i32)
            }
            Exception::ClassCast => {
                let Some(Mirrored::Klass(wanted)) = object(second)?.mirrored()? else {
                    return Err(Error::Corrupt);
                };
                write!(
                    text,
                    "class {} cannot be cast to class {}",
                    object(first)?.klass().name()?,
                    wanted.name()?
                )
            }
            Exception::ArrayStore => write!(text, "{}", object(first)?.klass().name()?),
            Exception::Arithmetic => text.write_str("/ by zero"),
            _ => Ok(()),
        };
        self.new_exception(exception, Some(text.as_str()).filter(|text| !text.is_empty()))
    }

    /// As [`Self::implicit_exception`], for code whose handlers count on its class. In a full heap
    /// it is the prototype, with no message and no trace.
    pub(super) fn expected_exception(
        &mut self,
        exception: Exception,
        arguments: [u64; 2],
    ) -> Result<u32, Error> {
        match self.implicit_exception(exception, arguments) {
            Err(Error::Thrown(_)) => Ok(self.exceptions.prototypes[exception as usize]),
            made => self.handles.get(made?),
        }
    }

    fn new_exception(
        &mut self,
        exception: Exception,
        message: Option<&str>,
    ) -> Result<Handle, Error> {
        let (prototype, known) = (self.exceptions.prototypes[exception as usize], self.known);
        if exception == Exception::OutOfMemory {
            self.exceptions.reserved_trace =
                positions(self.place, &self.program, self.stack).take(RESERVED_TRACE).collect();
            return self.handle(prototype);
        }
        // Not a clone: code that has caught the prototype itself may have changed it.
        let (klass, _) = self.heap.header(prototype).ok_or(Error::Corrupt)?;
        let new = self.allocate_instance(klass)?;
        for offset in (8..self.image.vm().object(address(prototype))?.size()?).step_by(8) {
            let word = self.image.load::<u64>(address(prototype) + offset)?;
            self.heap.store(address(new) + offset, word)?;
        }
        let new = self.handle(new)?;
        let mut fill = || {
            // A Throwable with no cause yet is its own.
            self.heap.store(self.address_of(new)? + known.cause, self.handles.get(new)?)?;
            if let Some(message) = message.map(|text| self.new_string(text)).transpose()? {
                self.heap
                    .store(self.address_of(new)? + known.message, self.handles.get(message)?)?;
                self.release(message);
            }
            self.fill_in_stack_trace(new)
        };
        fill().map(|()| new).inspect_err(|_| self.release(new))
    }

    pub(super) fn fill_in_stack_trace(&mut self, exception: Handle) -> Result<(), Error> {
        let (known, length) =
            (self.known, positions(self.place, &self.program, self.stack).take(MAX_TRACE).count());
        let trace = self.allocate_array(known.ints, length as i32)?;
        for (position, index) in
            positions(self.place, &self.program, self.stack).zip(0..length as u64)
        {
            self.heap.store(address(trace) + ARRAY_DATA as u64 + 4 * index, position)?;
        }
        Ok(self.heap.store(self.address_of(exception)? + known.backtrace, trace)?)
    }

    /// Prints an exception's class, message and stack, and those of its causes, as the JVM does.
    pub fn print_uncaught(
        &mut self,
        exception: Handle,
        console: &mut Console<'_>,
    ) -> Result<(), Error> {
        self.require_throwable(exception)?;
        let (mut next, mut heading) =
            (self.handles.get(exception)?, "Exception in thread \"main\" ");
        for _ in 0..self.chain_length(next)? {
            let cause = self.holding(next, |machine, this| {
                machine.print_one(heading, this, console)?;
                let at = machine.address_of(this)?;
                Ok(machine.heap.load::<u32>(at + machine.known.cause)?)
            })?;
            if cause == 0 {
                break;
            }
            (next, heading) = (cause, "Caused by: ");
        }
        Ok(())
    }

    /// Counts an exception and its causes, up to one that repeats. One with no cause is its own.
    fn chain_length(&self, mut exception: u32) -> Result<usize, Error> {
        let mut chain = heapless::Vec::<u32, MAX_CAUSES>::new();
        while exception != 0 && !chain.contains(&exception) && chain.push(exception).is_ok() {
            exception = self.heap.load(address(exception) + self.known.cause)?;
        }
        Ok(chain.len())
    }

    fn print_one(
        &mut self,
        heading: &str,
        exception: Handle,
        console: &mut Console<'_>,
    ) -> Result<(), Error> {
        let (vm, known) = (self.image.vm(), self.known);
        let selector =
            vm.object(self.image.contents().program)?.reference("message")?.map(|it| it.address());
        // Making the text may fill the heap again.
        let reserved_trace = self.exceptions.reserved_trace.clone();
        let text = match selector.map(|selector| self.ask(selector, exception, console)) {
            Some(Ok(text)) => text,
            Some(Err(Error::Thrown(another))) => {
                self.release(another);
                None
            }
            _ => None,
        };
        self.exceptions.reserved_trace = reserved_trace;
        let mut write = || {
            console.err.write_str(heading)?;
            let (heap, at) = (self.vm(), self.address_of(text.unwrap_or(exception))?);
            if text.is_some() {
                return Ok(write!(console.err, "{}", heap.object(at)?.expect_string()?)?);
            }
            write!(console.err, "{}", heap.object(at)?.klass().name()?)?;
            if let Some(message) = heap.object_or_null(heap.reference(at + known.message)?)? {
                write!(console.err, ": {}", message.expect_string()?)?;
            }
            Ok(())
        };
        let written: Result<(), Error> = write();
        text.into_iter().for_each(|text| self.release(text));
        written.and_then(|()| self.print_trace(exception, console.err))
    }

    fn print_trace(&self, exception: Handle, out: &mut dyn Write) -> Result<(), Error> {
        let (heap, image, at) = (self.vm(), self.image.vm(), self.address_of(exception)?);
        let trace = heap.object_or_null(heap.reference(at + self.known.backtrace)?)?;
        let trace = trace.map(|it| it.as_array()).transpose()?.flatten();
        let kept = trace.iter().flat_map(|trace| {
            (0..trace.len()).take(MAX_TRACE).map(|index| match trace.get(index) {
                Ok(Value::Int(position)) => position.cast_unsigned(),
                _ => 0,
            })
        });
        let is_reserved =
            compress(at) == self.exceptions.prototypes[Exception::OutOfMemory as usize];
        let reserved = self.exceptions.reserved_trace.iter().copied().filter(|_| is_reserved);
        let mut is_top = true;
        writeln!(out)?;
        for position in kept.chain(reserved) {
            let (mut next, mut guard) = (image.object_or_null(address(position))?, CycleGuard::NEW);
            while let Some(position) = next.filter(|it| !guard.repeats(it.address())) {
                is_top &= position.get("isHidden")? == Value::Boolean(true);
                if !is_top {
                    writeln!(out, "\tat {}", Name::of(&position, "frame")?)?;
                }
                next = position.reference("caller")?;
            }
        }
        Ok(())
    }
}
