//! One piece of an answer, as text and as JSON.

use core::fmt::{self, Display};

use super::json::Json;
use crate::memory::Address;
use crate::oops::{Value, write_escaped};

/// Many parsers hold a number as a double, which is exact up to here.
const MAX_EXACT: u64 = (1 << 53) - 1;

/// One piece of an answer.
#[derive(Clone, Copy)]
pub(super) enum Datum<'a> {
    /// A string in JSON.
    Text(&'a dyn Display),
    /// A small number or a boolean.
    Bare(&'a dyn Display),
    /// A count or a size.
    Unsigned(u64),
    /// A field's value. A `char` is a string in JSON.
    Java(Value),
    /// `null` in JSON, and this word in text.
    Absent(&'static str),
}

impl Display for Datum<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Text(text) | Self::Bare(text) => text.fmt(f),
            Self::Unsigned(number) => number.fmt(f),
            Self::Java(value) => value.fmt(f),
            Self::Absent(word) => f.write_str(word),
        }
    }
}

impl Datum<'_> {
    pub fn write_json(self, json: &mut Json<'_>) -> fmt::Result {
        let is_string = match self {
            Self::Absent(_) | Self::Java(Value::Object(Address::NULL)) => {
                return json.bare("null");
            }
            Self::Java(Value::Char(unit)) => {
                return json.text(fmt::from_fn(|f| write_escaped(f, [unit].into_iter())));
            }
            Self::Text(_) | Self::Java(Value::Object(_)) => true,
            Self::Unsigned(number) => number > MAX_EXACT,
            Self::Java(Value::Long(number)) => number.unsigned_abs() > MAX_EXACT,
            Self::Java(Value::Float(number)) => !number.is_finite(),
            Self::Java(Value::Double(number)) => !number.is_finite(),
            Self::Bare(_) | Self::Java(_) => false,
        };
        if is_string { json.text(self) } else { json.bare(self) }
    }
}
