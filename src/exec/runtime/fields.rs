//! Classes and fields that Rust code finds by name once, and then uses.

use super::declared::Declared;
use super::error::{Error, NativeName};
use super::machine::Machine;
use super::value::{Handle, Value};
use crate::exec::image::{address, compress};
use crate::memory::{Address, Memory};
use crate::oops::BasicType;

/// The machine and the JDK's code count on what these packages' fields hold.
const CLOSED_PACKAGES: [&str; 4] = ["java/", "jdk/", "sun/", "hotcore/"];

/// A class of a program. It serves every machine that runs the same image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class {
    klass: u32,
    /// The image's checksum.
    image: u32,
}

/// An instance field of a program's class. It serves every machine that runs the same image.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    holder: Class,
    offset: u64,
    basic_type: BasicType,
    declared: Declared,
}

impl Machine<'_> {
    /// The class with a name such as `com.example.App$Point` or `[B`, as `Class.getName` spells it.
    pub fn class(&self, name: &str) -> Result<Class, Error> {
        let vm = self.image().vm();
        let klass = vm.find_klass(name)?.map(|it| compress(it.address()));
        let is_reached =
            |&klass: &u32| self.pool.counted(self.klasses).0.iter().any(|&it| it as u32 == klass);
        let klass = klass.filter(is_reached).ok_or(Error::NoClass(NativeName::of(name)))?;
        Ok(Class { klass, image: self.image().checksum() })
    }

    /// An instance field that a class declares or inherits. An image has only the fields that its
    /// code uses. Those of the JDK's classes are closed, but [`inspect`](Self::inspect) reads them.
    pub fn field(&self, class: Class, name: &str) -> Result<Field, Error> {
        let (vm, text) = (self.image().vm(), NativeName::of(name));
        let field = vm.klass(address(self.klass_for(class)?))?.field(name)?;
        let field = field.ok_or(Error::NoField(text))?;
        let holder = field.holder().symbol()?.body();
        let holder = self.heap.bytes().slice(holder.start, holder.len())?;
        if field.is_static() || CLOSED_PACKAGES.iter().any(|it| holder.starts_with(it.as_bytes())) {
            return Err(Error::ClosedField(text));
        }
        Ok(Field {
            holder: Class { klass: compress(field.holder().address()), ..class },
            offset: field.offset(),
            basic_type: field.basic_type()?,
            declared: Declared::of_field(self.image(), self.pool.counted(self.klasses).0, &field)?,
        })
    }

    /// The value of a field of an object.
    pub fn get_field(&mut self, object: Handle, field: Field) -> Result<Value, Error> {
        let at = self.place_of(object, field)?;
        let slot = match field.basic_type {
            BasicType::Boolean | BasicType::Byte => self.heap.load::<u8>(at)? as i8 as u64,
            BasicType::Short => self.heap.load::<u16>(at)? as i16 as u64,
            BasicType::Char => self.heap.load::<u16>(at)?.into(),
            BasicType::Int | BasicType::Float => self.heap.load::<u32>(at)?.into(),
            BasicType::Object => self.heap.load_reference(at)?.into(),
            BasicType::Long | BasicType::Double => self.heap.load(at)?,
        };
        self.value_of(slot, field.declared.kind())
    }

    /// Sets a field of an object. The value must be of the field's class, or within its range.
    pub fn set_field(&mut self, object: Handle, field: Field, value: Value) -> Result<(), Error> {
        let (at, slot) = (self.place_of(object, field)?, self.handles.to_slot(value)?);
        if !field.declared.is_kind_of(value)
            || !field.declared.admits(value, &self.handles, &self.heap)?
        {
            return Err(Error::WrongFieldValue);
        }
        match field.basic_type.size() {
            Some(size) => self.heap.store_low(at, size, slot),
            None => Ok(self.heap.store_reference(at, slot as u32)?),
        }
    }

    /// A class's compressed klass, if it is of this image.
    pub(super) fn klass_for(&self, class: Class) -> Result<u32, Error> {
        (class.image == self.image().checksum()).then_some(class.klass).ok_or(Error::ForeignClass)
    }

    fn place_of(&self, object: Handle, field: Field) -> Result<Address, Error> {
        let object = self.handles.get(object)?;
        match self.heap.is_instance(object, self.klass_for(field.holder)?)? {
            true => Ok(address(object) + field.offset),
            false => Err(Error::WrongObject),
        }
    }
}
