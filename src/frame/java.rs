//! Java's types and values in slots.

use core::fmt;

use super::{FrameSlotKind, SlotValue};
use crate::oops::{BasicType, Value};

impl FrameSlotKind {
    /// The kind of slot that holds a Java type. A `char` or `short` is widened to an `int`.
    pub const fn of_java(basic_type: BasicType) -> Self {
        match basic_type {
            BasicType::Object => Self::Object,
            BasicType::Long => Self::Long,
            BasicType::Int | BasicType::Char | BasicType::Short => Self::Int,
            BasicType::Double => Self::Double,
            BasicType::Float => Self::Float,
            BasicType::Boolean => Self::Boolean,
            BasicType::Byte => Self::Byte,
        }
    }

    /// Its Java type. Illegal has none.
    pub const fn basic_type(self) -> Option<BasicType> {
        Some(match self {
            Self::Illegal => return None,
            Self::Object => BasicType::Object,
            Self::Long => BasicType::Long,
            Self::Int => BasicType::Int,
            Self::Double => BasicType::Double,
            Self::Float => BasicType::Float,
            Self::Boolean => BasicType::Boolean,
            Self::Byte => BasicType::Byte,
        })
    }
}

impl SlotValue {
    /// The value as a field would hold it. Illegal has none.
    pub const fn to_java(self) -> Option<Value> {
        Some(match self {
            Self::Illegal => return None,
            Self::Object(at) => Value::Object(at),
            Self::Long(value) => Value::Long(value),
            Self::Int(value) => Value::Int(value),
            Self::Double(value) => Value::Double(value),
            Self::Float(value) => Value::Float(value),
            Self::Boolean(value) => Value::Boolean(value),
            Self::Byte(value) => Value::Byte(value),
        })
    }
}

impl From<Value> for SlotValue {
    /// A `char` or `short` is widened to an `int`.
    fn from(value: Value) -> Self {
        match value {
            Value::Object(at) => Self::Object(at),
            Value::Long(value) => Self::Long(value),
            Value::Int(value) => Self::Int(value),
            Value::Char(value) => Self::Int(value.into()),
            Value::Short(value) => Self::Int(value.into()),
            Value::Double(value) => Self::Double(value),
            Value::Float(value) => Self::Float(value),
            Value::Boolean(value) => Self::Boolean(value),
            Value::Byte(value) => Self::Byte(value),
        }
    }
}

/// As Java prints it.
impl fmt::Display for SlotValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_java() {
            Some(value) => value.fmt(f),
            None => f.write_str("(cleared)"),
        }
    }
}
