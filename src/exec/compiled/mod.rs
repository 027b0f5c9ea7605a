//! The back end that runs the compiler's SPARC V9 code, on the firmware's own stack.
//!
//! [`abi`](super::image::machine_code::abi) has the rules. Rust enters the code through an
//! activation, and the code comes back by calling a routine or by trapping at a site.

#[cfg(cpu = "v9")]
mod activation;
#[cfg(cpu = "v9")]
mod backend;
#[cfg(cpu = "v9")]
mod backtrace;
mod embedded;
#[cfg(cpu = "v9")]
mod frames;
mod load;
mod needs;
#[cfg(cpu = "v9")]
mod routines;
#[cfg(cpu = "v9")]
mod shortcut;
#[cfg(cpu = "v9")]
mod time_limit;
#[cfg(cpu = "v9")]
mod traps;

pub use embedded::Embedded;
#[cfg(cpu = "v9")]
pub(super) use time_limit::with_time_limit;
