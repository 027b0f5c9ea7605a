//! The same arithmetic in formats that are chosen at run time: slower, but with one copy of each step.

use super::format::{Format, Sealed};
use super::number::{Class, Number};
use super::{Double, Exceptions, Fcc, Quad, Rounding, Single, arithmetic};

/// A format. Its number is how many 32-bit words it takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Width {
    Single = 1,
    Double = 2,
    Quad = 4,
}

impl Width {
    fn format(self) -> Format {
        match self {
            Self::Single => Single::FORMAT,
            Self::Double => Double::FORMAT,
            Self::Quad => Quad::FORMAT,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Operation {
    Add,
    Sub,
    Mul,
    Div,
}

/// An operand, or a result that has not been rounded.
#[derive(Clone, Copy)]
pub struct Exact(Number);

impl Exact {
    #[inline(never)]
    pub fn from_bits(bits: u128, width: Width) -> Self {
        Self(width.format().unpack(bits))
    }

    pub fn from_integer(value: i64) -> Self {
        Self(Number::scaled(value < 0, value.unsigned_abs().into(), 0))
    }

    /// The result has enough digits for `width`.
    #[optimize(size)]
    pub fn apply(
        &self,
        operation: Operation,
        rhs: &Self,
        width: Width,
        rounding: Rounding,
    ) -> Self {
        let (lhs, mut rhs) = (self.0, rhs.0);
        Self(Number::surviving_nan(lhs, rhs).unwrap_or_else(|| match operation {
            Operation::Add | Operation::Sub => {
                rhs.negative ^= matches!(operation, Operation::Sub);
                arithmetic::add(lhs, rhs, rounding)
            }
            Operation::Mul => arithmetic::mul(lhs, rhs),
            Operation::Div => arithmetic::div(lhs, rhs, width.format()),
        }))
    }

    pub fn sqrt(&self, width: Width) -> Self {
        Self(arithmetic::sqrt(self.0, width.format()))
    }

    /// With `is_signaling`, a quiet NaN is invalid too.
    pub fn compare(&self, rhs: &Self, is_signaling: bool) -> (Fcc, Exceptions) {
        let (lhs, rhs) = (self.0, rhs.0);
        if let Some(nan) = Number::surviving_nan(lhs, rhs) {
            return (Fcc::Unordered, Exceptions::INVALID.when(is_signaling || nan.signals()));
        }
        // The sign of the one that is further from zero decides.
        let is_less = if lhs.class > rhs.class { lhs.negative } else { !rhs.negative };
        let is_equal =
            lhs.class == rhs.class && (lhs.negative == rhs.negative || lhs.class == Class::Zero);
        let fcc = match is_less {
            _ if is_equal => Fcc::Equal,
            true => Fcc::Less,
            false => Fcc::Greater,
        };
        (fcc, Exceptions::NONE)
    }

    /// When an underflow would trap, a tiny result is one even if it is exact.
    pub fn round(&self, width: Width, rounding: Rounding, traps: Exceptions) -> (u128, Exceptions) {
        let format = width.format();
        let (bits, flags) = format.pack(self.0, rounding);
        let is_tiny = matches!(self.0.class, Class::Finite(it) if it.exponent + format.bias() < 1);
        (bits, flags | Exceptions::UNDERFLOW.when(is_tiny && traps.contains(Exceptions::UNDERFLOW)))
    }

    /// Rounds toward zero, to an integer that is as wide as a single or a double.
    pub fn truncate(&self, width: Width) -> (u128, Exceptions) {
        let max = if width == Width::Single { i32::MAX.into() } else { i64::MAX };
        let (value, flags) = self.0.truncate((!max).into(), max.into());
        (value as u128, flags)
    }
}
