//! Sine, cosine and tangent: polynomials on what [`reduce`] leaves of an angle.

use core::f64::consts::FRAC_PI_4;

use super::float::{high_word, polynomial, power_of_two, shortened};
use super::reduction::{Angle, is_reduced, reduce};

/// The sine's coefficient of x³.
const SINE_CUBIC: f64 = -0.16666666666666632;
/// The sine's coefficients of x⁵, x⁷ and so on.
const SINE: [f64; 5] = [
    0.00833333333332249,
    -0.0001984126982985795,
    2.7557313707070068e-6,
    -2.5050760253406863e-8,
    1.58969099521155e-10,
];
/// The cosine's coefficients of x⁴, x⁶ and so on.
const COSINE: [f64; 6] = [
    0.0416666666666666,
    -0.001388888888887411,
    2.480158728947673e-5,
    -2.7557314351390663e-7,
    2.087572321298175e-9,
    -1.1359647557788195e-11,
];
/// The tangent's coefficient of x³.
const TANGENT_CUBIC: f64 = 0.3333333333333341;
/// The tangent's coefficients of x⁵, x⁹ and so on.
const TANGENT_FROM_5: [f64; 6] = [
    0.13333333333320124,
    0.021869488294859542,
    0.0035920791075913124,
    0.0005880412408202641,
    7.817944429395571e-5,
    -1.8558637485527546e-5,
];
/// The tangent's coefficients of x⁷, x¹¹ and so on.
const TANGENT_FROM_7: [f64; 6] = [
    0.05396825397622605,
    0.0088632398235993,
    0.0014562094543252903,
    0.0002464631348184699,
    7.140724913826082e-5,
    2.590730518636337e-5,
];
/// What `FRAC_PI_4` lacks of π/4.
const FRAC_PI_4_TAIL: f64 = 3.061616997868383e-17;

/// Below this, a sine is its angle.
const TINY: f64 = power_of_two(-27);

pub fn sin(x: f64) -> f64 {
    if x.abs() < TINY {
        x
    } else if is_reduced(x) {
        let x2 = x * x;
        x + x2 * x * (SINE_CUBIC + x2 * polynomial(x2, &SINE))
    } else {
        sine_after_turns(x, 0)
    }
}

pub fn cos(x: f64) -> f64 {
    sine_after_turns(x, 1)
}

pub fn tan(x: f64) -> f64 {
    /// The high word of 0.6744, above which the series converges too slowly.
    const STEEP: u32 = 0x3fe5_9428;

    let Some(Angle { quarter_turns, head, tail }) = reduce(x) else { return f64::NAN };
    let is_odd = quarter_turns % 2 == 1;
    if high_word(head) >= STEEP {
        // With t = tan y, tan (π/4 - y) is 1 - 2 (t - t² / (1 + t)).
        let sign = 1f64.copysign(head);
        let y = (FRAC_PI_4 - sign * head) + (FRAC_PI_4_TAIL - sign * tail);
        let rest = tangent_beyond_head(y, 0.0);
        let (t, one) = (y + rest, if is_odd { -1.0 } else { 1.0 });
        return sign * (one - 2.0 * (y - (t * t / (t + one) - rest)));
    }
    match (head.abs() < power_of_two(-28), is_odd) {
        (true, false) => head,
        (true, true) => negative_reciprocal(head, tail),
        (false, false) => head + tangent_beyond_head(head, tail),
        (false, true) => negative_reciprocal(head, tangent_beyond_head(head, tail)),
    }
}

/// sin (x + `turns` π/2)
fn sine_after_turns(x: f64, turns: u32) -> f64 {
    let Some(Angle { quarter_turns, head, tail }) = reduce(x) else { return f64::NAN };
    let turns = quarter_turns + turns;
    let value = if turns & 1 == 0 { sine(head, tail) } else { cosine(head, tail) };
    if turns & 2 == 0 { value } else { -value }
}

fn sine(x: f64, tail: f64) -> f64 {
    if x.abs() < TINY {
        return x;
    }
    let x2 = x * x;
    let x3 = x2 * x;
    x - ((x2 * (0.5 * tail - x3 * polynomial(x2, &SINE)) - tail) - x3 * SINE_CUBIC)
}

fn cosine(x: f64, tail: f64) -> f64 {
    // Taken exactly from both 1 and x²/2, which makes the error of their difference smaller.
    let offset = match high_word(x) {
        ..0x3fd3_3333 => 0.0,                                  // to 0.3
        0x3fd3_3333..=0x3fe9_0000 => shortened(x.abs()) / 4.0, // to 0.78125
        _ => 0.28125,
    };
    let x2 = x * x;
    let rest = x2 * (x2 * polynomial(x2, &COSINE)) - x * tail;
    (1.0 - offset) - ((0.5 * x2 - offset) - rest)
}

/// tan (x + tail) - x
fn tangent_beyond_head(x: f64, tail: f64) -> f64 {
    let x2 = x * x;
    let (x3, x4) = (x2 * x, x2 * x2);
    let series = polynomial(x4, &TANGENT_FROM_5) + x2 * polynomial(x4, &TANGENT_FROM_7);
    tail + x2 * (x3 * series + tail) + TANGENT_CUBIC * x3
}

/// -1 / (head + tail), by a step of Newton's method, since the sum alone is rounded.
fn negative_reciprocal(head: f64, tail: f64) -> f64 {
    let sum = head + tail;
    let estimate = -1.0 / sum;
    let (short_sum, short_estimate) = (shortened(sum), shortened(estimate));
    let rest_of_sum = tail - (short_sum - head);
    short_estimate + estimate * (1.0 + short_estimate * short_sum + short_estimate * rest_of_sum)
}
