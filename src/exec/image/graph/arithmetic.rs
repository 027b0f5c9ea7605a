//! Arithmetic and conversions. All of it has Java's meaning.

use super::nodes::{Node, Part, Role};
use super::operand::{Integer, Operand, Real};
use super::reader::Graph;
use crate::exec::image::error::Result;
use crate::frame::FrameSlotKind as Kind;

pub const NO_SUCH_OPERATION: &str = "an operation exists for its kind";

/// What is done with two integers. It wraps, and cannot throw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntegerOp {
    /// `x + y`
    Add,
    /// `x - y`
    Sub,
    /// `x * y`
    Mul,
    /// `x & y`
    And,
    /// `x | y`
    Or,
    /// `x ^ y`
    Xor,
    /// `x << y`
    ShiftLeft,
    /// `x >> y`
    ShiftRight,
    /// `x >>> y`
    UnsignedShiftRight,
}

impl IntegerOp {
    /// Whether `y` is a distance. That is always an `Int`, and only its low 5 or 6 bits count.
    pub const fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight | Self::UnsignedShiftRight)
    }

    pub(super) const fn of(role: Role) -> Option<Self> {
        Some(match role {
            Role::Add => Self::Add,
            Role::Sub => Self::Sub,
            Role::Mul => Self::Mul,
            Role::And => Self::And,
            Role::Or => Self::Or,
            Role::Xor => Self::Xor,
            Role::LeftShift => Self::ShiftLeft,
            Role::RightShift => Self::ShiftRight,
            Role::UnsignedRightShift => Self::UnsignedShiftRight,
            _ => return None,
        })
    }
}

/// Which result of a signed division is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Division {
    /// `x / y`
    Quotient,
    /// `x % y`
    Remainder,
}

/// What is done with two floating-point numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RealOp {
    /// `x + y`
    Add,
    /// `x - y`
    Sub,
    /// `x * y`
    Mul,
    /// `x / y`
    Div,
    /// `x % y`, which is C's `fmod`.
    Rem,
}

impl RealOp {
    pub(super) const fn of(role: Role) -> Option<Self> {
        Some(match role {
            Role::Add => Self::Add,
            Role::Sub => Self::Sub,
            Role::Mul => Self::Mul,
            Role::FloatDiv => Self::Div,
            Role::Rem => Self::Rem,
            _ => return None,
        })
    }
}

/// What is done with one number. Where two kinds are given, they are the operand's and the result's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    /// `-x`
    Negate(Integer),
    /// `~x`
    Not(Integer),
    /// `-x`
    NegateReal(Real),
    /// `Math.abs(x)`
    Abs(Real),
    /// `Math.sqrt(x)`
    Sqrt(Real),
    /// A cast.
    IntegerToReal(Integer, Real),
    /// A cast. It saturates, and NaN becomes 0.
    RealToInteger(Real, Integer),
    /// A cast.
    FloatToDouble,
    /// A cast.
    DoubleToFloat,
    /// The integer of the same size and the same bits.
    ToBits(Real),
    /// The number that has the bits of an integer of its size.
    FromBits(Real),
    /// Keeps this many low bits, from 1 to 32, and extends their sign.
    Narrow(Integer, Integer, u8),
    /// Keeps this many low bits, from 1 to 32, and clears the others.
    ZeroExtend(Integer, Integer, u8),
    /// Keeps the value, since narrow ones are already held with their sign extended.
    SignExtend(Integer, Integer),
}

impl Unary {
    pub(super) fn read<'g>(graph: &Graph<'g>, node: &Node<'g>) -> Result<(Self, Operand)> {
        let value = graph.any_input(node, Part::Value)?;
        let op = match Integer::of(value.kind()).zip(Integer::of(node.kind)) {
            Some((from, to)) => Self::among_integers(node, from, to)?,
            None => Self::with_reals(node.role(), value.kind(), node.kind),
        };
        Ok((op.ok_or(node.breaks(NO_SUCH_OPERATION))?, value))
    }

    fn among_integers(node: &Node<'_>, from: Integer, to: Integer) -> Result<Option<Self>> {
        let bits = |part| match node.data::<u32>(part)? {
            bits @ 1..=32 => Ok(bits as u8),
            _ => Err(node.breaks("an integer is resized to or from 1 to 32 bits")),
        };
        Ok(Some(match node.role() {
            Role::Negate if from == to => Self::Negate(to),
            Role::Not if from == to => Self::Not(to),
            Role::Narrow => Self::Narrow(from, to, bits(Part::ResultBits)?),
            Role::ZeroExtend => Self::ZeroExtend(from, to, bits(Part::InputBits)?),
            Role::SignExtend => Self::SignExtend(from, to),
            _ => return Ok(None),
        }))
    }

    fn with_reals(role: Role, from: Kind, to: Kind) -> Option<Self> {
        use Kind::{Double, Float, Int, Long};

        Some(match (role, from, to) {
            (Role::Negate, ..) if from == to => Self::NegateReal(Real::of(to)?),
            (Role::Abs, ..) if from == to => Self::Abs(Real::of(to)?),
            (Role::Sqrt, ..) if from == to => Self::Sqrt(Real::of(to)?),
            (Role::FloatConvert, Float, Double) => Self::FloatToDouble,
            (Role::FloatConvert, Double, Float) => Self::DoubleToFloat,
            (Role::FloatConvert, Int | Long, _) => {
                Self::IntegerToReal(Integer::of(from)?, Real::of(to)?)
            }
            (Role::FloatConvert, ..) => Self::RealToInteger(Real::of(from)?, Integer::of(to)?),
            (Role::Reinterpret, Float, Int) => Self::ToBits(Real::Float),
            (Role::Reinterpret, Double, Long) => Self::ToBits(Real::Double),
            (Role::Reinterpret, Int, Float) => Self::FromBits(Real::Float),
            (Role::Reinterpret, Long, Double) => Self::FromBits(Real::Double),
            _ => return None,
        })
    }
}
