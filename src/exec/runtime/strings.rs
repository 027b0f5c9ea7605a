//! Making strings, and reading them.

use core::fmt::{self, Write};

use super::error::Error;
use super::machine::Machine;
use super::value::Handle;
use crate::exec::image::{ARRAY_DATA, Name, address};
use crate::memory::MemoryMut;
use crate::oops::Coder;

/// Writes UTF-16 as a program's own output: nothing is escaped, and a lone surrogate is `?`.
pub(super) fn write_units(out: &mut dyn Write, units: impl Iterator<Item = u16>) -> fmt::Result {
    char::decode_utf16(units).try_for_each(|decoded| out.write_char(decoded.unwrap_or('?')))
}

impl Machine<'_> {
    /// A new `String`.
    pub fn new_string(&mut self, text: &str) -> Result<Handle, Error> {
        self.string_of(text.encode_utf16()).map_err(|error| self.noted(error))
    }

    pub(super) fn string_of(
        &mut self,
        units: impl Iterator<Item = u16> + Clone,
    ) -> Result<Handle, Error> {
        let (classes, (coder, size)) = (&self.program.classes, Coder::fitting(units.clone()));
        let (class, value) = (classes.string, self.allocate_array(classes.byte_array, size)?);
        coder.store(&mut self.heap, address(value) + ARRAY_DATA as u64, units)?;
        let string = self.holding(value, |machine, value| {
            let string = machine.allocate_instance(class.klass)?;
            machine
                .heap
                .store_reference(address(string) + class.value, machine.handles.get(value)?)?;
            machine.heap.store(address(string) + class.coder, coder as u8)?;
            Ok(string)
        })?;
        self.handle(string)
    }

    /// A new `String[]`, such as `main` takes.
    pub fn new_string_array<'t>(
        &mut self,
        texts: impl Iterator<Item = &'t str> + Clone,
    ) -> Result<Handle, Error> {
        let mirror =
            self.vm().klass(address(self.program.classes.string.klass))?.mirror()?.address();
        let length = texts.clone().count() as u64;
        let array = self.allocate_array(self.array_klass_of(mirror)?, length);
        let array = array.map_err(|error| self.noted(error))?;
        self.holding(array, |machine, array| {
            for (text, index) in texts.zip(0..length) {
                let string = machine.new_string(text)?;
                let at = machine.address_of(array)? + ARRAY_DATA as u64 + 4 * index;
                machine.heap.store_reference(at, machine.handles.get(string)?)?;
                machine.release(string);
            }
            machine.handles.get(array)
        })
        .and_then(|array| self.handle(array))
    }

    /// The text of a `String`.
    pub(super) fn text(&self, string: u32) -> Result<Name<'_>, Error> {
        let class = &self.program.classes.string;
        match self.heap.klass_of(string)? == class.klass {
            true => self.heap.text(class, string),
            false => Err(Error::WrongValues),
        }
    }
}
