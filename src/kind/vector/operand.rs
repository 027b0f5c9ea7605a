//! The kernels' operands, as the plain bits that instructions take.

use super::{Offset, Scale, V32Byte, V32Hword, V64Byte, V64Hword, V64Word};
use core::slice;

pub trait Operand {
    type Bits;

    /// The operand with the low bits of `bits`.
    fn of(bits: u64) -> Self;

    fn bits(self) -> Self::Bits;
}

/// An operand that comes in slices.
///
/// # Safety
///
/// It has the layout of its `Bits`, and any bits are a value of it.
pub unsafe trait Element: Operand + Sized {}

#[inline]
pub fn as_bits<T: Element>(elements: &[T]) -> &[T::Bits] {
    // SAFETY: `Element`'s promise.
    unsafe { slice::from_raw_parts(elements.as_ptr().cast(), elements.len()) }
}

#[inline]
pub fn as_bits_mut<T: Element>(elements: &mut [T]) -> &mut [T::Bits] {
    // SAFETY: `Element`'s promise.
    unsafe { slice::from_raw_parts_mut(elements.as_mut_ptr().cast(), elements.len()) }
}

macro_rules! operand {
    ($name:ident($bits:ty), |$from:ident| $new:expr, |$this:ident| $get:expr) => {
        impl Operand for $name {
            type Bits = $bits;

            fn of(bits: u64) -> Self {
                let $from = bits as $bits;
                $new
            }

            #[inline]
            fn bits(self) -> $bits {
                let $this = self;
                $get
            }
        }
    };
}

macro_rules! vectors {
    ($($name:ident($bits:ty))*) => {$(
        operand!($name($bits), |bits| Self(bits), |vector| vector.0);
        // SAFETY: a vector is a transparent struct of its bits.
        unsafe impl Element for $name {}
    )*};
}

vectors!(V32Byte(u32) V32Hword(u32) V64Byte(u64) V64Hword(u64) V64Word(u64));
operand!(Scale(u8), |bits| Self::new(bits & Self::MAX).unwrap_or_default(), |scale| scale.get());
operand!(Offset(u8), |bits| Self::new(bits & Self::MAX).unwrap_or_default(), |offset| offset.get());
operand!(u8(u8), |mask| mask, |mask| mask);
// SAFETY: a comparison's mask is its own bits.
unsafe impl Element for u8 {}
