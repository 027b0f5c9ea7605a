//! Binding entries and native methods at load, so that a call looks nothing up.

use super::declared::Types;
use super::descriptor::outline;
use super::error::{Error, NativeName};
use super::machine::{Bindings, Function, Machine, Native};
use super::pool::{PoolWriter, halves, pair};
use super::services::SERVICES;
use super::substitutions::{ALLOCATORS, SUBSTITUTIONS};
use crate::exec::image::{Method, Program};
use crate::frame::FrameSlotKind;

/// The name and descriptor of each of the machine's own natives. Using it links none of them.
static OWN_NAMES: [(&str, &str); OWN_COUNT] = {
    let (mut names, mut index) = ([("", ""); _], 0);
    while index < OWN_COUNT {
        names[index] = (own_at(index).name, own_at(index).descriptor);
        index += 1;
    }
    names
};
const OWN_COUNT: usize = SUBSTITUTIONS.len() + SERVICES.len();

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
        let binding = &mut pool.record(table).as_chunks_mut().0[usize::from(method.index)];
        *binding = [0, pair(types, 0)];
        if method.is_native
            && let Some(native) = given_for(&method, natives, program)?.or_else(|| own_for(&method))
        {
            set_native(binding, &method, native);
        }
    }
    Ok(table)
}

/// Adds the embedder's natives to bindings that were written without them.
#[cfg(feature = "rt-base")]
pub fn rebind(
    bindings: &mut [[u64; 2]],
    program: &Program<'_>,
    natives: &[Native],
) -> Result<(), Error> {
    natives.iter().try_for_each(require_sound)?;
    for (method, binding) in program.methods().zip(bindings) {
        let method = method?;
        if method.is_native
            && let Some(native) = given_for(&method, natives, program)?
        {
            set_native(binding, &method, native);
        }
    }
    Ok(())
}

fn set_native(binding: &mut [u64; 2], method: &Method<'_>, native: &Native) {
    *binding = [address_of(native.function), pair(halves(binding[1]).0, shortcut(method))];
}

/// The first word of a native's binding.
pub fn address_of(function: Function) -> u64 {
    (function as *const ()).expose_provenance() as u64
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

const fn own_at(index: usize) -> &'static Native {
    match index.checked_sub(SUBSTITUTIONS.len()) {
        None => &SUBSTITUTIONS[index],
        Some(index) => &SERVICES[index],
    }
}

/// The machine's own native for a method.
pub fn own_for(method: &Method<'_>) -> Option<&'static Native> {
    SUBSTITUTIONS.iter().chain(SERVICES).find(|it| is_for(it, method))
}

/// The function of one of the machine's own natives. In a constant, it links only that one.
pub const fn own_function(name: &str, descriptor: &str) -> Option<Function> {
    let mut index = 0;
    while index < OWN_COUNT {
        let own = own_at(index);
        // `==` is not const, and no two natives differ only in case.
        if own.name.eq_ignore_ascii_case(name) && own.descriptor.eq_ignore_ascii_case(descriptor) {
            return Some(own.function);
        }
        index += 1;
    }
    None
}

fn is_for(native: &Native, method: &Method<'_>) -> bool {
    method.name.is(native.name) && method.descriptor.is(native.descriptor)
}

/// The embedder's native for a method.
fn given_for<'n>(
    method: &Method<'_>,
    natives: &'n [Native],
    program: &Program<'_>,
) -> Result<Option<&'n Native>, Error> {
    if let Some(native) = natives.iter().find(|it| is_for(it, method)) {
        return Ok(Some(native));
    }
    // One of the same name was meant for this method, unless it is for an overload.
    let is_for_overload = |native: &Native| {
        OWN_NAMES.contains(&(native.name, native.descriptor))
            || program.methods().flatten().any(|it| it.is_native && is_for(native, &it))
    };
    match natives.iter().find(|it| method.name.is(it.name) && !is_for_overload(it)) {
        Some(&Native { name, descriptor, .. }) => {
            let declared = NativeName::new(method.descriptor.units());
            Err(Error::WrongDescriptor { name, descriptor, declared })
        }
        None => Ok(None),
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
