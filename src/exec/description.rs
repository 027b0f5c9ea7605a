//! The objects in which an image describes its methods.

use core::fmt;

use super::{Error, Image};
use crate::frame::FrameSlotKind;
use crate::memory::Address;
use crate::oops::{self, Array, BasicType, Object, Value, write_escaped};

/// The most methods, and the most selectors, that an instruction can name.
pub(super) const MAX_METHODS: u32 = 1 << 16;

/// Text in an image. It displays as [`write_escaped`] writes it.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    bytes: &'a [u8],
    is_latin1: bool,
}

impl<'a> Name<'a> {
    /// The string in a field of `object`.
    pub(super) fn of(object: &Object<'_, Image<'a>>, field: &'static str) -> Result<Self, Error> {
        let string = object.follow(field)?;
        let bytes = bytes_of(&string.follow_array("value", BasicType::Byte)?)?;
        Ok(Self { bytes, is_latin1: string.get("coder")? == Value::Byte(0) })
    }

    /// The text in UTF-16.
    pub fn units(&self) -> impl Iterator<Item = u16> + Clone + use<'a> {
        let units = self.bytes.chunks_exact(if self.is_latin1 { 1 } else { 2 });
        units.map(|unit| unit.iter().fold(0, |high, &byte| high << 8 | u16::from(byte)))
    }

    /// The first `units`, and the rest.
    pub(super) fn split_at(self, units: usize) -> Option<(Self, Self)> {
        let (first, rest) = self.bytes.split_at_checked(units << u8::from(!self.is_latin1))?;
        Some((Self { bytes: first, ..self }, Self { bytes: rest, ..self }))
    }

    /// Whether the text is exactly `text`.
    pub fn is(&self, text: &str) -> bool {
        self.units().eq(text.encode_utf16())
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_escaped(f, self.units())
    }
}

/// The elements of an array, as they lie in the image.
pub(super) fn bytes_of<'a>(array: &Array<'_, Image<'a>>) -> Result<&'a [u8], Error> {
    let (object, image) = (array.object().address(), array.object().vm().memory().bytes());
    let [start, end] =
        [0, array.len()].map(|index| usize::try_from((object + array.offset_of(index)).get()));
    let bytes = start.ok().zip(end.ok()).and_then(|(start, end)| image.get(start..end));
    bytes.ok_or(oops::Error::NotAnObject(object).into())
}

/// The kind with this ordinal, if graphs use it.
pub(super) fn kind_of(ordinal: u8, at: Address) -> Result<FrameSlotKind, Error> {
    use FrameSlotKind::{Double, Float, Illegal, Int, Long, Object};

    let kind = [Illegal, Object, Long, Int, Double, Float].get(usize::from(ordinal)).copied();
    kind.ok_or(Error::Invalid(at, "a kind is 0 to 5"))
}

/// What a method takes and returns, as ordinals of kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Signature<'a> {
    pub parameters: &'a [u8],
    pub result: FrameSlotKind,
}

impl<'a> Signature<'a> {
    pub fn of(method: &Object<'_, Image<'a>>) -> Result<Self, Error> {
        let parameters = bytes_of(&method.follow_array("parameters", BasicType::Byte)?)?;
        let (Value::Byte(result), ..=256) = (method.get("result")?, parameters.len()) else {
            return Err(Error::Invalid(
                method.address(),
                "a method has a result's kind, and at most 256 parameters",
            ));
        };
        Ok(Self { parameters, result: kind_of(result.cast_unsigned(), method.address())? })
    }
}

/// The program's `methods` or `selectors`.
pub(super) fn list<'v, 'a>(
    vm: &'v oops::Vm<'v, Image<'a>>,
    name: &'static str,
) -> Result<Array<'v, Image<'a>>, Error> {
    let program = vm.object(vm.memory().contents().program)?;
    let list = program.follow_array(name, BasicType::Object)?;
    let is_short = list.len() <= MAX_METHODS;
    is_short
        .then_some(list)
        .ok_or(Error::Invalid(program.address(), "a program has at most 65,536 methods"))
}

/// Element `index` of a list, which is not null.
pub(super) fn item<'v, 'a>(
    list: &Array<'v, Image<'a>>,
    index: u32,
) -> Result<Object<'v, Image<'a>>, Error> {
    list.reference(index)?.ok_or(Error::Invalid(list.object().address(), "a list has no null"))
}

/// The index of a method or selector, after a check that `list` has it there.
pub(super) fn index_in<'v, 'a>(
    list: &Array<'v, Image<'a>>,
    object: &Object<'v, Image<'a>>,
) -> Result<u16, Error> {
    let index = object.int("index")?.cast_unsigned();
    let is_there = list.get(index)? == Value::Object(object.address());
    is_there
        .then_some(index as u16)
        .ok_or(Error::Invalid(object.address(), "it stands at its own index"))
}

/// A public static method of the program. It serves every machine that runs the same image.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub(super) index: u16,
    /// The image's checksum.
    pub(super) image: u32,
    name: Name<'a>,
    descriptor: Name<'a>,
}

impl<'a> Entry<'a> {
    /// Method `index`, if it is an entry.
    pub(super) fn at(image: &Image<'a>, index: u32) -> Result<Option<Self>, Error> {
        let vm = image.vm();
        let method = item(&list(&vm, "methods")?, index)?;
        if method.get("isEntry")? != Value::Boolean(true) {
            return Ok(None);
        }
        Ok(Some(Self {
            index: index as u16,
            image: image.checksum(),
            name: Name::of(&method, "name")?,
            descriptor: Name::of(&method, "descriptor")?,
        }))
    }

    /// Its class and name, such as `App.fib`.
    pub const fn name(&self) -> Name<'a> {
        self.name
    }

    /// Its descriptor, such as `(I)J`.
    pub const fn descriptor(&self) -> Name<'a> {
        self.descriptor
    }
}
