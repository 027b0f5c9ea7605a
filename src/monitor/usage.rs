//! What can be wrong with the words of a command.

use core::fmt;

use crate::kind::{Op, ParseKindError, ParseOpError, SparcKind};
use crate::memory::ParseAddressError;
use crate::oops::Escaped;

/// Words that are no command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UsageError<'a> {
    /// No command has this name.
    Unknown(&'a str),
    /// The arguments do not fit this syntax.
    Syntax(&'static str),
    /// This word is no address.
    Address(&'a str),
    /// This word is no kind.
    Kind(&'a str),
    /// This word is no operation.
    Op(&'a str),
    /// The operation takes this many operands.
    Operands(Op, u8),
    /// This word is not the bits of this kind.
    Bits(&'a str, SparcKind),
    /// This word breaks this rule.
    Value(&'a str, &'static str),
}

impl fmt::Display for UsageError<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Unknown(name) => write!(f, "no command is called {}; try `help`", Escaped(name)),
            Self::Syntax(syntax) => write!(f, "usage: {syntax}"),
            Self::Address(word) => write!(f, "{}: {ParseAddressError}", Escaped(word)),
            Self::Kind(word) => write!(f, "{}: {ParseKindError}", Escaped(word)),
            Self::Op(word) => write!(f, "{}: {ParseOpError}", Escaped(word)),
            Self::Operands(op, 1) => write!(f, "{op} takes one operand"),
            Self::Operands(op, count) => write!(f, "{op} takes {count} operands"),
            Self::Bits(word, kind) => {
                let (word, digits) = (Escaped(word), kind.size_in_bytes() * 2);
                write!(f, "{word}: the bits of {kind} are 0x and up to {digits} hexadecimal digits")
            }
            Self::Value(word, rule) => write!(f, "{}: {rule}", Escaped(word)),
        }
    }
}

impl core::error::Error for UsageError<'_> {}
