//! IEEE's binary formats: taking bits apart, and rounding a result into them.
//!
//! It is all inlined, since a 128-bit shift is cheap only when its count is a constant.

use super::number::{Class, Magnitude, Number, POINT, shift_sticky};
use super::{Exceptions, Rounding};

pub trait Sealed {
    const FORMAT: Format;
}

#[derive(Clone, Copy)]
pub struct Format {
    exponent_bits: u32,
    pub(super) fraction_bits: u32,
}

impl Format {
    pub(super) const fn new(bits: u32, exponent_bits: u32) -> Self {
        Self { exponent_bits, fraction_bits: bits - 1 - exponent_bits }
    }

    #[inline(always)]
    pub(super) fn sign(self, negative: bool) -> u128 {
        u128::from(negative) << (self.exponent_bits + self.fraction_bits)
    }

    #[inline(always)]
    pub(super) fn infinity(self, negative: bool) -> u128 {
        self.sign(negative) | (self.sign(true) - (1 << self.fraction_bits))
    }

    #[inline(always)]
    pub(super) fn bias(self) -> i32 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    #[inline(always)]
    pub(super) fn unpack(self, bits: u128) -> Number {
        let negative = bits & self.sign(true) != 0;
        let one = 1 << self.fraction_bits;
        let fraction = bits & (one - 1);
        let biased = ((bits & !self.sign(true)) >> self.fraction_bits) as i32;
        if biased > 2 * self.bias() {
            let nan = Class::Nan(fraction << (128 - self.fraction_bits));
            return Number { negative, class: if fraction == 0 { Class::Infinite } else { nan } };
        }
        let integer = if biased == 0 { fraction } else { one | fraction };
        Number::scaled(negative, integer, biased.max(1) - self.bias() - self.fraction_bits as i32)
    }

    #[inline(always)]
    pub(super) fn pack(self, number: Number, rounding: Rounding) -> (u128, Exceptions) {
        let negative = number.negative;
        match number.class {
            Class::Zero => (self.sign(negative), Exceptions::NONE),
            Class::Finite(magnitude) => self.round(negative, magnitude, rounding),
            Class::Infinite => (self.infinity(negative), Exceptions::NONE),
            Class::Pole => (self.infinity(negative), Exceptions::DIVISION_BY_ZERO),
            Class::Nan(fraction) => {
                let quiet = (fraction | 1 << 127) >> (128 - self.fraction_bits);
                (self.infinity(negative) | quiet, Exceptions::INVALID.when(number.signals()))
            }
        }
    }

    #[inline(always)]
    fn round(self, negative: bool, exact: Magnitude, rounding: Rounding) -> (u128, Exceptions) {
        // Any greater exponent overflows just the same.
        let biased = exact.exponent.min(self.bias() + 1) + self.bias();
        // SPARC detects tininess before rounding.
        let is_tiny = biased < 1;
        let dropped = POINT - self.fraction_bits + (1 - biased).max(0) as u32;
        let quarters = shift_sticky(exact.significand, dropped - 2);
        let (kept, rest) = (quarters >> 2, quarters & 3);
        let is_outward = rounding == if negative { Rounding::Down } else { Rounding::Up };
        let increment = match rounding {
            Rounding::Nearest => rest + (kept & 1) > 2,
            _ => is_outward && rest != 0,
        };
        // The leading one, and any carry out of the fraction, add to the exponent.
        let exponent = ((biased - 1).max(0) as u128) << self.fraction_bits;
        let bits = exponent + kept + u128::from(increment);
        if bits >= self.infinity(false) {
            let stays_finite = rounding != Rounding::Nearest && !is_outward;
            let bits = self.infinity(negative) - u128::from(stays_finite);
            return (bits, Exceptions::OVERFLOW | Exceptions::INEXACT);
        }
        let flags = Exceptions::INEXACT | Exceptions::UNDERFLOW.when(is_tiny);
        (self.sign(negative) | bits, flags.when(rest != 0))
    }
}
