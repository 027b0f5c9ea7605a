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

#[cfg(cpu = "v9")]
use super::operand::{Operand, as_bits, as_bits_mut};
use super::table::each_kernel;
use super::{Offset, Scale, V32Byte, V32Hword, V64Byte, V64Hword, V64Word};
#[cfg(cpu = "v9")]
use super::{Path, path};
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

/// Each kernel, and its portable twin.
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
                    let (a, out) = (as_bits($a), as_bits_mut(out));
                    vis::$instruction(a, $(as_bits($b),)? $($p.bits(),)? out);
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
    };
}

each_kernel!(kernels);

/// The sum of the absolute differences of all pixels: [`V64Byte::distance`] along the slices.
#[inline]
pub fn distance(a: &[V64Byte], b: &[V64Byte]) -> Result<u64, LengthMismatch> {
    #[cfg(cpu = "v9")]
    if a.len() == b.len() && path() == Path::Vis {
        return Ok(vis::pdist(as_bits(a), as_bits(b), 0));
    }
    portable::distance(a, b)
}
