//! Making strings, and printing values as Java does.

use core::fmt::{self, Write};

use super::description::{Signature, item, list};
use super::managed::{ARRAY_DATA, address};
use super::{Console, Entry, Error, Handle, Machine, Value};
use crate::frame::FrameSlotKind;
use crate::memory::{Address, MemoryMut};
use crate::oops::{self, JavaFloat};

/// Writes UTF-16 as a program's own output: nothing is escaped, and a lone surrogate is `?`.
pub(super) fn write_units(out: &mut dyn Write, units: impl Iterator<Item = u16>) -> fmt::Result {
    char::decode_utf16(units).try_for_each(|decoded| out.write_char(decoded.unwrap_or('?')))
}

impl Machine<'_> {
    /// A new `String`.
    pub fn new_string(&mut self, text: &str) -> Result<Handle, Error> {
        self.string_of(text.encode_utf16())
    }

    pub(super) fn string_of(
        &mut self,
        units: impl Iterator<Item = u16> + Clone,
    ) -> Result<Handle, Error> {
        let (known, coder) = (self.known, u8::from(units.clone().any(|unit| unit > 0xff)));
        let length = i32::try_from((units.clone().count() as u64) << coder).unwrap_or(i32::MAX);
        let value = self.allocate_array(known.bytes, length)?;
        for (unit, index) in units.zip(0..) {
            match address(value) + ARRAY_DATA as u64 + (index << coder) {
                at if coder == 0 => self.heap.store(at, unit as u8),
                at => self.heap.store(at, unit),
            }?;
        }
        self.holding(value, |machine, value| {
            let string = machine.allocate_instance(known.string)?;
            machine
                .heap
                .store(address(string) + known.string_value, machine.handles.get(value)?)?;
            machine.heap.store(address(string) + known.string_coder, coder)?;
            Ok(string)
        })
        .and_then(|string| self.handle(string))
    }

    /// A new `String[]`, such as `main` takes.
    pub fn new_string_array<'t>(
        &mut self,
        texts: impl Iterator<Item = &'t str> + Clone,
    ) -> Result<Handle, Error> {
        let mirror = self.vm().klass(address(self.known.string))?.mirror()?.address();
        let length = i32::try_from(texts.clone().count()).unwrap_or(i32::MAX);
        let array = self.allocate_array(self.array_klass_of(mirror)?, length)?;
        self.holding(array, |machine, array| {
            for (text, index) in texts.zip(0..length as u64) {
                let string = machine.new_string(text)?;
                let at = machine.address_of(array)? + ARRAY_DATA as u64 + 4 * index;
                machine.heap.store(at, machine.handles.get(string)?)?;
                machine.release(string);
            }
            machine.handles.get(array)
        })
        .and_then(|array| self.handle(array))
    }

    /// Keeps an object alive while `work` allocates.
    pub(super) fn holding<T>(
        &mut self,
        object: u32,
        work: impl FnOnce(&mut Self, Handle) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let handle = self.handle(object)?;
        let result = work(self, handle);
        self.release(handle);
        result
    }

    /// Writes a `String`, or `null`.
    pub(super) fn write_string(
        &self,
        string: Option<Handle>,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let Some(string) = string else { return Ok(out.write_str("null")?) };
        self.inspect(string, |it| {
            Ok(write_units(out, it.as_string()?.ok_or(Error::WrongValues)?.units())?)
        })?
    }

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
                let vm = self.image.vm();
                let method = item(&list(&vm, "methods")?, entry.index.into())?;
                let printer = method.reference("printer")?.map(|it| it.address());
                let Some((printer, object)) = printer.zip(object) else {
                    return self
                        .write_string(object, console.out)
                        .and_then(|()| Ok(writeln!(console.out)?));
                };
                let text = self.ask(printer, object, console)?;
                let written = self.write_string(text, console.out);
                text.into_iter().for_each(|text| self.release(text));
                written?;
            }
        }
        Ok(writeln!(console.out)?)
    }

    /// Calls a selector that takes only its receiver, and returns an object. It has a target for
    /// each class that it takes.
    pub(super) fn ask(
        &mut self,
        selector: Address,
        receiver: Handle,
        console: &mut Console<'_>,
    ) -> Result<Option<Handle>, Error> {
        let (klass, _) = self.heap.header(self.handles.get(receiver)?).ok_or(Error::Corrupt)?;
        let vm = self.image.vm();
        let index = super::description::index_in(&list(&vm, "selectors")?, &vm.object(selector)?)?;
        let method = self.program.target(index.into(), klass).ok_or(Error::WrongValues)?;
        let Signature { parameters, result } =
            Signature::of(&item(&list(&vm, "methods")?, method as u32)?)?;
        match (parameters == [FrameSlotKind::Object as u8])
            .then(|| self.invoke(method, &[receiver.into()], result, console))
        {
            Some(Ok(Value::Object(answer))) => Ok(answer),
            Some(Err(error)) => Err(error),
            _ => Err(oops::Error::Damaged(selector).into()),
        }
    }
}
