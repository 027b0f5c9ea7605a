//! Taking the nearest multiple of π/2 from an angle.

use core::f64::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4};

use super::float::{FRACTION_BITS, FRACTION_MASK, exponent, high_word, power_of_two};

/// π/2 in pieces of 33 bits, each with all that is left after it.
const PIECES: [(f64, f64); 3] = [
    (1.5707963267341256, 6.077100506506192e-11),
    (6.077100506303966e-11, 2.0222662487959506e-21),
    (2.0222662487111665e-21, 8.4784276603689e-32),
];
/// The high word of 2²⁰ π/2. Up to here, a piece times the count of turns is exact.
const MODERATE: u32 = 0x4139_21fb;

const DIGIT_BITS: i32 = 24;
const DIGIT_MASK: u64 = (1 << DIGIT_BITS) - 1;
/// The digits of 2/π, as far as the largest double needs them.
const TWO_OVER_PI: [u32; 50] = [
    0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62, 0x95993c, 0x439041, 0xfe5163,
    0xabdebb, 0xc561b7, 0x246e3a, 0x424dd2, 0xe00649, 0x2eea09, 0xd1921c, 0xfe1deb, 0x1cb129,
    0xa73ee8, 0x8235f5, 0x2ebb44, 0x84e99c, 0x7026b4, 0x5f7e41, 0x3991d6, 0x398353, 0x39f49c,
    0x845f8b, 0xbdf928, 0x3b1ff8, 0x97ffde, 0x05980f, 0xef2f11, 0x8b5a0a, 0x6d1f6d, 0x367ecf,
    0x27cb09, 0xb74f46, 0x3f669e, 0x5fea2d, 0x7527ba, 0xc7ebe5, 0xf17b3d, 0x0739f7, 0x8a5292,
    0xea6bfb, 0x5fb11f, 0x8d5d08, 0x560330, 0x46fc7b,
];
/// The digits of π/2, each times its weight.
const PI_OVER_TWO: [f64; 5] = [
    1.570796251296997,
    7.549789415861596e-8,
    5.390302529957765e-15,
    3.282003415807913e-22,
    1.270655753080676e-29,
];
/// How many digits of a fraction are wanted after its leading zeros.
const SIGNIFICANT_DIGITS: usize = 5;
/// Enough for every double, since none is within 2⁻⁶² of a multiple of π/2.
const MAX_DIGITS: usize = 10;

/// `quarter_turns` π/2 + `head` + `tail`, less whole turns.
pub struct Angle {
    /// From 0 to 3.
    pub quarter_turns: u32,
    /// From about -π/4 to π/4.
    pub head: f64,
    /// What was lost in rounding `head`.
    pub tail: f64,
}

impl Angle {
    fn new(quarter_turns: u32, head: f64, tail: f64) -> Self {
        Self { quarter_turns: quarter_turns % 4, head, tail }
    }

    fn negated(self) -> Self {
        Self::new(4 - self.quarter_turns, -self.head, -self.tail)
    }
}

/// Whether there is nothing to take from `x`.
pub fn is_reduced(x: f64) -> bool {
    high_word(x) <= high_word(FRAC_PI_4)
}

/// `x` as an [`Angle`], if it is finite.
pub fn reduce(x: f64) -> Option<Angle> {
    let angle = if is_reduced(x) {
        return Some(Angle::new(0, x, 0.0));
    } else if high_word(x) <= MODERATE {
        subtract_pieces(x.abs())
    } else if x.is_finite() {
        multiply_digits(x.abs())
    } else {
        return None;
    };
    Some(if x < 0.0 { angle.negated() } else { angle })
}

/// Cody and Waite's method: the more bits cancel, the more pieces of π/2 are subtracted.
fn subtract_pieces(x: f64) -> Angle {
    let turns = (x * FRAC_2_PI + 0.5) as i32;
    let n = f64::from(turns);
    let [first, second, third] = PIECES;
    // The remainder is always `rest - excess`.
    let (mut rest, mut excess) = (x - n * first.0, n * first.1);
    if high_word(x) == high_word(FRAC_PI_2) {
        (rest, excess) = (rest - second.0, second.1);
    } else if turns >= 32 || high_word(x) == high_word(n * FRAC_PI_2) {
        for ((piece, left), bits_to_spare) in [(second, 16), (third, 49)] {
            if exponent(x) - exponent(rest - excess) <= bits_to_spare {
                break;
            }
            let next = rest - n * piece;
            (rest, excess) = (next, n * left - ((rest - next) - n * piece));
        }
    }
    let head = rest - excess;
    Angle::new(turns.cast_unsigned(), head, (rest - head) - excess)
}

/// Payne and Hanek's method: x 2/π by long multiplication, without the digits of whole turns.
fn multiply_digits(x: f64) -> Angle {
    let mut product = Product::new(x, SIGNIFICANT_DIGITS + 1);
    loop {
        let wanted = (product.leading_zeros() + SIGNIFICANT_DIGITS).min(MAX_DIGITS);
        if wanted <= product.length {
            return product.angle();
        }
        product = Product::new(x, wanted);
    }
}

/// An angle in quarter turns: the nearest whole number, and the distance from it.
struct Product {
    whole: u32,
    /// Whether the angle is less than `whole`.
    is_below: bool,
    /// The distance, most significant digit first.
    digits: [u32; MAX_DIGITS],
    length: usize,
    /// The first digit's weight, as a power of two: from -3 to 26.
    scale: i32,
}

impl Product {
    /// The first `length` columns of x 2/π that matter, for an `x` of 2²⁰ or more.
    fn new(x: f64, length: usize) -> Self {
        // Three digits, of which the first is full and has the weight 2^`x_scale`.
        let significand = x.to_bits() & FRACTION_MASK | 1 << FRACTION_BITS;
        let factors = [significand >> 29, significand >> 5, significand << 19];
        let x_scale = exponent(x) - (DIGIT_BITS - 1);
        // The columns that are skipped hold only multiples of 8.
        let skipped = (x_scale - 3).max(0) / DIGIT_BITS;
        let scale = x_scale - DIGIT_BITS * skipped;

        let (mut digits, mut sum) = ([0; MAX_DIGITS], 0);
        for (column, digit) in digits.iter_mut().enumerate().take(length).rev() {
            for (place, factor) in (1..).zip(factors) {
                let index = (skipped as usize + column).checked_sub(place);
                let other = index.and_then(|index| TWO_OVER_PI.get(index)).unwrap_or(&0);
                sum += (factor & DIGIT_MASK) * u64::from(*other);
            }
            *digit = (sum & DIGIT_MASK) as u32;
            sum >>= DIGIT_BITS;
        }

        // The binary point lies within the first three digits.
        let top = digits[..3].iter().fold(0, |top, &digit| top << DIGIT_BITS | u64::from(digit));
        let halves = (top >> (2 * DIGIT_BITS - 1 - scale)) as u32 % 8;
        let is_below = halves % 2 == 1;
        // Keep the fraction, or its two's complement.
        let mut borrow = 0;
        for (column, digit) in digits.iter_mut().enumerate().take(length).rev() {
            if is_below {
                (*digit, borrow) = ((*digit + borrow).wrapping_neg(), (*digit | borrow).min(1));
            }
            *digit &= (1 << (DIGIT_BITS * column as i32 - scale).clamp(0, DIGIT_BITS)) - 1;
        }
        Self { whole: halves.div_ceil(2), is_below, digits, length, scale }
    }

    fn leading_zeros(&self) -> usize {
        self.digits.iter().take(self.length).take_while(|&&digit| digit == 0).count()
    }

    /// Multiplies by π/2, column by column.
    fn angle(&self) -> Angle {
        let zeros = self.leading_zeros();
        let mut columns = [0.0; MAX_DIGITS];
        let columns = columns.get_mut(..self.length).unwrap_or_default();
        // A column adds its terms from the last digit of the distance to the first.
        for (place, &digit) in self.digits.iter().enumerate().take(self.length).skip(zeros).rev() {
            let value = f64::from(digit) * power_of_two(self.scale - DIGIT_BITS * place as i32);
            for (column, factor) in columns.iter_mut().skip(place).zip(PI_OVER_TWO) {
                *column += factor * value;
            }
        }
        let head = columns.iter().rfold(0.0, |sum, column| sum + column);
        let tail = columns.iter().fold(-head, |sum, column| sum + column);
        let sign = if self.is_below { -1.0 } else { 1.0 };
        Angle::new(self.whole, sign * head, sign * tail)
    }
}
