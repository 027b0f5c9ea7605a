//! What an object stands for, to someone who reads its value.

use super::collection::Collection;
use super::known::Form;
use super::reader::{NULL, Reader};
use crate::oops::{Backing, Error, JavaString, Mirrored, Object, Value};

pub enum Content<'r, 'v, M> {
    /// A box's or a counter's value.
    Primitive(Value),
    /// The text of a string or a builder, which may turn out to be absent.
    Text(JavaString<'v, M>),
    /// An enum constant's name.
    Constant(JavaString<'v, M>),
    Class(Mirrored<'v, M>),
    BigInteger,
    BigDecimal,
    /// What an `AtomicReference` refers to.
    Reference(Value),
    Optional(Option<Value>),
    Collection(Collection<'r, 'v, M>),
    /// No more than its fields.
    Fields,
}

impl<'v, M: Backing> Reader<'v, M> {
    pub fn content(&self, object: Object<'v, M>) -> Result<Content<'_, 'v, M>, Error> {
        let Some(form) = self.form(object)? else { return Ok(Content::Fields) };
        let value = || self.get(object, "value");
        Ok(match form {
            Form::String | Form::StringBuilder => {
                let is_latin1 = self.find(object, "coder")? == Some(Value::Byte(0));
                let text = self.array(object, "value")?.unread_text(is_latin1)?;
                Content::Text(match form {
                    Form::String => text,
                    _ => {
                        text.prefix(self.count(object, "count")?).ok_or(Error::BadField("count"))?
                    }
                })
            }
            Form::Class => object.mirrored()?.map_or(Content::Fields, Content::Class),
            Form::Enum => Content::Constant(self.follow(object, "name")?.expect_name()?),
            Form::BigInteger => Content::BigInteger,
            Form::BigDecimal => Content::BigDecimal,
            Form::Boxed => Content::Primitive(value()?),
            Form::AtomicBoolean => {
                Content::Primitive(Value::Boolean(self.number(object, "value")? != 0))
            }
            Form::LongAdder => {
                Content::Primitive(Value::Long(self.striped_sum(object, ["base", "cells"])?))
            }
            Form::AtomicReference => Content::Reference(value()?),
            Form::Optional => Content::Optional(Some(value()?).filter(|&it| it != NULL)),
            _ => self.collection(object)?.map_or(Content::Fields, Content::Collection),
        })
    }
}
