//! Vector operations over slices: VIS instructions where [`path`](super::path()) allows.
//!
//! Element `i` of `out` is the operation on element `i` of each input. Slices of different lengths
//! are an error, and then nothing is written.
//!
//! ```
//! use hotcore::kind::vector::{V64Hword, slices};
//!
//! let (a, b) = ([V64Hword::from_lanes([1, 2, 3, 4]); 3], [V64Hword::from_lanes([10; 4]); 3]);
//! let mut sums = [V64Hword(0); 3];
//! slices::add16(&a, &b, &mut sums)?;
//! assert_eq!(sums[2].lanes(), [11, 12, 13, 14]);
//! assert!(slices::add16(&a, &b[1..], &mut sums).is_err());
//! # Ok::<(), slices::LengthMismatch>(())
//! ```

use super::{Offset, Scale, V32Byte, V32Hword, V64Byte, V64Hword, V64Word};
#[cfg(cpu = "v9")]
use super::{Path, check::Check, check::Operand, path};
#[cfg(cpu = "v9")]
use crate::arch::vis;
use core::fmt;

/// A kernel's slices differ in length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LengthMismatch {
    /// The length of the first slice.
    pub expected: usize,
    /// The first length that differs.
    pub found: usize,
}

impl fmt::Display for LengthMismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the slices differ in length: {} and {} vectors", self.expected, self.found)
    }
}

impl core::error::Error for LengthMismatch {}

#[inline]
fn same_length<A, B>(first: &[A], other: &[B]) -> Result<(), LengthMismatch> {
    let (expected, found) = (first.len(), other.len());
    if expected == found { Ok(()) } else { Err(LengthMismatch { expected, found }) }
}

/// From one table: each kernel, its portable twin and its check. So none goes unchecked.
macro_rules! kernels {
    ($($name:ident($a:ident: $A:ident $(, $b:ident: $B:ty)? $(; $p:ident: $P:ty)?) -> $Out:ty
        = $method:ident, $instruction:ident;)*) => {
        $(
            #[doc = concat!("[`", stringify!($A), "::", stringify!($method), "`] of each element.")]
            #[inline]
            pub fn $name(
                $a: &[$A], $($b: &[$B],)? $($p: $P,)? out: &mut [$Out],
            ) -> Result<(), LengthMismatch> {
                #[cfg(cpu = "v9")]
                if $($a.len() == $b.len() &&)? $a.len() == out.len() && path() == Path::Vis {
                    vis::$instruction($a, $($b,)? $($p,)? out);
                    return Ok(());
                }
                portable::$name($a, $($b,)? $($p,)? out)
            }
        )*

        /// The same kernels in integer code, whatever the CPU.
        pub mod portable {
            use super::*;

            $(
                #[doc = concat!("[`", stringify!($name), "`](super::", stringify!($name), ") without VIS.")]
                pub fn $name(
                    $a: &[$A], $($b: &[$B],)? $($p: $P,)? out: &mut [$Out],
                ) -> Result<(), LengthMismatch> {
                    $(same_length($a, $b)?;)?
                    same_length($a, out)?;
                    for (i, result) in out.iter_mut().enumerate() {
                        *result = $a[i].$method($($b[i],)? $($p)?);
                    }
                    Ok(())
                }
            )*

            /// [`distance`](super::distance) without VIS.
            pub fn distance(a: &[V64Byte], b: &[V64Byte]) -> Result<u64, LengthMismatch> {
                same_length(a, b)?;
                Ok(a.iter().zip(b).fold(0, |sum, (a, &b)| a.distance(b, sum)))
            }
        }

        #[cfg(cpu = "v9")]
        pub(super) const CHECKS: &[Check] = &[
            $((stringify!($instruction), |first, _second| {
                let $a = $A::of(first);
                $(let $b = <$B>::of(_second);)?
                $(let $p = <$P>::of(_second);)?
                let mut out = [<$Out>::default()];
                vis::$instruction(&[$a], $(&[$b],)? $($p,)? &mut out);
                out == [$a.$method($($b,)? $($p)?)]
            }),)*
            ("pdist", |a, b| {
                vis::pdist(&[V64Byte(a)], &[V64Byte(b)], a) == V64Byte(a).distance(V64Byte(b), a)
            }),
        ];
    };
}

kernels! {
    add16(a: V64Hword, b: V64Hword) -> V64Hword = add, fpadd16;
    sub16(a: V64Hword, b: V64Hword) -> V64Hword = sub, fpsub16;
    add32(a: V64Word, b: V64Word) -> V64Word = add, fpadd32;
    sub32(a: V64Word, b: V64Word) -> V64Word = sub, fpsub32;
    add16s(a: V32Hword, b: V32Hword) -> V32Hword = add, fpadd16s;
    sub16s(a: V32Hword, b: V32Hword) -> V32Hword = sub, fpsub16s;

    mul8x16(pixels: V32Byte, coefficients: V64Hword) -> V64Hword = mul8x16, fmul8x16;
    mul8x16_au(pixels: V32Byte; coefficients: V32Hword) -> V64Hword = mul8x16_au, fmul8x16au;
    mul8x16_al(pixels: V32Byte; coefficients: V32Hword) -> V64Hword = mul8x16_al, fmul8x16al;
    mul8sux16(a: V64Hword, b: V64Hword) -> V64Hword = mul8sux16, fmul8sux16;
    mul8ulx16(a: V64Hword, b: V64Hword) -> V64Hword = mul8ulx16, fmul8ulx16;
    muld8sux16(a: V32Hword, b: V32Hword) -> V64Word = muld8sux16, fmuld8sux16;
    muld8ulx16(a: V32Hword, b: V32Hword) -> V64Word = muld8ulx16, fmuld8ulx16;

    cmp_eq16(a: V64Hword, b: V64Hword) -> u8 = cmp_eq, fcmpeq16;
    cmp_ne16(a: V64Hword, b: V64Hword) -> u8 = cmp_ne, fcmpne16;
    cmp_gt16(a: V64Hword, b: V64Hword) -> u8 = cmp_gt, fcmpgt16;
    cmp_le16(a: V64Hword, b: V64Hword) -> u8 = cmp_le, fcmple16;
    cmp_eq32(a: V64Word, b: V64Word) -> u8 = cmp_eq, fcmpeq32;
    cmp_ne32(a: V64Word, b: V64Word) -> u8 = cmp_ne, fcmpne32;
    cmp_gt32(a: V64Word, b: V64Word) -> u8 = cmp_gt, fcmpgt32;
    cmp_le32(a: V64Word, b: V64Word) -> u8 = cmp_le, fcmple32;

    pack16(fixed: V64Hword; scale: Scale) -> V32Byte = pack16, fpack16;
    pack32(fixed: V64Word, pixels: V64Byte; scale: Scale) -> V64Byte = pack32, fpack32;
    pack_fix(fixed: V64Word; scale: Scale) -> V32Hword = pack_fix, fpackfix;
    expand(pixels: V32Byte) -> V64Hword = expand, fexpand;
    merge(a: V32Byte, b: V32Byte) -> V64Byte = merge, fpmerge;
    align(a: V64Byte, next: V64Byte; offset: Offset) -> V64Byte = align, faligndata;

    not(a: V64Byte) -> V64Byte = not, fnot1;
    and(a: V64Byte, b: V64Byte) -> V64Byte = and, fand;
    or(a: V64Byte, b: V64Byte) -> V64Byte = or, r#for;
    xor(a: V64Byte, b: V64Byte) -> V64Byte = xor, fxor;
    nand(a: V64Byte, b: V64Byte) -> V64Byte = nand, fnand;
    nor(a: V64Byte, b: V64Byte) -> V64Byte = nor, fnor;
    xnor(a: V64Byte, b: V64Byte) -> V64Byte = xnor, fxnor;
    and_not(a: V64Byte, b: V64Byte) -> V64Byte = and_not, fandnot2;
    or_not(a: V64Byte, b: V64Byte) -> V64Byte = or_not, fornot2;
}

/// The sum of the absolute differences of all pixels: [`V64Byte::distance`] along the slices.
#[inline]
pub fn distance(a: &[V64Byte], b: &[V64Byte]) -> Result<u64, LengthMismatch> {
    #[cfg(cpu = "v9")]
    if a.len() == b.len() && path() == Path::Vis {
        return Ok(vis::pdist(a, b, 0));
    }
    portable::distance(a, b)
}
