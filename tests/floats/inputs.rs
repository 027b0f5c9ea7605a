//! Edge values and seeded operands, for any format.

use hotcore::kind::float::{Float, Rounding};
use hotcore_fixtures::Seeded;

/// V8 runs the same software in more instructions.
const SEEDED_PAIRS: usize = if cfg!(target_arch = "sparc") { 3_000 } else { 10_000 };

/// The width of the fraction, and the exponent of infinity.
pub fn shape<F: Float>() -> (u32, u128) {
    match F::KIND.size_in_bits() {
        32 => (23, 0xff),
        64 => (52, 0x7ff),
        _ => (112, 0x7fff),
    }
}

/// Zeros, subnormals, both ends of the range, the integers' limits, infinities and NaNs.
fn edges<F: Float>() -> impl Iterator<Item = F> + Clone {
    let (width, top) = shape::<F>();
    let (unit, bias) = (1 << width, top / 2);
    let exponents = [0, 1, bias - 1, bias, bias + 31, bias + 63, top - 1, top].into_iter();
    let magnitudes = exponents.flat_map(move |e| [0, 1, unit / 2, unit - 1].map(|f| e * unit + f));
    magnitudes.map(F::from_bits).flat_map(|value| [value, value.neg()])
}

/// Random bits, often with long runs of zeros or ones, which make ties and carries.
fn pattern(seeded: &mut Seeded, width: u32) -> u128 {
    let bits = u128::from(seeded.bits()) << 64 | u128::from(seeded.bits());
    let low = (1 << seeded.below(width.into())) - 1;
    seeded.pick(&[bits, bits, bits & low, bits & !low, bits | low, bits | !low]) % (1 << width)
}

fn near<F: Float>(seeded: &mut Seeded, exponent: i64) -> F {
    let (width, top) = shape::<F>();
    let spread = seeded.pick(&[1, 3, u64::from(width) + 4]);
    let exponent = exponent + seeded.below(2 * spread + 1) as i64 - spread as i64;
    let exponent = exponent.clamp(0, top as i64 - i64::from(seeded.below(8) != 0));
    let value = F::from_bits((exponent as u128) << width | pattern(seeded, width));
    seeded.pick(&[value, value.neg()])
}

/// All pairs of edge values, then pairs whose results cancel, underflow or overflow.
pub fn pairs<F: Float>() -> impl Iterator<Item = (F, F)> {
    let top = shape::<F>().1 as i64;
    let (mut seeded, bias) = (Seeded(top as u64), top / 2);
    let random = core::iter::repeat_with(move || {
        let any = seeded.below(top as u64) as i64;
        let limit = bias + seeded.pick(&[31, 63, 127, -126, 1023, -1022]);
        let first = seeded.pick(&[any, any, 0, top, bias, limit, limit]);
        let second =
            seeded.pick(&[first, first, bias, bias - first, top + bias - first, top - any]);
        (near(&mut seeded, first), near(&mut seeded, second))
    });
    edges().flat_map(|a| edges().map(move |b| (a, b))).chain(random.take(SEEDED_PAIRS))
}

/// Each pair in each rounding direction.
pub fn cases<F: Float>() -> impl Iterator<Item = (F, F, Rounding)> {
    pairs().flat_map(|(a, b)| Rounding::ALL.map(|rounding| (a, b, rounding)))
}

/// The neighbours of every power of two, then seeded integers of every length.
pub fn integers() -> impl Iterator<Item = i64> {
    let edges = (0..64).flat_map(|bit| [-1, 0, 1].map(|step| (1_i64 << bit).wrapping_add(step)));
    let mut seeded = Seeded(64);
    let random =
        core::iter::repeat_with(move || pattern(&mut seeded, 64) as i64 >> seeded.below(48));
    edges.flat_map(|value| [value, value.wrapping_neg()]).chain(random.take(SEEDED_PAIRS))
}
