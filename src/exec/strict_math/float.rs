//! The parts of a double, and polynomials.

pub const FRACTION_BITS: u32 = 52;
pub const FRACTION_MASK: u64 = (1 << FRACTION_BITS) - 1;
const BIAS: i32 = 1023;

/// The upper 32 bits of `|x|`. Most ranges end where these change, not at a round number.
pub fn high_word(x: f64) -> u32 {
    (x.abs().to_bits() >> 32) as u32
}

/// `x` cut to 21 significant bits, so that the product of two such numbers is exact.
pub fn shortened(x: f64) -> f64 {
    f64::from_bits(x.to_bits() >> 32 << 32)
}

/// The power of two in a normal `x`.
pub fn exponent(x: f64) -> i32 {
    (x.abs().to_bits() >> FRACTION_BITS) as i32 - BIAS
}

/// The significand of `x`, times two to a power from -1022 to 1023.
pub const fn with_exponent(x: f64, exponent: i32) -> f64 {
    f64::from_bits(x.to_bits() & FRACTION_MASK | ((exponent + BIAS) as u64) << FRACTION_BITS)
}

/// Two to a power from -1022 to 1023.
pub const fn power_of_two(exponent: i32) -> f64 {
    with_exponent(1.0, exponent)
}

/// Horner's rule. The constant term comes first.
pub fn polynomial(x: f64, coefficients: &[f64]) -> f64 {
    coefficients.iter().copied().rev().reduce(|sum, next| next + x * sum).unwrap_or(0.0)
}
