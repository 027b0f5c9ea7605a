//! The kernels' operands, as the plain bits that instructions take.

use super::{Offset, Scale, V32Byte, V32Hword, V64Byte, V64Hword, V64Word};

pub trait Operand {
    type Bits;

    /// The operand with the low bits of `bits`.
    fn of(bits: u64) -> Self;

    fn bits(self) -> Self::Bits;
}

macro_rules! operands {
    ($($name:ident($bits:ty): $new:expr, $get:expr;)*) => {$(
        impl Operand for $name {
            type Bits = $bits;

            fn of(bits: u64) -> Self {
                $new(bits as $bits)
            }

            #[inline]
            fn bits(self) -> $bits {
                $get(self)
            }
        }
    )*};
}

operands! {
    V32Byte(u32): Self, bytemuck::cast;
    V32Hword(u32): Self, bytemuck::cast;
    V64Byte(u64): Self, bytemuck::cast;
    V64Hword(u64): Self, bytemuck::cast;
    V64Word(u64): Self, bytemuck::cast;
    Scale(u8): |bits| Self::new(bits & Self::MAX).unwrap_or_default(), Self::get;
    Offset(u8): |bits| Self::new(bits & Self::MAX).unwrap_or_default(), Self::get;
}
