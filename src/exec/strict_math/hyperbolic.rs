//! The hyperbolic functions, from `exp` and `expm1`.

use libm::{exp, expm1};

use super::float::{high_word, power_of_two};

/// From here on, e⁻ˣ is lost beside eˣ.
const ONE_SIDED: f64 = 22.0;
/// The high word of ½ ln 2.
const HALF_LN_2: u32 = 0x3fd6_2e43;
/// The high word of the number whose `exp` overflows.
const EXP_OVERFLOW: u32 = 0x4086_2e42;

pub fn sinh(x: f64) -> f64 {
    let size = x.abs();
    let result = if size < power_of_two(-28) {
        size
    } else if size < ONE_SIDED {
        let t = expm1(size);
        0.5 * if size < 1.0 { 2.0 * t - t * t / (t + 1.0) } else { t + t / (t + 1.0) }
    } else {
        half_exp(size)
    };
    result.copysign(x)
}

pub fn cosh(x: f64) -> f64 {
    let size = x.abs();
    if high_word(size) < HALF_LN_2 {
        let t = expm1(size);
        1.0 + t * t / (2.0 * (1.0 + t))
    } else if size < ONE_SIDED {
        let t = exp(size);
        0.5 * t + 0.5 / t
    } else {
        half_exp(size)
    }
}

pub fn tanh(x: f64) -> f64 {
    let size = x.abs();
    let result = if size < power_of_two(-55) {
        size
    } else if size >= ONE_SIDED {
        1.0
    } else if size >= 1.0 {
        1.0 - 2.0 / (expm1(2.0 * size) + 2.0)
    } else {
        let t = expm1(-2.0 * size);
        -t / (t + 2.0)
    };
    result.copysign(x)
}

/// ½ eˣ, even where eˣ itself overflows.
fn half_exp(x: f64) -> f64 {
    if high_word(x) < EXP_OVERFLOW {
        return 0.5 * exp(x);
    }
    let root = exp(0.5 * x);
    0.5 * root * root
}
