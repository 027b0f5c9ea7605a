//! Binding entries and native methods at load, so that a call looks nothing up.

use super::declared::Types;
use super::descriptor::outline;
use super::error::{Error, NativeName};
use super::machine::{Bindings, Machine, Native};
use super::pool::{PoolWriter, pair};
use super::services::SERVICES;
use super::substitutions::{ALLOCATORS, SUBSTITUTIONS};
use crate::exec::image::{Method, Program};
use crate::frame::FrameSlotKind;

/// Writes the record of the [`Bindings`]. `klasses` is that of the klasses that code can reach.
pub fn bind(
    pool: &mut PoolWriter<'_>,
    program: &Program<'_>,
    klasses: u32,
    natives: &[Native],
) -> Result<u32, Error> {
    natives.iter().try_for_each(require_sound)?;
    let table = pool.reserve(2 * program.methods().len())?;
    for method in program.methods() {
        let method = method?;
        if !method.is_entry && !method.is_native {
            continue;
        }
        let types = Types::write(pool, program.image(), klasses, &method)?;
        let native = method.is_native.then(|| native_for(&method, natives, program)).transpose()?;
        let (function, shortcut) = native.flatten().map_or((0, 0), |native| {
            ((native.function as *const ()).expose_provenance() as u64, shortcut(&method))
        });
        let at = 2 * usize::from(method.index);
        pool.record(table)[at..at + 2].copy_from_slice(&[function, pair(types, shortcut)]);
    }
    Ok(table)
}

/// As [`Bindings`] describes it.
fn shortcut(method: &Method<'_>) -> u32 {
    let mut parameters = method.signature.parameters();
    let count = parameters.len() as u32;
    let result = match (method.signature.result(), method.descriptor.units().last()) {
        _ if !parameters.all(|it| it == FrameSlotKind::Int) => return 0,
        (FrameSlotKind::Int, Some(letter)) if letter == b'I'.into() => Bindings::RETURNS_INT,
        (FrameSlotKind::Illegal, _) => Bindings::RETURNS_VOID,
        _ => 0,
    };
    Bindings::TAKES_INTS | result | count
}

/// Refuses a malformed descriptor, and a native in place of one whose result Java takes on trust.
fn require_sound(native: &Native) -> Result<(), Error> {
    let Native { name, descriptor, .. } = *native;
    if ALLOCATORS.contains(&name) {
        return Err(Error::Reserved(NativeName::new(name.encode_utf16())));
    }
    outline(descriptor).map(drop).ok_or(Error::MalformedDescriptor { name, descriptor })
}

fn own_natives<'n>() -> impl Iterator<Item = &'n Native> {
    SUBSTITUTIONS.iter().chain(SERVICES)
}

fn is_for(native: &Native, method: &Method<'_>) -> bool {
    method.name.is(native.name) && method.descriptor.is(native.descriptor)
}

/// The embedder's native for a method, or else the machine's own.
fn native_for<'n>(
    method: &Method<'_>,
    natives: &'n [Native],
    program: &Program<'_>,
) -> Result<Option<&'n Native>, Error> {
    if let Some(native) = natives.iter().find(|it| is_for(it, method)) {
        return Ok(Some(native));
    }
    // One of the same name was meant for this method, unless it is for an overload.
    let is_for_overload = |native: &Native| {
        own_natives().any(|own| (own.name, own.descriptor) == (native.name, native.descriptor))
            || program.methods().flatten().any(|it| it.is_native && is_for(native, &it))
    };
    match natives.iter().find(|it| method.name.is(it.name) && !is_for_overload(it)) {
        Some(&Native { name, descriptor, .. }) => {
            let declared = NativeName::new(method.descriptor.units());
            Err(Error::WrongDescriptor { name, descriptor, declared })
        }
        None => Ok(own_natives().find(|it| is_for(it, method))),
    }
}

impl Machine<'_> {
    /// Fails with [`Error::Unbound`] now if any native method of the image has no function, as a
    /// call of that method would later. It finds a native whose name is misspelt.
    pub fn require_natives(&self) -> Result<(), Error> {
        self.program.methods().try_for_each(|method| match method? {
            Method { is_native: true, index, name, .. }
                if self.bindings.function(index).is_none() =>
            {
                Err(Error::Unbound(NativeName::new(name.units())))
            }
            _ => Ok(()),
        })
    }
}
