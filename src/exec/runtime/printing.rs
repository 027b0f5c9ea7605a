//! Printing results and uncaught exceptions, as Java does.

use core::fmt::Write;

use super::error::Error;
use super::machine::Machine;
use super::strings::write_units;
use super::value::{Console, Handle, Value};
use crate::exec::image::{Entry, address};
use crate::frame::FrameSlotKind;
use crate::oops::{CycleGuard, JavaFloat};

impl Machine<'_> {
    /// Prints an entry's result on a line, as `System.out.println` would. `void` prints nothing.
    pub fn print(
        &mut self,
        entry: Entry<'_>,
        result: Value,
        console: &mut Console<'_>,
    ) -> Result<(), Error> {
        self.types_of(entry.key)?;
        let letter = entry.descriptor().units().last().and_then(|unit| u8::try_from(unit).ok());
        match (result, letter) {
            (Value::Void, _) => return Ok(()),
            (Value::Int(value), Some(b'Z')) => write!(console.out, "{}", value != 0)?,
            (Value::Int(value), Some(b'C')) => {
                write_units(console.out, [value as u16].into_iter())?
            }
            (Value::Int(value), _) => write!(console.out, "{value}")?,
            (Value::Long(value), _) => write!(console.out, "{value}")?,
            (Value::Float(value), _) => write!(console.out, "{}", JavaFloat(value))?,
            (Value::Double(value), _) => write!(console.out, "{}", JavaFloat(value))?,
            (Value::Object(object), _) => {
                match self.program.method(entry.key.index())?.printer.zip(object) {
                    None => self.write_string(object, console.out)?,
                    Some((printer, object)) => {
                        let text = self.call_selector(printer, object, console)?;
                        let written = self.write_string(text, console.out);
                        text.into_iter().for_each(|text| self.release(text));
                        written?;
                    }
                }
            }
        }
        Ok(writeln!(console.out)?)
    }

    /// Writes a `String`, or `null`.
    fn write_string(&self, string: Option<Handle>, out: &mut dyn Write) -> Result<(), Error> {
        let Some(string) = string else { return Ok(out.write_str("null")?) };
        Ok(write_units(out, self.text(self.handles.get(string)?)?.units())?)
    }

    /// Prints an exception's class, message and stack, and those of its causes, as the JVM does.
    pub fn print_uncaught(
        &mut self,
        exception: Handle,
        console: &mut Console<'_>,
    ) -> Result<(), Error> {
        self.require_throwable(exception)?;
        if let Some(reporter) = self.program.reporter()? {
            let report = |machine: &mut Self| {
                machine.invoke(reporter, &[exception.into()], FrameSlotKind::Illegal, console)
            };
            if self.attempt(report)?.is_some() {
                return Ok(());
            }
        }
        console.err.write_str("Exception in thread \"main\" ")?;
        self.print_summary(exception, console)?;
        writeln!(console.err)?;
        self.print_frames(exception, 0, console.err)?;
        self.print_causes(self.handles.get(exception)?, console)
    }

    /// Runs Java code that helps to print an exception. `None` means that it threw another.
    fn attempt<T>(
        &mut self,
        run: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        // The code may fill the heap again.
        let reserved_trace = self.reserved_trace.clone();
        let outcome = run(self);
        self.reserved_trace = reserved_trace;
        match outcome {
            Err(Error::Thrown(another)) => {
                self.release(another);
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    fn print_causes(&mut self, mut effect: u32, console: &mut Console<'_>) -> Result<(), Error> {
        for remaining in (0..self.chain_length(effect)?).rev() {
            let Some(cause) = self.cause_of(effect)? else { break };
            console.err.write_str("Caused by: ")?;
            effect = self.holding(effect, |machine, effect| {
                machine.holding(cause, |machine, cause| {
                    if remaining == 0 {
                        console.err.write_str("[CIRCULAR REFERENCE: ")?;
                        machine.print_summary(cause, console)?;
                        writeln!(console.err, "]")?;
                    } else {
                        machine.print_summary(cause, console)?;
                        writeln!(console.err)?;
                        let shared = machine.shared_frames([cause, effect])?;
                        machine.print_frames(cause, shared, console.err)?;
                    }
                    machine.handles.get(cause)
                })
            })?;
        }
        Ok(())
    }

    /// An exception with no cause yet is its own.
    fn cause_of(&self, exception: u32) -> Result<Option<u32>, Error> {
        let cause =
            self.heap.load_reference(address(exception) + self.program.classes.throwable.cause)?;
        Ok(Some(cause).filter(|&it| it != 0 && it != exception))
    }

    /// Counts an exception and its causes, up to one that repeats.
    fn chain_length(&self, first: u32) -> Result<usize, Error> {
        let (mut guard, mut landmark, mut length) = (CycleGuard::NEW, first, 1);
        while !guard.repeats(address(landmark)) {
            let Some(cause) = self.cause_of(landmark)? else { return Ok(length) };
            (landmark, length) = (cause, length + 1);
        }
        // Two walkers that are one round of the circle apart first meet at its entrance.
        let next = |exception| self.cause_of(exception)?.ok_or(Error::Corrupt);
        let (mut around, mut ahead, mut length) = (next(landmark)?, next(first)?, 1);
        while around != landmark {
            (around, ahead, length) = (next(around)?, next(ahead)?, length + 1);
        }
        let mut behind = first;
        while behind != ahead {
            (behind, ahead, length) = (next(behind)?, next(ahead)?, length + 1);
        }
        Ok(length)
    }

    /// Prints what an exception's `toString` gives, or else its class and message.
    fn print_summary(&mut self, exception: Handle, console: &mut Console<'_>) -> Result<(), Error> {
        if let Some(selector) = self.program.message_selector()? {
            match self.attempt(|machine| machine.call_selector(selector, exception, console)) {
                Ok(Some(text)) => {
                    let written = self.write_string(text, console.err);
                    text.into_iter().for_each(|text| self.release(text));
                    return written;
                }
                Err(error @ (Error::Exit(_) | Error::Output)) => return Err(error),
                Ok(None) | Err(_) => {}
            }
        }
        let at = self.address_of(exception)?;
        write_units(console.err, self.vm().object(at)?.klass().name()?.units())?;
        let message = self.heap.load_reference(at + self.program.classes.throwable.message)?;
        if message != 0 {
            console.err.write_str(": ")?;
            write_units(console.err, self.text(message)?.units())?;
        }
        Ok(())
    }

    /// How many frames at the bottom of two traces are the same.
    fn shared_frames(&self, exceptions: [Handle; 2]) -> Result<usize, Error> {
        let [mut one, mut other] = exceptions.map(|it| self.frames(it));
        let lengths = [self.count_frames(exceptions[0])?, self.count_frames(exceptions[1])?];
        one.skip(self, lengths[0].saturating_sub(lengths[1]))?;
        other.skip(self, lengths[1].saturating_sub(lengths[0]))?;
        let mut shared = 0;
        while let Some((one, other)) = one.next(self)?.zip(other.next(self)?) {
            shared = if one.units().eq(other.units()) { shared + 1 } else { 0 };
        }
        Ok(shared)
    }

    /// Prints a trace, with a count in place of its last `shared` frames.
    fn print_frames(
        &self,
        exception: Handle,
        shared: usize,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let mut frames = self.frames(exception);
        for _ in shared..self.count_frames(exception)? {
            out.write_str("\tat ")?;
            write_units(out, frames.next(self)?.ok_or(Error::Corrupt)?.units())?;
            writeln!(out)?;
        }
        if shared > 0 {
            writeln!(out, "\t... {shared} more")?;
        }
        Ok(())
    }
}
