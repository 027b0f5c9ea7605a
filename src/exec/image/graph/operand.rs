//! The values that statements use and make.

use crate::frame::FrameSlotKind;
use crate::memory::Address;

/// A block, named by the id of its first statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(pub u16);

/// The value of one node.
///
/// There are two ways to keep it. By `id` the graph is in static single assignment form, as a
/// register allocator wants it. By `slot` it is already allocated to a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    /// The id of the statement or phi that sets it.
    pub id: u16,
    /// Its slot of [`Graph::slots`](super::Graph::slots). It may share one with an operand that
    /// dies where it is set.
    pub slot: u16,
    /// `Int`, `Long`, `Float`, `Double` or `Object`.
    pub kind: FrameSlotKind,
}

/// A value that is known before the program runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    /// An `int`, or anything narrower.
    Int(i32),
    /// A `long`.
    Long(i64),
    /// A `float`.
    Float(f32),
    /// A `double`.
    Double(f64),
    /// Null, or one of the program's objects. Those never move.
    Object(Address),
}

/// What a statement reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    /// A value that is computed as the program runs.
    Variable(Variable),
    /// A constant, and the variable that also holds it, if a statement has put it in one.
    Constant(Constant, Option<Variable>),
}

impl Operand {
    /// `Int`, `Long`, `Float`, `Double` or `Object`.
    pub const fn kind(&self) -> FrameSlotKind {
        match self {
            Self::Variable(variable) => variable.kind,
            Self::Constant(Constant::Int(_), _) => FrameSlotKind::Int,
            Self::Constant(Constant::Long(_), _) => FrameSlotKind::Long,
            Self::Constant(Constant::Float(_), _) => FrameSlotKind::Float,
            Self::Constant(Constant::Double(_), _) => FrameSlotKind::Double,
            Self::Constant(Constant::Object(_), _) => FrameSlotKind::Object,
        }
    }
}

/// The kinds of integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integer {
    /// 32 bits.
    Int,
    /// 64 bits.
    Long,
}

impl Integer {
    pub(super) const fn of(kind: FrameSlotKind) -> Option<Self> {
        match kind {
            FrameSlotKind::Int => Some(Self::Int),
            FrameSlotKind::Long => Some(Self::Long),
            _ => None,
        }
    }
}

/// The kinds of floating-point number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Real {
    /// 32 bits.
    Float,
    /// 64 bits.
    Double,
}

impl Real {
    pub(super) const fn of(kind: FrameSlotKind) -> Option<Self> {
        match kind {
            FrameSlotKind::Float => Some(Self::Float),
            FrameSlotKind::Double => Some(Self::Double),
            _ => None,
        }
    }
}
