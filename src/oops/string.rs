//! `java.lang.String`: UTF-16 in a `char[]`, or Latin-1 or UTF-16 in a `byte[]`.

use core::fmt;
#[cfg(feature = "monitor")]
use core::ops::Range;

use super::{Array, Backing, BasicType, Coder, Error, Known, Object, Value, write_escaped};
use crate::memory::{Address, MemoryError, Span, check_readable};

/// A string whose text can all be read. It displays as [`write_escaped`] writes it.
pub struct JavaString<'v, M> {
    backing: &'v M,
    start: Address,
    length: u32,
    coder: Coder,
}

super::handle!(JavaString, |string| string.start);

impl<'v, M: Backing> Object<'v, M> {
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
        if !self.klass().is_string()? {
            return Ok(None);
        }
        let value = self.follow_known(Known::StringValue)?.as_array()?;
        let value = value.ok_or(Error::BadField("value"))?;
        let has_coder = value.element_type() == BasicType::Byte;
        value.unread_text(has_coder && self.known(Known::StringCoder)? == Value::Byte(0)).map(Some)
    }

    /// The object as a string. Anything else is an error.
    pub fn expect_string(&self) -> Result<JavaString<'v, M>, Error> {
        self.as_string()?.ok_or(Error::Expected(self.address(), &"a string"))
    }
}

impl<'v, M: Backing> Array<'v, M> {
    /// The array as the text of a string or a builder, which may turn out to be absent.
    #[inline(always)]
    pub(crate) fn unread_text(&self, is_latin1: bool) -> Result<JavaString<'v, M>, Error> {
        let coder = if is_latin1 { Coder::Latin1 } else { Coder::Utf16 };
        let (length, coder) = match self.element_type() {
            BasicType::Char => (self.len(), Coder::Utf16),
            BasicType::Byte => (self.len() >> coder as u32, coder),
            _ => return Err(Error::BadField("value")),
        };
        let start = self.object().address() + self.offset_of(0);
        Ok(JavaString { backing: self.object().vm().backing(), start, length, coder })
    }
}

impl<'v, M: Backing> JavaString<'v, M> {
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

    /// Checks that all of it is there.
    fn read(self) -> Result<Self, Error> {
        let text = Span::sized(self.start, self.coder.bytes(self.length.into()));
        check_readable(M::memory_of(self.backing), text)?;
        Ok(self)
    }

    /// Checks only `part`, and the last unit. The part grows so that it ends no surrogate pair early.
    #[cfg(feature = "monitor")]
    pub(crate) fn read_part(self, mut part: Range<u32>) -> Result<(Range<u32>, Self), Error> {
        self.length.checked_sub(1).map(|last| self.unit(last)).transpose()?;
        if !part.is_empty() && part.end < self.length && self.unit(part.end)? & 0xfc00 == 0xdc00 {
            part.end += 1;
        }
        let start = self.start + self.coder.bytes(part.start.into());
        Ok((part.clone(), Self { start, length: part.len() as u32, ..self }.read()?))
    }

    /// Its first `length` units, if it has as many.
    #[cfg(feature = "monitor")]
    pub(crate) fn prefix(self, length: u32) -> Option<Self> {
        (length <= self.length).then_some(Self { length, ..self })
    }

    fn unit(&self, index: u32) -> Result<u16, MemoryError> {
        self.coder.load(M::memory_of(self.backing), self.start, index)
    }
}

impl<M: Backing> fmt::Display for JavaString<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_escaped(f, self.units())
    }
}
