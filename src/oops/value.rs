//! Java's basic types and their values.

use core::fmt;

use super::JavaFloat;
use crate::memory::Address;

/// The type of a field or element. The numbers are the JVM specification's `newarray` codes, which
/// HotSpot continues for references.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is the Java type of that name")]
pub enum BasicType {
    Boolean = 4,
    Char = 5,
    Float = 6,
    Double = 7,
    Byte = 8,
    Short = 9,
    Int = 10,
    Long = 11,
    /// Any reference.
    Object = 12,
}

impl BasicType {
    /// Every type, by code.
    pub const ALL: [Self; 9] = {
        use BasicType::*;
        [Boolean, Char, Float, Double, Byte, Short, Int, Long, Object]
    };

    /// The type with this code.
    pub fn from_code(code: u8) -> Option<Self> {
        Self::ALL.get(usize::from(code).wrapping_sub(Self::Boolean as usize)).copied()
    }

    /// The type of a field descriptor that starts with `first`.
    pub fn from_descriptor(first: u8) -> Option<Self> {
        let first = if first == b'[' { b'L' } else { first };
        Self::ALL.into_iter().find(|it| it.descriptor() == first)
    }

    /// The letter that starts its descriptor.
    pub const fn descriptor(self) -> u8 {
        b"ZCFDBSIJL"[self as usize - Self::Boolean as usize]
    }

    /// Its name in Java source.
    pub const fn name(self) -> &'static str {
        ["boolean", "char", "float", "double", "byte", "short", "int", "long", "Object"]
            [self as usize - Self::Boolean as usize]
    }

    /// Its size in bytes. A reference's size is [`Vm::reference_size`](super::Vm::reference_size).
    pub const fn size(self) -> Option<u64> {
        match self {
            Self::Object => None,
            // The low two bits of each primitive's code are the log2 of its size.
            primitive => Some(1 << (primitive as u8 & 3)),
        }
    }
}

/// The contents of a field or element. It displays as Java prints it, but a `char` as its number.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "each holds the Java type of that name")]
pub enum Value {
    Boolean(bool),
    Char(u16),
    Float(f32),
    Double(f64),
    Byte(i8),
    Short(i16),
    Int(i32),
    Long(i64),
    /// A decoded reference, which may be null.
    Object(Address),
}

impl Value {
    /// Its type.
    pub const fn basic_type(self) -> BasicType {
        match self {
            Self::Boolean(_) => BasicType::Boolean,
            Self::Char(_) => BasicType::Char,
            Self::Float(_) => BasicType::Float,
            Self::Double(_) => BasicType::Double,
            Self::Byte(_) => BasicType::Byte,
            Self::Short(_) => BasicType::Short,
            Self::Int(_) => BasicType::Int,
            Self::Long(_) => BasicType::Long,
            Self::Object(_) => BasicType::Object,
        }
    }

    /// Whether it is what a field holds before it is set.
    #[cfg(feature = "monitor")]
    pub(crate) const fn is_default(self) -> bool {
        use Value::*;
        matches!(self, Boolean(false) | Char(0) | Byte(0) | Short(0) | Int(0) | Long(0))
            || matches!(self, Float(0.0) | Double(0.0) | Object(Address::NULL))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Boolean(value) => value.fmt(f),
            Self::Char(value) => value.fmt(f),
            Self::Float(value) => JavaFloat(value).fmt(f),
            Self::Double(value) => JavaFloat(value).fmt(f),
            Self::Byte(value) => value.fmt(f),
            Self::Short(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Long(value) => value.fmt(f),
            Self::Object(Address::NULL) => f.write_str("null"),
            Self::Object(at) => at.fmt(f),
        }
    }
}
