//! Logarithms.
//!
//! An argument is split into 2ᵏ (1 + f), with 1 + f between √½ and √2. With s = f / (2 + f),
//! ln (1 + f) is 2s + 2s³/3 + 2s⁵/5 + …, which converges quickly.

use core::f64::consts::LOG10_E;
use core::ops::{Range, RangeInclusive};

use super::float::{exponent, high_word, polynomial, power_of_two, with_exponent};

// Each head is short enough for its product with an exponent to be exact.
const LN_2_HEAD: f64 = 0.6931471803691238;
const LN_2_TAIL: f64 = 1.9082149292705877e-10;
const LOG10_2_HEAD: f64 = 0.30102999566361177;
const LOG10_2_TAIL: f64 = 3.694239077158931e-13;

/// The coefficients of s³, s⁵ and so on, fitted to the range.
const SERIES: [f64; 7] = [
    0.6666666666666735,
    0.3999999999940942,
    0.2857142874366239,
    0.22222198432149784,
    0.1818357216161805,
    0.15313837699209373,
    0.14798198605116586,
];

pub fn log(x: f64) -> f64 {
    // High words of the significand.
    const SQRT_2: u32 = 0x3ff6_a09c;
    const AROUND_SQRT_2: RangeInclusive<u32> = 0x3ff6_147a..=0x3ff6_b851;
    const FAR_FROM_1_AND_2: Range<u32> = 0x3ff0_0001..0x3fff_fffe;

    if let Some(result) = special_case(x) {
        return result;
    }
    let (significand, k) = split(x);
    let high = high_word(significand);
    let (f, k) = centre(significand, k, SQRT_2);
    let tail = k * LN_2_TAIL;
    // By how much f exceeds ln (1 + f) and the tail.
    let excess = if FAR_FROM_1_AND_2.contains(&high) {
        let s = f / (2.0 + f);
        let s2 = s * s;
        let s4 = s2 * s2;
        let [c1, c2, c3, c4, c5, c6, c7] = SERIES;
        let series = s2 * polynomial(s4, &[c1, c3, c5, c7]) + s4 * polynomial(s4, &[c2, c4, c6]);
        if AROUND_SQRT_2.contains(&high) {
            let half_square = 0.5 * f * f;
            half_square - (s * (half_square + series) + tail)
        } else {
            s * (f - series) - tail
        }
    } else {
        f * f * (0.5 - 1.0 / 3.0 * f) - tail
    };
    k * LN_2_HEAD - (excess - f)
}

pub fn log10(x: f64) -> f64 {
    if let Some(result) = special_case(x) {
        return result;
    }
    // Both parts of the sum get one sign, so that nothing cancels.
    let (rest, k) = match split(x) {
        (significand, k @ ..0) => (0.5 * significand, f64::from(k + 1)),
        (significand, k) => (significand, f64::from(k)),
    };
    k * LOG10_2_TAIL + LOG10_E * log(rest) + k * LOG10_2_HEAD
}

pub fn log1p(x: f64) -> f64 {
    // High words of `x`.
    const SQRT_2_MINUS_1: u32 = 0x3fda_827a;
    const SQRT_HALF_MINUS_1: u32 = 0x3fd2_bec4;
    // High words of the significand of 1 + x.
    const SQRT_2: u32 = 0x3ff6_a09e;
    const FAR_FROM_1_AND_2: Range<u32> = 0x3ff0_0001..0x3fff_fffd;

    if x.abs() < power_of_two(-29) {
        return x - x * x * 0.5;
    }
    if high_word(x) < if x > 0.0 { SQRT_2_MINUS_1 } else { SQRT_HALF_MINUS_1 } {
        return x - log1p_excess(x, 0.0);
    }
    let is_huge = x >= power_of_two(53);
    let sum = if is_huge { x } else { 1.0 + x };
    if let Some(result) = special_case(sum) {
        return result;
    }
    let (significand, k) = split(sum);
    let (f, k) = centre(significand, k, SQRT_2);
    let lost_in_sum = if is_huge || k == 0.0 {
        0.0
    } else if sum >= 2.0 {
        1.0 - (sum - x)
    } else {
        x - (sum - 1.0)
    };
    let tail = k * LN_2_TAIL + lost_in_sum / sum;
    let excess = if FAR_FROM_1_AND_2.contains(&high_word(significand)) {
        log1p_excess(f, tail)
    } else {
        0.5 * f * f * (1.0 - 2.0 / 3.0 * f) - tail
    };
    k * LN_2_HEAD - (excess - f)
}

/// By how much `f` exceeds ln (1 + f) + `tail`.
fn log1p_excess(f: f64, tail: f64) -> f64 {
    let (half_square, s) = (0.5 * f * f, f / (2.0 + f));
    let series = s * s * polynomial(s * s, &SERIES);
    half_square - (s * (half_square + series) + tail)
}

/// The logarithm, in any base, of what is not both positive and finite.
fn special_case(x: f64) -> Option<f64> {
    if x == 0.0 {
        Some(f64::NEG_INFINITY)
    } else if x < 0.0 {
        Some(f64::NAN)
    } else {
        (!x.is_finite()).then_some(x)
    }
}

/// The significand, from 1 to 2, and the exponent of a positive number, even a subnormal one.
fn split(x: f64) -> (f64, i32) {
    let shift = if x < f64::MIN_POSITIVE { 54 } else { 0 };
    let normal = x * power_of_two(shift);
    (with_exponent(normal, 0), exponent(normal) - shift)
}

/// Gives f and k, halving a significand whose high word is `limit` or more.
fn centre(significand: f64, k: i32, limit: u32) -> (f64, f64) {
    if high_word(significand) < limit {
        (significand - 1.0, f64::from(k))
    } else {
        (0.5 * significand - 1.0, f64::from(k + 1))
    }
}
