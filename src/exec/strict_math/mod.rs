//! The native methods of `StrictMath`, whose results Java fixes to the bit.
//!
//! The specification is Sun's fdlibm 5.3. Its ranges, coefficients and order of operations decide
//! the last bit of a result, so no expression here may be rearranged, even to gain accuracy.
//!
//! The `libm` crate descends from fdlibm, and serves where it still rounds alike in every range:
//! `asin`, `acos`, `atan`, `expm1`, `exp` from 0.34 up, and `remainder`, which is exact. It has
//! since changed the other functions.

mod atan2;
mod float;
mod hyperbolic;
mod logarithm;
mod reduction;
mod trigonometric;

pub(super) use atan2::atan2;
pub(super) use hyperbolic::{cosh, sinh, tanh};
pub(super) use libm::{acos, asin, atan, expm1, remainder};
pub(super) use logarithm::{log, log1p, log10};
pub(super) use trigonometric::{cos, sin, tan};
