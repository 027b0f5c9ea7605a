//! Calling Java from Rust.

use super::declared::Types;
use super::error::{Error, NativeName};
use super::machine::{Backend, Machine, Outcome};
use super::uncaught::remember;
use super::value::{Console, Handle, Value};
use crate::exec::image::{Entry, EntryKey, Exception, address};
use crate::frame::FrameSlotKind;

/// The most calls from Rust that may be under way at once. Each takes some of Rust's stack.
const MAX_NESTING: u32 = 64;

impl<'a> Machine<'a> {
    /// The program's public static methods.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'a>> + Clone + use<'a> {
        self.program.entries()
    }

    /// The entry with a name such as `App.fib`. Add a descriptor, as in `App.fib(I)J`, to pick among
    /// overloads.
    pub fn find_entry(&self, name: &str) -> Result<Entry<'a>, Error> {
        let mut found = self.entries_named(name);
        match (found.next(), found.next()) {
            (Some(entry), None) => Ok(entry),
            (None, _) => Err(Error::NoEntry(NativeName::of(name))),
            _ => Err(Error::Overloaded(NativeName::of(name))),
        }
    }

    /// As [`find_entry`](Self::find_entry), but it takes the first of any overloads.
    pub fn entry(&self, name: &str) -> Option<Entry<'a>> {
        self.entries_named(name).next()
    }

    fn entries_named(&self, text: &str) -> impl Iterator<Item = Entry<'a>> {
        let (name, descriptor) =
            text.find('(').and_then(|at| text.split_at_checked(at)).unwrap_or((text, ""));
        self.entries().filter(move |entry| {
            entry.name().is(name) && (descriptor.is_empty() || entry.descriptor().is(descriptor))
        })
    }

    /// Calls an entry. An exception that it does not catch is [`Error::Thrown`]; the machine can be
    /// called again after that. Release the handle of an object or exception that comes back.
    ///
    /// Each argument must be of its parameter's class, or within its range.
    ///
    /// A native may call it too. Once 64 calls are under way, the next throws `StackOverflowError`.
    #[inline(always)]
    pub fn call(
        &mut self,
        entry: Entry<'_>,
        arguments: &[Value],
        console: &mut Console<'_>,
    ) -> Result<Value, Error> {
        self.backend.call(self, entry.key, arguments, console)
    }

    /// Checks any call, and has the machine's `backend` run it.
    #[inline(always)]
    pub(crate) fn call_by(
        &mut self,
        backend: &(impl Backend + ?Sized),
        entry: EntryKey,
        arguments: &[Value],
        console: &mut Console<'_>,
    ) -> Result<Value, Error> {
        let types = self.types_of(entry)?;
        if arguments.len() != types.parameter_count() {
            return Err(Error::WrongValues);
        }
        for (index, &value) in arguments.iter().enumerate() {
            let declared = types.parameter(index).ok_or(Error::WrongValues)?;
            if !declared.is_kind_of(value) {
                return Err(Error::WrongValues);
            } else if !declared.admits(value, &self.handles, &self.heap)? {
                return Err(Error::WrongArgument(index));
            }
        }
        self.invoke_by(backend, entry.index(), arguments, types.result.kind(), console)
    }

    /// An entry's types, if it is of this image.
    #[inline(always)]
    pub(super) fn types_of(&self, entry: EntryKey) -> Result<Types<'a>, Error> {
        let types =
            self.types(entry.index()).filter(|_| entry.checksum() == self.image().checksum());
        types.ok_or(Error::ForeignEntry)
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
        self.invoke_by(self.backend, method, arguments, result, console)
    }

    #[inline(always)]
    fn invoke_by(
        &mut self,
        backend: &(impl Backend + ?Sized),
        method: u16,
        arguments: &[Value],
        result: FrameSlotKind,
        console: &mut Console<'_>,
    ) -> Result<Value, Error> {
        if self.is_broken {
            return Err(Error::Corrupt);
        } else if self.nesting == MAX_NESTING {
            let overflow = self.throw(Exception::StackOverflow, None);
            return Err(self.noted(overflow));
        }
        let (stack, top, nesting) = (self.stack.words.as_ptr(), self.stack.top, self.nesting);
        let scope = self.handles.begin_scope();
        self.nesting += 1;
        let outcome = backend.run(self, method, arguments, console);
        if self.stack.words.as_ptr() != stack {
            return Err(Error::Reentered);
        }
        (self.stack.top, self.nesting) = (top, nesting);
        self.conclude(scope, outcome, result)
    }

    /// Ends the `scope` of a call's handles, and gives its result.
    #[inline(always)]
    pub(crate) fn conclude(
        &mut self,
        scope: usize,
        outcome: Result<Outcome, Error>,
        result: FrameSlotKind,
    ) -> Result<Value, Error> {
        self.handles.end_scope(scope);
        self.streams.flush()?;
        match outcome? {
            Outcome::Returned(slot) => self.value_of(slot, result),
            Outcome::Threw(exception) => {
                let thrown = Error::Thrown(self.handle(exception)?);
                Err(self.noted(thrown))
            }
        }
    }

    /// How a call ends if the stack has no room for it.
    #[cold]
    pub(crate) fn overflow(&mut self) -> Result<Outcome, Error> {
        match self.throw(Exception::StackOverflow, None) {
            Error::Thrown(handle) => {
                let exception = self.handles.get(handle)?;
                self.release(handle);
                Ok(Outcome::Threw(exception))
            }
            error => Err(error),
        }
    }

    /// The same error. If it is an exception, it now displays its class and message.
    #[cold]
    pub(super) fn noted(&self, error: Error) -> Error {
        if let Error::Thrown(exception) = error {
            // A damaged exception is left with no text.
            let _ = self.note(exception);
        }
        error
    }

    fn note(&self, exception: Handle) -> Result<(), Error> {
        let object = self.handles.get(exception)?;
        let (class, at) = (self.class_name_of(object)?, address(object));
        match self.heap.load_reference(at + self.program.classes.throwable.message)? {
            0 => remember(exception.serial, format_args!("{class}")),
            text => remember(exception.serial, format_args!("{class}: {}", self.text(text)?)),
        }
        Ok(())
    }
}
