//! Each portable operation against the real instruction. `opf` values are the V9 manual's.

use crate::inputs::{cases, integers, shape};
use hotcore::arch::fpu::execute;
use hotcore::kind::float::{Double, Exceptions, Fcc, Float, Rounding, Single};

/// V8 converts no 64-bit integers, and changes the sign only of a single register.
pub const IS_V9: bool = cfg!(cpu = "v9");

/// An FPop with `opf` = `OPF`, from operands of type `F` to a result of type `T`.
pub fn real<const OPF: u32, F: Float, T: Float>(a: F, b: F, rounding: Rounding) -> (T, Exceptions) {
    let (bits, fsr) = execute::<OPF>(registers(a), registers(b), rounding.bits());
    (T::from_bits(bits >> (128 - T::KIND.size_in_bits())), Exceptions::from_bits(fsr.cexc()))
}

fn registers<F: Float>(value: F) -> u128 {
    value.to_bits() << (128 - F::KIND.size_in_bits())
}

/// Checks an operation that gives a float. A unary one reads `b`.
pub fn rounded<const OPF: u32, F: Float, T: Float>(ours: fn(F, F, Rounding) -> (T, Exceptions)) {
    let smallest_normal = 1 << shape::<T>().0;
    for (a, b, rounding) in cases::<F>() {
        let (value, mut flags) = real::<OPF, F, T>(a, b, rounding);
        // QEMU detects tininess after rounding, and SPARC before.
        if value.abs().to_bits() == smallest_normal
            && real::<OPF, F, T>(a, b, Rounding::Zero).0 != value
        {
            flags |= Exceptions::UNDERFLOW;
        }
        assert_eq!(ours(a, b, rounding), (value, flags), "{OPF:#x} {a:?} {b:?} {rounding}");
    }
}

/// Checks `fsmuld` or `fdmulq`. `WIDEN` is the conversion between the same formats.
pub fn widening<const OPF: u32, const WIDEN: u32, F: Float, T: Float>(
    ours: fn(F, F) -> (T, Exceptions),
) {
    let is_quiet = |nan: F| nan.to_bits() >> (shape::<F>().0 - 1) & 1 == 1;
    for (a, b, rounding) in cases::<F>() {
        let mut expected = real::<OPF, F, T>(a, b, rounding);
        // QEMU quiets both operands before it picks one. On SPARC the signalling one wins.
        if a.is_nan() && b.is_nan() && !is_quiet(a) && is_quiet(b) {
            expected = real::<WIDEN, F, T>(a, a, rounding);
        }
        assert_eq!(ours(a, b), expected, "{OPF:#x} {a:?} {b:?} {rounding}");
    }
}

pub fn comparison<const OPF: u32, F: Float>(ours: fn(F, F) -> (Fcc, Exceptions)) {
    for (a, b, rounding) in cases::<F>() {
        let (_, fsr) = execute::<OPF>(registers(a), registers(b), rounding.bits());
        let (fcc, flags) = ours(a, b);
        assert_eq!((fcc as u8, flags.bits()), (fsr.fcc0(), fsr.cexc()), "{OPF:#x} {a:?} {b:?}");
    }
}

/// Checks a conversion to an integer, which sits in a register as an `I` does.
pub fn to_integer<const OPF: u32, F: Float, I: Float>(ours: fn(F) -> (i64, Exceptions)) {
    for (a, _, rounding) in cases::<F>() {
        let (mut expected, flags) = real::<OPF, F, I>(a, a, rounding);
        // QEMU gives MAX for every NaN. SPARC goes by the sign bit.
        if a.is_nan() && a != a.abs() {
            expected = I::from_bits(1 << (I::KIND.size_in_bits() - 1));
        }
        let (value, raised) = ours(a);
        assert_eq!((I::from_bits(value as u128), raised), (expected, flags), "{OPF:#x} {a:?}");
    }
}

pub fn from_integers<const WORD: u32, const XWORD: u32, F: Float>() {
    for (value, rounding) in integers().flat_map(|value| Rounding::ALL.map(|mode| (value, mode))) {
        let (word, xword) = (Single(value as u32), Double(value as u64));
        let expected = real::<WORD, _, F>(word, word, rounding);
        assert_eq!(F::from_i32(value as i32, rounding), expected, "{value} {rounding}");
        if IS_V9 {
            let expected = real::<XWORD, _, F>(xword, xword, rounding);
            assert_eq!(F::from_i64(value, rounding), expected, "{value} {rounding}");
        }
    }
}

/// Checks every operation within one format, which `opf` numbers 1, 2 or 3.
macro_rules! check_format {
    ($type:ty, $format:literal) => {{
        use instructions::{IS_V9, comparison, from_integers, rounded, to_integer};
        if IS_V9 || $format == 1 {
            rounded::<{ 0x04 + $format }, $type, _>(|_, b, _| (b.neg(), Exceptions::NONE));
            rounded::<{ 0x08 + $format }, $type, _>(|_, b, _| (b.abs(), Exceptions::NONE));
        }
        rounded::<{ 0x28 + $format }, $type, _>(|_, b, rounding| b.sqrt(rounding));
        rounded::<{ 0x40 + $format }, $type, _>(Float::add);
        rounded::<{ 0x44 + $format }, $type, _>(Float::sub);
        rounded::<{ 0x48 + $format }, $type, _>(Float::mul);
        rounded::<{ 0x4c + $format }, $type, _>(Float::div);
        comparison::<{ 0x50 + $format }, $type>(Float::compare);
        comparison::<{ 0x54 + $format }, $type>(Float::compare_signaling);
        if IS_V9 {
            to_integer::<{ 0x80 + $format }, $type, Double>(Float::to_i64);
        }
        to_integer::<{ 0xd0 + $format }, $type, Single>(|a| (a.to_i32().0.into(), a.to_i32().1));
        from_integers::<{ 0xc0 + 4 * $format }, { 0x80 + 4 * $format }, $type>();
    }};
}

pub fn conversion<const OPF: u32, F: Float, T: Float>() {
    rounded::<OPF, F, T>(|_, b, rounding| b.convert(rounding));
}
