//! Java arrays.

use super::{Backing, BasicType, Error, Object, Shape, Value};
use crate::memory::{Address, Memory};

/// An object that is an array.
pub struct Array<'v, M> {
    object: Object<'v, M>,
    length: u32,
    header: u8,
    shift: u8,
    element: BasicType,
}

super::handle!(Array, |array| array.object);

impl<'v, M: Backing> Object<'v, M> {
    /// The object as an array, if it is one.
    pub fn as_array(&self) -> Result<Option<Array<'v, M>>, Error> {
        let Shape::Array { header, shift, element } = self.klass().shape()? else {
            return Ok(None);
        };
        let length = self.vm().memory().load::<u32>(self.address() + self.vm().header_size())?;
        if length.cast_signed() < 0 {
            return Err(Error::NotAnObject(self.address()));
        }
        Ok(Some(Array { object: *self, length, header, shift, element }))
    }

    /// The array in the field called `name`. Null, or another type of element, is an error.
    pub fn follow_array(
        &self,
        name: &'static str,
        element: BasicType,
    ) -> Result<Array<'v, M>, Error> {
        let array = self.follow(name)?.as_array()?;
        array.filter(|array| array.element == element).ok_or(Error::BadField(name))
    }
}

impl<'v, M: Backing> Array<'v, M> {
    /// The array as an object.
    pub const fn object(&self) -> Object<'v, M> {
        self.object
    }

    /// How many elements it has.
    pub const fn len(&self) -> u32 {
        self.length
    }

    /// Whether it has none.
    pub const fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// The elements' type.
    pub const fn element_type(&self) -> BasicType {
        self.element
    }

    /// An element's size in bytes.
    pub const fn element_size(&self) -> u64 {
        1 << self.shift
    }

    /// The offset of element `index` from the start of the object.
    pub const fn offset_of(&self, index: u32) -> u64 {
        self.header as u64 + ((index as u64) << self.shift)
    }

    /// The address of element `index`.
    pub fn address_of(&self, index: u32) -> Result<Address, Error> {
        let array = self.object.address();
        let address = (index < self.length).then(|| array + self.offset_of(index));
        address.ok_or(Error::OutOfBounds { array, index })
    }

    /// Element `index`.
    pub fn get(&self, index: u32) -> Result<Value, Error> {
        Ok(self.object.vm().value(self.address_of(index)?, self.element)?)
    }

    /// The object that element `index` refers to, or `None` for null.
    pub fn reference(&self, index: u32) -> Result<Option<Object<'v, M>>, Error> {
        match self.get(index)? {
            Value::Object(at) => self.object.vm().object_or_null(at),
            _ => Err(Error::Expected(self.object.address(), &"an array of references")),
        }
    }
}
