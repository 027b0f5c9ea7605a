//! The SPARC kinds of Java's types.

use super::{BasicType, Encoding};
use crate::kind::SparcKind;

impl SparcKind {
    /// The kind of a Java type. A reference is a full pointer here; see
    /// [`of_reference`](Self::of_reference) for one in the heap.
    pub const fn of_java(basic_type: BasicType) -> Self {
        match basic_type {
            BasicType::Boolean | BasicType::Byte => Self::Byte,
            BasicType::Char | BasicType::Short => Self::Hword,
            BasicType::Int => Self::Word,
            BasicType::Long | BasicType::Object => Self::Xword,
            BasicType::Float => Self::Single,
            BasicType::Double => Self::Double,
        }
    }

    /// The kind of a reference in the heap of a SPARC VM that runs with `encoding`.
    pub const fn of_reference(encoding: &Encoding) -> Self {
        if encoding.oops.is_some() { Self::Word } else { Self::Xword }
    }
}
