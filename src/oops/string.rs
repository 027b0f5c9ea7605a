//! `java.lang.String`: UTF-16 in a `char[]`, or Latin-1 or UTF-16 in a `byte[]`.

use core::fmt;
use core::ops::Range;

use super::{BasicType, Error, Object, Value, write_escaped};
use crate::memory::{Address, Memory, MemoryError};

/// A string whose text can all be read. It displays as [`write_escaped`] writes it.
pub struct JavaString<'v, M> {
    memory: &'v M,
    start: Address,
    length: u32,
    is_latin1: bool,
}

super::handle!(JavaString, |string| string.start);

impl<'v, M: Memory> Object<'v, M> {
    /// The object as a string, if it is one.
    pub fn as_string(&self) -> Result<Option<JavaString<'v, M>>, Error> {
        self.unread_string()?.map(JavaString::read).transpose()
    }

    /// The object as a string that came from a class file, and so has a limit to its length.
    pub(crate) fn expect_name(&self) -> Result<JavaString<'v, M>, Error> {
        let name = self.unread_string()?.filter(|it| it.length <= u16::MAX.into());
        name.ok_or(Error::Expected(self.address(), &"a name of at most 65,535 characters"))?.read()
    }

    /// The object as a string whose text may turn out to be absent.
    pub(crate) fn unread_string(&self) -> Result<Option<JavaString<'v, M>>, Error> {
        if !self.klass().symbol()?.is("java/lang/String")? {
            return Ok(None);
        }
        let value = self.follow("value")?.as_array()?.ok_or(Error::BadField("value"))?;
        let (length, is_latin1) = match value.element_type() {
            BasicType::Char => (value.len(), false),
            BasicType::Byte if self.get("coder")? == Value::Byte(0) => (value.len(), true),
            BasicType::Byte => (value.len() / 2, false),
            _ => return Err(Error::BadField("value")),
        };
        let start = value.object().address() + value.offset_of(0);
        Ok(Some(JavaString { memory: self.vm().memory(), start, length, is_latin1 }))
    }

    /// The object as a string. Anything else is an error.
    pub fn expect_string(&self) -> Result<JavaString<'v, M>, Error> {
        self.as_string()?.ok_or(Error::Expected(self.address(), &"a string"))
    }
}

impl<'v, M: Memory> JavaString<'v, M> {
    /// Its length in UTF-16 units.
    pub const fn len(&self) -> u32 {
        self.length
    }

    /// Whether it is empty.
    pub const fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Its text in UTF-16.
    pub fn units(&self) -> impl Iterator<Item = u16> + Clone + use<'v, M> {
        let string = *self;
        (0..self.length).map_while(move |index| string.unit(index).ok())
    }

    /// Whether its text is exactly `text`.
    pub fn is(&self, text: &str) -> bool {
        self.units().eq(text.encode_utf16())
    }

    /// Checks that all of it is there: from the end, where a damaged length shows at once.
    fn read(self) -> Result<Self, Error> {
        (0..self.length).rev().try_for_each(|index| self.unit(index).map(drop))?;
        Ok(self)
    }

    /// Checks only `part`, and the last unit. The part grows so that it ends no surrogate pair early.
    pub(crate) fn read_part(self, mut part: Range<u32>) -> Result<(Range<u32>, Self), Error> {
        self.length.checked_sub(1).map(|last| self.unit(last)).transpose()?;
        if !part.is_empty() && part.end < self.length && self.unit(part.end)? & 0xfc00 == 0xdc00 {
            part.end += 1;
        }
        let start = self.start + (u64::from(part.start) << u8::from(!self.is_latin1));
        Ok((part.clone(), Self { start, length: part.len() as u32, ..self }.read()?))
    }

    fn unit(&self, index: u32) -> Result<u16, MemoryError> {
        if self.is_latin1 {
            self.memory.load::<u8>(self.start + index.into()).map(u16::from)
        } else {
            self.memory.load(self.start + 2 * u64::from(index))
        }
    }
}

impl<M: Memory> fmt::Display for JavaString<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_escaped(f, self.units())
    }
}
