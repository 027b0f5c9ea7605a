//! A value apart from its format.

use super::Exceptions;

/// The place of a significand's leading one. The bit above takes a carry.
pub const POINT: u32 = 126;

#[derive(Clone, Copy)]
pub struct Number {
    pub negative: bool,
    pub class: Class,
}

/// The derived order is that of the magnitudes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Zero,
    Finite(Magnitude),
    Infinite,
    /// The infinity that a division by zero gives. It is never an operand.
    Pole,
    /// The fraction, moved up so that bit 127 is the quiet bit.
    Nan(u128),
}

/// `significand` × 2^(`exponent` − [`POINT`]). Bit 0 is sticky: it stands for all bits lost.
///
/// The derived order is the order of the values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Magnitude {
    pub exponent: i32,
    pub significand: u128,
}

impl Number {
    /// The result of an invalid operation on numbers. It signals, and once it is made quiet it is
    /// SPARC's NaN, which has every bit but the sign set.
    pub const INVALID: Self = Self { negative: false, class: Class::Nan(u128::MAX >> 1) };

    /// ±`integer` × 2^`scale`.
    #[inline(always)]
    pub fn scaled(negative: bool, integer: u128, scale: i32) -> Self {
        let class = integer.checked_ilog2().map_or(Class::Zero, |top| {
            let significand = shift_sticky(integer << (127 - top), 127 - POINT);
            Class::Finite(Magnitude { exponent: scale + top as i32, significand })
        });
        Self { negative, class }
    }

    #[inline(always)]
    pub fn signals(self) -> bool {
        matches!(self.class, Class::Nan(fraction) if fraction >> 127 == 0)
    }

    /// The NaN that becomes the result: signalling before quiet, then `rs2` before `rs1`.
    #[inline(always)]
    pub fn surviving_nan(rs1: Self, rs2: Self) -> Option<Self> {
        match (rs1.class, rs2.class) {
            (_, Class::Nan(_)) if rs2.signals() || !rs1.signals() => Some(rs2),
            (Class::Nan(_), _) => Some(rs1),
            _ => None,
        }
    }

    /// Rounds toward zero to an integer of at most 64 bits in `min..=max`.
    #[inline(always)]
    pub fn truncate(self, min: i128, max: i128) -> (i128, Exceptions) {
        let invalid = (if self.negative { min } else { max }, Exceptions::INVALID);
        match self.class {
            Class::Zero => (0, Exceptions::NONE),
            Class::Finite(Magnitude { exponent: exponent @ ..64, significand }) => {
                let halves = shift_sticky(significand, (POINT as i32 - 1 - exponent) as u32);
                let whole = (halves >> 1) as i128;
                let value = if self.negative { -whole } else { whole };
                let flags = Exceptions::INEXACT.when(halves & 1 == 1);
                if (min..=max).contains(&value) { (value, flags) } else { invalid }
            }
            _ => invalid,
        }
    }
}

/// Shifts right by any count, and sets bit 0 if a one is lost.
#[inline(always)]
pub fn shift_sticky(value: u128, count: u32) -> u128 {
    let kept = value.unbounded_shr(count);
    kept | u128::from(kept.unbounded_shl(count) != value)
}
