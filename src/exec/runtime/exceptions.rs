//! The exceptions that the machine itself throws.

use core::fmt::{self, Write};

use super::error::Error;
use super::machine::Machine;
use super::value::Handle;
use crate::exec::image::{Exception, address};
use crate::memory::{Memory, MemoryMut};

type Message = heapless::String<512>;

impl Machine<'_> {
    /// Makes an exception, for a native method to return. A message is cut at 512 bytes.
    pub fn throw(&mut self, exception: Exception, message: Option<fmt::Arguments<'_>>) -> Error {
        let mut text = Message::new();
        let message = message.map(|message| text.write_fmt(message)).map(|_| text.as_str());
        self.new_exception(exception, message).map_or_else(|error| error, Error::Thrown)
    }

    /// The exception that a bytecode raises, with the JVM's message.
    pub(crate) fn implicit_exception(
        &mut self,
        exception: Exception,
        [first, second]: [u64; 2],
    ) -> Result<Handle, Error> {
        let mut text = Message::new();
        let _cut_short = match exception {
            Exception::IndexOutOfBounds => {
                write!(text, "Index {} out of bounds for length {}", first as i32, second as i32)
            }
            Exception::ClassCast => {
                let (found, wanted) =
                    (self.class_name_of(first as u32)?, self.mirrored_name(second as u32)?);
                write!(text, "class {found} cannot be cast to class {wanted}")
            }
            Exception::ArrayStore => write!(text, "{}", self.class_name_of(first as u32)?),
            Exception::Arithmetic => text.write_str("/ by zero"),
            _ => Ok(()),
        };
        self.new_exception(exception, Some(text.as_str()).filter(|text| !text.is_empty()))
    }

    /// As [`Self::implicit_exception`], for code whose handlers count on its class. In a full heap
    /// it is the prototype, with no message and no trace.
    pub(crate) fn expected_exception(
        &mut self,
        exception: Exception,
        arguments: [u64; 2],
    ) -> Result<u32, Error> {
        match self.implicit_exception(exception, arguments) {
            Err(Error::Thrown(_)) => Ok(self.prototypes[exception as usize]),
            made => self.handles.get(made?),
        }
    }

    /// A new array, as Java code asks for one.
    pub(crate) fn new_array(&mut self, klass: u32, length: i32) -> Result<u32, Error> {
        match u64::try_from(length) {
            Ok(length) => self.allocate_array(klass, length),
            Err(_) => Err(self.throw(Exception::NegativeArraySize, Some(format_args!("{length}")))),
        }
    }

    fn new_exception(
        &mut self,
        exception: Exception,
        message: Option<&str>,
    ) -> Result<Handle, Error> {
        if exception == Exception::OutOfMemory {
            return Err(self.out_of_memory());
        }
        let (prototype, fields) =
            (self.prototypes[exception as usize], self.program.classes.throwable);
        // Not a clone: code that has caught the prototype itself may have changed it.
        let klass = self.heap.klass_of(prototype)?;
        let new = self.allocate_instance(klass)?;
        for offset in (8..self.instance_size(klass)?).step_by(8) {
            let word = self.image().load::<u64>(address(prototype) + offset)?;
            self.heap.store(address(new) + offset, word)?;
        }
        self.heap.relocate(new, self.pool.counted(self.heap.reference_map(klass)?).0)?;
        let new = self.handle(new)?;
        let mut fill = || {
            // A Throwable with no cause yet is its own.
            self.heap
                .store_reference(self.address_of(new)? + fields.cause, self.handles.get(new)?)?;
            if let Some(message) = message.map(|text| self.new_string(text)).transpose()? {
                self.heap.store_reference(
                    self.address_of(new)? + fields.message,
                    self.handles.get(message)?,
                )?;
                self.release(message);
            }
            self.fill_in_stack_trace(new)
        };
        fill().map(|()| new).inspect_err(|_| self.release(new))
    }

    pub(super) fn require_throwable(&self, object: Handle) -> Result<(), Error> {
        let (object, throwable) = (self.handles.get(object)?, self.program.classes.throwable.klass);
        self.heap.is_instance(object, throwable)?.then_some(()).ok_or(Error::NotThrowable)
    }
}
