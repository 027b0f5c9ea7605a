//! Calling Java from Rust.

use super::declared::Types;
use super::error::Error;
use super::machine::{Machine, Outcome};
use super::value::{Console, Handle, Value};
use crate::exec::image::Entry;
use crate::frame::FrameSlotKind;

impl<'a> Machine<'a> {
    /// The program's public static methods.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'a>> + Clone + use<'a> {
        self.program.entries()
    }

    /// The first entry with a name such as `App.fib`.
    pub fn entry(&self, name: &str) -> Option<Entry<'a>> {
        self.entries().find(|entry| entry.name().is(name))
    }

    /// Calls an entry. An exception that it does not catch is [`Error::Thrown`]; the machine can be
    /// called again after that. Release the handle of an object or exception that comes back.
    ///
    /// Each argument must be of its parameter's class, or within its range.
    pub fn call(
        &mut self,
        entry: Entry<'_>,
        arguments: &[Value],
        console: &mut Console<'_>,
    ) -> Result<Value, Error> {
        let types = self.types_of(entry)?;
        if !arguments.iter().map(|it| it.kind()).eq(types.parameters().map(|it| it.kind)) {
            return Err(Error::WrongValues);
        }
        for (index, (&value, declared)) in arguments.iter().zip(types.parameters()).enumerate() {
            if !declared.admits(self.to_slot(value)?, &self.heap)? {
                return Err(Error::WrongArgument(index));
            }
        }
        self.invoke(entry.index, arguments, types.result.kind, console)
    }

    /// An entry's types, if it is of this image.
    pub(super) fn types_of(&self, entry: Entry<'_>) -> Result<Types<'a>, Error> {
        let binding = self.binding(entry.index).filter(|_| entry.image == self.image().checksum());
        Ok(binding.ok_or(Error::ForeignEntry)?.0)
    }

    /// Calls a selector that takes only its receiver and returns an object, as `toString` does. It has
    /// a target for each class that it takes.
    pub(super) fn call_selector(
        &mut self,
        selector: u16,
        receiver: Handle,
        console: &mut Console<'_>,
    ) -> Result<Option<Handle>, Error> {
        let method = self.selectors.target(selector, self.klass_of(receiver)?);
        let method = self.program.method(method.ok_or(Error::WrongValues)?)?;
        if !method.signature.parameters().eq([FrameSlotKind::Object]) {
            return Err(Error::Corrupt);
        }
        match self.invoke(method.index, &[receiver.into()], method.signature.result(), console)? {
            Value::Object(answer) => Ok(answer),
            _ => Err(Error::Corrupt),
        }
    }

    pub(super) fn invoke(
        &mut self,
        method: u16,
        arguments: &[Value],
        result: FrameSlotKind,
        console: &mut Console<'_>,
    ) -> Result<Value, Error> {
        if self.stack.top.is_some() {
            return Err(Error::Reentered);
        } else if self.is_broken {
            return Err(Error::Corrupt);
        }
        let outcome = self.backend.run(self, method, arguments, console);
        self.stack.top = None;
        self.handles.release_locals();
        self.streams.flush()?;
        match outcome? {
            Outcome::Returned(slot) => self.value_of(slot, result),
            Outcome::Threw(exception) => Err(Error::Thrown(self.handle(exception)?)),
        }
    }
}
