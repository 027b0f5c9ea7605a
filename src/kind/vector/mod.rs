//! The six vector kinds, and the VIS 1 operations on them.
//!
//! A vector is the bits of its register, and lane 0 is the most significant. Each method is
//! portable, and gives what the UltraSPARC User's Manual says of the instruction that it names.
//! [`slices`] runs the instructions themselves, where [`path`] finds them right.
//!
//! ```
//! use hotcore::kind::vector::{Scale, V32Byte, V64Hword};
//!
//! const SCALE: Scale = Scale::new(3).unwrap();
//! let fixed = V32Byte::from_lanes([0, 10, 100, 250]).expand();
//! let brighter = fixed.add(V64Hword::from_lanes([20 << 4; 4]));
//! assert_eq!(brighter.pack16(SCALE).lanes(), [20, 30, 120, 255]);
//! ```

mod arithmetic;
#[cfg(cpu = "v9")]
mod check;
mod format;
mod gsr;
mod lanes;
#[cfg(cpu = "v9")]
mod operand;
mod path;
mod single;
pub mod slices;
mod table;

pub use gsr::{Offset, Scale};
pub use lanes::{V32Byte, V32Hword, V64Byte, V64Hword, V64Single, V64Word};
pub use path::{Path, Reason, path};
