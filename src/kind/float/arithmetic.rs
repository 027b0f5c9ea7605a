//! The four operations and the square root, before rounding. The four are given no NaN.

use super::Rounding;
use super::format::Format;
use super::number::Class::{Finite, Infinite, Pole, Zero};
use super::number::{Number, POINT, shift_sticky};

#[inline(always)]
pub fn add(lhs: Number, rhs: Number, rounding: Rounding) -> Number {
    let opposed = lhs.negative != rhs.negative;
    let cancelled = Number { negative: rounding == Rounding::Down, class: Zero };
    match (lhs.class, rhs.class) {
        (Infinite, Infinite) if opposed => Number::INVALID,
        (Zero, Zero) if opposed => cancelled,
        (Finite(a), Finite(b)) if opposed && a == b => cancelled,
        (Finite(a), Finite(b)) => {
            let (negative, large, small) =
                if a > b { (lhs.negative, a, b) } else { (rhs.negative, b, a) };
            let small = shift_sticky(small.significand, large.exponent.abs_diff(small.exponent));
            let sum = if opposed { large.significand - small } else { large.significand + small };
            Number::scaled(negative, sum, large.exponent - POINT as i32)
        }
        (Infinite, _) | (_, Zero) => lhs,
        _ => rhs,
    }
}

#[inline(always)]
pub fn mul(lhs: Number, rhs: Number) -> Number {
    let negative = lhs.negative != rhs.negative;
    match (lhs.class, rhs.class) {
        (Zero, Infinite) | (Infinite, Zero) => Number::INVALID,
        (Finite(a), Finite(b)) => {
            let (low, high) = a.significand.carrying_mul(b.significand, 0);
            let scale = a.exponent + b.exponent + 128 - 2 * POINT as i32;
            Number::scaled(negative, high | u128::from(low != 0), scale)
        }
        (Finite(_), class) | (class, _) => Number { negative, class },
    }
}

#[inline(always)]
pub fn div(lhs: Number, rhs: Number, format: Format) -> Number {
    let negative = lhs.negative != rhs.negative;
    match (lhs.class, rhs.class) {
        (Zero, Zero) | (Infinite, Infinite) => Number::INVALID,
        (Finite(_), Zero) => Number { negative, class: Pole },
        (Finite(_), Infinite) => Number { negative, class: Zero },
        (Finite(a), Finite(b)) => {
            // The leading one may come second, and a rounding bit follows the fraction.
            let digits = (format.fraction_bits + 2).div_ceil(DIGIT_BITS);
            let (quotient, is_inexact) = long_division(a.significand, b.significand, digits);
            let scale = a.exponent - b.exponent - (digits * DIGIT_BITS + 1) as i32;
            Number::scaled(negative, quotient << 1 | u128::from(is_inexact), scale)
        }
        (class, _) => Number { negative, class },
    }
}

/// How many bits of a quotient one 64-bit division yields.
const DIGIT_BITS: u32 = 30;

/// The quotient of two unpacked significands to `digits` places, and whether anything is left.
#[inline(always)]
fn long_division(dividend: u128, divisor: u128, digits: u32) -> (u128, bool) {
    // No format has more than 113 bits, so this loses none.
    let (mut rest, divisor) = (dividend >> (POINT - 112), divisor >> (POINT - 112));
    // Rounded up to 33 bits, the divisor gives a digit that is right or one too small. So `rest`
    // stays below twice the divisor, and the bits that wrap in working it out cancel.
    let (mut quotient, short_divisor) = (0, (divisor >> 80) as u64 + 1);
    for _ in 0..digits {
        let digit = u128::from((rest >> (80 - DIGIT_BITS)) as u64 / short_divisor);
        rest = (rest << DIGIT_BITS).wrapping_sub(digit.wrapping_mul(divisor));
        quotient = (quotient << DIGIT_BITS) + digit;
    }
    (quotient + u128::from(rest >= divisor), rest != 0 && rest != divisor)
}

#[inline(always)]
pub fn sqrt(operand: Number, format: Format) -> Number {
    match operand.class {
        Finite(_) | Infinite if operand.negative => Number::INVALID,
        Finite(a) => {
            // The leading one, the fraction and a rounding bit, each from two bits of the operand.
            let digits = format.fraction_bits as i32 + 2;
            let (mut root, mut rest, mut pairs) = (0, 0, a.significand << (a.exponent & 1));
            for _ in 0..digits {
                (rest, pairs) = (rest << 2 | pairs >> 126, pairs << 2);
                let step = root << 2 | 1;
                let fits = rest >= step;
                root = root << 1 | u128::from(fits);
                rest -= if fits { step } else { 0 };
            }
            Number::scaled(false, root << 1 | u128::from(rest != 0), (a.exponent >> 1) - digits)
        }
        _ => operand,
    }
}
