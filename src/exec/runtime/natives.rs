//! Calling Rust from Java.

use super::error::{Error, NativeName};
use super::machine::{Call, Machine, Native};
use super::services::SERVICES;
use super::substitutions::{ALLOCATORS, SUBSTITUTIONS};
use super::value::Console;
use crate::exec::image::{MAX_NATIVE_PARAMETERS, Method};

/// Refuses a native that would replace one whose result Java code takes on trust.
pub fn require_replaceable(natives: &[Native]) -> Result<(), Error> {
    match natives.iter().find(|it| ALLOCATORS.contains(&it.name)) {
        Some(native) => Err(Error::Reserved(NativeName::new(native.name.encode_utf16()))),
        None => Ok(()),
    }
}

/// The caller's natives, and then the machine's own.
fn all(natives: &[Native]) -> impl Iterator<Item = &Native> {
    natives.iter().chain(SUBSTITUTIONS).chain(SERVICES)
}

/// The number, from 1, of the function that is bound to a method, or 0 for none.
pub fn function_of(natives: &[Native], method: &Method<'_>) -> u32 {
    let is_its = |it: &Native| method.name.is(it.name) && method.descriptor.is(it.descriptor);
    all(natives).position(is_its).and_then(|index| u32::try_from(index + 1).ok()).unwrap_or(0)
}

impl Machine<'_> {
    /// Runs a native method whose arguments are the stack's words from `first` on, and returns its
    /// result as a slot.
    pub(crate) fn call_native(
        &mut self,
        method: u16,
        first: usize,
        console: &mut Console<'_>,
    ) -> Result<u64, Error> {
        let (types, function) = self.binding(method).ok_or(Error::Corrupt)?;
        let native = function.checked_sub(1).and_then(|it| all(self.natives).nth(it as usize));
        let Some(native) = native else {
            return Err(Error::Unbound(NativeName::new(self.program.method(method)?.name.units())));
        };
        let mut arguments = heapless::Vec::<_, MAX_NATIVE_PARAMETERS>::new();
        for declared in types.parameters() {
            let value = self.value_of(self.stack.words[first + arguments.len()], declared.kind)?;
            arguments.push(value).map_err(|_| Error::Corrupt)?;
        }
        let stack = self.stack.words.as_ptr();
        let value = (native.function)(&mut Call { machine: self, console, arguments: &arguments });
        // The function could have swapped in another machine, with another stack.
        if self.stack.words.as_ptr() != stack || self.stack.top.is_none() {
            return Err(Error::Reentered);
        }
        if let Err(Error::Thrown(exception)) = value {
            self.require_throwable(exception)?;
        }
        let value = value?;
        if value.kind() != types.result.kind {
            return Err(Error::WrongValues);
        }
        let slot = self.to_slot(value)?;
        match types.result.admits(slot, &self.heap)? {
            true => Ok(slot),
            false => Err(Error::WrongResult(NativeName::new(native.name.encode_utf16()))),
        }
    }
}
