//! Printing results and uncaught exceptions, as Java does.

use core::fmt::Write;

use super::error::Error;
use super::exceptions::MAX_TRACE;
use super::machine::Machine;
use super::strings::write_units;
use super::value::{Console, Handle, Value};
use crate::exec::image::{Entry, Exception, address, compress};
use crate::memory::Memory;
use crate::oops::{BasicType, JavaFloat};

/// The most causes that are printed.
const MAX_CAUSES: usize = 32;

impl Machine<'_> {
    /// Prints an entry's result on a line, as `System.out.println` would. `void` prints nothing.
    pub fn print(
        &mut self,
        entry: Entry<'_>,
        result: Value,
        console: &mut Console<'_>,
    ) -> Result<(), Error> {
        self.types_of(entry)?;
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
                match self.program.method(entry.index)?.printer.zip(object) {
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
        let (mut next, mut heading) =
            (self.handles.get(exception)?, "Exception in thread \"main\" ");
        for _ in 0..self.chain_length(next)? {
            let cause = self.holding(next, |machine, this| {
                machine.print_one(heading, this, console)?;
                let at = machine.address_of(this)?;
                Ok(machine.heap.load::<u32>(at + machine.program.classes.throwable.cause)?)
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
            exception =
                self.heap.load(address(exception) + self.program.classes.throwable.cause)?;
        }
        Ok(chain.len())
    }

    fn print_one(
        &mut self,
        heading: &str,
        exception: Handle,
        console: &mut Console<'_>,
    ) -> Result<(), Error> {
        // Making the text may fill the heap again.
        let (selector, reserved_trace) =
            (self.program.message_selector()?, self.reserved_trace.clone());
        let text = match selector.map(|it| self.call_selector(it, exception, console)) {
            Some(Ok(text)) => text,
            Some(Err(Error::Thrown(another))) => {
                self.release(another);
                None
            }
            _ => None,
        };
        self.reserved_trace = reserved_trace;
        let mut write = || {
            console.err.write_str(heading)?;
            if let Some(text) = text {
                return Ok(write!(console.err, "{}", self.text(self.handles.get(text)?)?)?);
            }
            let at = self.address_of(exception)?;
            write!(console.err, "{}", self.vm().object(at)?.klass().name()?)?;
            match self.heap.load(at + self.program.classes.throwable.message)? {
                0 => Ok(()),
                message => Ok(write!(console.err, ": {}", self.text(message)?)?),
            }
        };
        let written: Result<(), Error> = write();
        text.into_iter().for_each(|text| self.release(text));
        written.and_then(|()| self.print_trace(exception, console.err))
    }

    fn print_trace(&self, exception: Handle, out: &mut dyn Write) -> Result<(), Error> {
        let (heap, at) = (self.heap.bytes(), self.address_of(exception)?);
        let trace = heap.reference(at + self.program.classes.throwable.backtrace)?.non_null();
        let kept = trace.and_then(|it| heap.elements(it, BasicType::Int).ok()).unwrap_or_default();
        let kept = kept.iter().take(MAX_TRACE).map(|&bytes| u32::from_be_bytes(bytes));
        let is_reserved = compress(at) == self.prototypes[Exception::OutOfMemory as usize];
        let reserved = self.reserved_trace.iter().copied().filter(|_| is_reserved);
        let mut is_top = true;
        writeln!(out)?;
        for position in kept.chain(reserved).flat_map(|it| self.program.positions(address(it))) {
            let position = position?;
            is_top &= position.is_hidden;
            if !is_top {
                writeln!(out, "\tat {}", position.frame)?;
            }
        }
        Ok(())
    }
}
