//! SINGLE, DOUBLE and QUAD, in integer arithmetic that gives a SPARC V9's bits and flags.
//!
//! ```
//! use hotcore::kind::float::{Double, Exceptions, Float, Quad, Rounding};
//!
//! let [one, three] = [1, 3].map(|value| Quad::from_i32(value, Rounding::Nearest).0);
//! let (third, flags) = one.div(three, Rounding::Up);
//! assert_eq!(third, Quad(0x3ffd_5555_5555_5555_5555_5555_5555_5556));
//! assert_eq!(flags, Exceptions::INEXACT);
//! assert_eq!(third.convert::<Double>(Rounding::Nearest).0, Double((1.0_f64 / 3.0).to_bits()));
//! ```

#[cfg(all(cpu = "v9", feature = "quad"))]
mod abi;
#[cfg(all(cpu = "v9", feature = "rt-base"))]
pub(crate) mod any;
mod arithmetic;
mod format;
mod number;
mod status;

use core::fmt;

use crate::kind::SparcKind;
use format::{Format, Sealed};
pub use status::{Exceptions, Fcc, ParseRoundingError, Rounding};

/// The operations of SPARC's FPU. Each gives what the instruction does with traps disabled.
///
/// `self` is the instruction's `rs1` and `rhs` its `rs2`. Of two NaNs, a signalling one comes
/// through before a quiet one, and otherwise `rhs`.
pub trait Float: Sealed + Copy + Eq + fmt::Debug {
    /// Its kind.
    const KIND: SparcKind;

    /// The value with the low bits of `bits`.
    fn from_bits(bits: u128) -> Self;

    /// Its bits, extended with zeros.
    fn to_bits(self) -> u128;

    /// `fadd`.
    fn add(self, rhs: Self, rounding: Rounding) -> (Self, Exceptions) {
        binary(self, rhs, rounding, |a, b| arithmetic::add(a, b, rounding))
    }

    /// `fsub`.
    fn sub(self, rhs: Self, rounding: Rounding) -> (Self, Exceptions) {
        self.add(if rhs.is_nan() { rhs } else { rhs.neg() }, rounding)
    }

    /// `fmul`.
    fn mul(self, rhs: Self, rounding: Rounding) -> (Self, Exceptions) {
        binary(self, rhs, rounding, arithmetic::mul)
    }

    /// `fdiv`.
    fn div(self, rhs: Self, rounding: Rounding) -> (Self, Exceptions) {
        binary(self, rhs, rounding, |a, b| arithmetic::div(a, b, Self::FORMAT))
    }

    /// `fsqrt`.
    fn sqrt(self, rounding: Rounding) -> (Self, Exceptions) {
        typed(Self::FORMAT.pack(arithmetic::sqrt(unpack(self), Self::FORMAT), rounding))
    }

    /// `fneg`: flips the sign, of a NaN too, and raises nothing.
    fn neg(self) -> Self {
        Self::from_bits(self.to_bits() ^ Self::FORMAT.sign(true))
    }

    /// `fabs`: clears the sign, of a NaN too, and raises nothing.
    fn abs(self) -> Self {
        Self::from_bits(self.to_bits() & !Self::FORMAT.sign(true))
    }

    /// Whether it is a NaN, quiet or signalling.
    fn is_nan(self) -> bool {
        self.abs().to_bits() > Self::FORMAT.infinity(false)
    }

    /// `fcmp`: only a signalling NaN is invalid.
    fn compare(self, rhs: Self) -> (Fcc, Exceptions) {
        if self.is_nan() || rhs.is_nan() {
            let signals = unpack(self).signals() || unpack(rhs).signals();
            return (Fcc::Unordered, Exceptions::INVALID.when(signals));
        }
        let rank = |value: Self| {
            let magnitude = value.abs().to_bits() as i128;
            if value == value.abs() { magnitude } else { -magnitude }
        };
        (Some(rank(self).cmp(&rank(rhs))).into(), Exceptions::NONE)
    }

    /// `fcmpe`: any NaN is invalid.
    fn compare_signaling(self, rhs: Self) -> (Fcc, Exceptions) {
        let (fcc, _) = self.compare(rhs);
        (fcc, Exceptions::INVALID.when(fcc == Fcc::Unordered))
    }

    /// `fstod` and its kin. A NaN keeps its sign and the top of its fraction, and becomes quiet.
    fn convert<T: Float>(self, rounding: Rounding) -> (T, Exceptions) {
        typed(T::FORMAT.pack(unpack(self), rounding))
    }

    /// `fitos`, `fitod` or `fitoq`.
    fn from_i32(value: i32, rounding: Rounding) -> (Self, Exceptions) {
        Self::from_i64(value.into(), rounding)
    }

    /// `fxtos`, `fxtod` or `fxtoq`.
    fn from_i64(value: i64, rounding: Rounding) -> (Self, Exceptions) {
        let number = number::Number::scaled(value < 0, value.unsigned_abs().into(), 0);
        typed(Self::FORMAT.pack(number, rounding))
    }

    /// `fstoi`, `fdtoi` or `fqtoi`: rounds toward zero.
    ///
    /// A NaN or a value out of range is invalid, and gives `MAX` or `MIN` by its sign bit.
    fn to_i32(self) -> (i32, Exceptions) {
        let (value, flags) = unpack(self).truncate(i32::MIN.into(), i32::MAX.into());
        (value as i32, flags)
    }

    /// `fstox`, `fdtox` or `fqtox`: as [`to_i32`](Self::to_i32), in 64 bits.
    fn to_i64(self) -> (i64, Exceptions) {
        let (value, flags) = unpack(self).truncate(i64::MIN.into(), i64::MAX.into());
        (value as i64, flags)
    }
}

macro_rules! float {
    ($(#[$doc:meta])* $name:ident($bits:ty), exponent: $exponent:literal) => {
        $(#[$doc])*
        ///
        /// `==` compares bits; [`Float::compare`] compares values.
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name(pub $bits);

        impl Sealed for $name {
            const FORMAT: Format = Format::new(<$bits>::BITS, $exponent);
        }

        impl Float for $name {
            const KIND: SparcKind = SparcKind::$name;

            fn from_bits(bits: u128) -> Self {
                Self(bits as $bits)
            }

            fn to_bits(self) -> u128 {
                self.0.into()
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let digits = 2 * size_of::<Self>();
                write!(f, "{}(0x{:0digits$x})", stringify!($name), self.0)
            }
        }
    };
}

float! {
    /// The bits of an IEEE binary32.
    Single(u32), exponent: 8
}
float! {
    /// The bits of an IEEE binary64.
    Double(u64), exponent: 11
}
float! {
    /// The bits of an IEEE binary128.
    Quad(u128), exponent: 15
}

impl Single {
    /// `fsmuld`: the exact product.
    pub fn fsmuld(self, rhs: Self) -> (Double, Exceptions) {
        binary(self, rhs, Rounding::Nearest, arithmetic::mul)
    }
}

impl Double {
    /// `fdmulq`: the exact product.
    pub fn fdmulq(self, rhs: Self) -> (Quad, Exceptions) {
        binary(self, rhs, Rounding::Nearest, arithmetic::mul)
    }
}

#[inline(always)]
fn unpack<F: Float>(value: F) -> number::Number {
    F::FORMAT.unpack(value.to_bits())
}

fn typed<F: Float>((bits, flags): (u128, Exceptions)) -> (F, Exceptions) {
    (F::from_bits(bits), flags)
}

#[inline(always)]
fn binary<F: Float, T: Float>(
    lhs: F,
    rhs: F,
    rounding: Rounding,
    operation: impl FnOnce(number::Number, number::Number) -> number::Number,
) -> (T, Exceptions) {
    let (lhs, rhs) = (unpack(lhs), unpack(rhs));
    let exact = match number::Number::surviving_nan(lhs, rhs) {
        Some(nan) => nan,
        None => operation(lhs, rhs),
    };
    typed(T::FORMAT.pack(exact, rounding))
}
