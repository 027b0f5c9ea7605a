//! The types that a descriptor declares. Each value from Rust is checked against one.
//!
//! Graphs take a declared type on trust: they test no class that a descriptor has promised.

use super::description::Name;
use super::managed::compress;
use super::program::{halves, pair};
use super::{Error, Handle, Image, Machine, Value};
use crate::oops::Vm;

/// A parameter's or a result's type.
#[derive(Clone, Copy, Debug)]
pub(super) struct Declared {
    /// The descriptor's first letter.
    letter: u8,
    /// For a reference, the compressed klass. If the image lacks it, it is 0 and only null fits.
    klass: u32,
}

impl Declared {
    /// The type with this descriptor, such as `I` or `[Ljava/lang/String;`.
    pub fn find(vm: &Vm<'_, Image<'_>>, descriptor: Name<'_>) -> Result<Self, Error> {
        let letter = descriptor.units().next().and_then(|unit| unit.try_into().ok()).unwrap_or(0);
        let length = descriptor.units().count();
        let klass = match letter {
            b'L' => klass_named(vm, descriptor.units().take(length - 1).skip(1))?,
            b'[' => klass_named(vm, descriptor.units())?,
            _ => 0,
        };
        Ok(Self { letter, klass })
    }

    pub const fn to_word(self) -> u64 {
        pair(self.letter as u32, self.klass)
    }

    pub const fn from_word(word: u64) -> Self {
        let (letter, klass) = halves(word);
        Self { letter: letter as u8, klass }
    }
}

fn klass_named(
    vm: &Vm<'_, Image<'_>>,
    name: impl Iterator<Item = u16> + Clone,
) -> Result<u32, Error> {
    let bytes = name.clone().map(|unit| match unit {
        1..0x80 => 1,
        0 | 0x80..0x800 => 2,
        _ => 3,
    });
    // In modified UTF-8. The length rules out most names unread.
    let length: u64 = bytes.sum();
    for klass in vm.klasses() {
        let (klass, symbol) = (klass?, klass?.symbol()?);
        if symbol.body().len() == length
            && symbol.text()?.units().eq(name.clone())
            && vm.memory().contents().objects.contains(klass.mirror()?.address())
        {
            return Ok(compress(klass.address()));
        }
    }
    Ok(0)
}

/// The descriptors of a method's parameters, and then that of its result.
pub(super) fn types_in(method: Name<'_>) -> impl Iterator<Item = Name<'_>> {
    let mut rest = method;
    core::iter::from_fn(move || {
        let is = |letter: u8| move |unit: &u16| *unit == u16::from(letter);
        let brackets = rest.units().take_while(|unit| is(b'(')(unit) || is(b')')(unit)).count();
        rest = rest.split_at(brackets)?.1;
        let last = match rest.units().enumerate().find(|(_, unit)| !is(b'[')(unit))? {
            (_, letter) if is(b'L')(&letter) => rest.units().position(|unit| is(b';')(&unit))?,
            (index, _) => index,
        };
        let first;
        (first, rest) = rest.split_at(last + 1)?;
        Some(first)
    })
}

impl Machine<'_> {
    /// Whether `value` is one of the type's. Its kind is known to be the type's.
    pub(super) fn fits(&self, value: Value, declared: Declared) -> Result<bool, Error> {
        Ok(match (value, declared.letter) {
            (Value::Int(value), b'Z') => matches!(value, 0 | 1),
            (Value::Int(value), b'B') => i8::try_from(value).is_ok(),
            (Value::Int(value), b'C') => u16::try_from(value).is_ok(),
            (Value::Int(value), b'S') => i16::try_from(value).is_ok(),
            (Value::Object(Some(object)), _) => self.is_instance(object, declared.klass)?,
            _ => true,
        })
    }

    pub(super) fn require_throwable(&self, object: Handle) -> Result<(), Error> {
        self.is_instance(object, self.known.throwable)?.then_some(()).ok_or(Error::NotThrowable)
    }

    fn is_instance(&self, object: Handle, of: u32) -> Result<bool, Error> {
        let (klass, _) = self.heap.header(self.handles.get(object)?).ok_or(Error::Corrupt)?;
        Ok(of != 0 && (klass == of || self.heap.is_subtype(klass, of)))
    }
}
