//! Traps by name, and the handlers that a firmware registers for them.
//!
//! ```no_run
//! use hotcore::rt::trap::{self, Action, Kind};
//!
//! trap::set_handler(Kind::FP_DISABLED, |trap| {
//!     trap.enable_fpu();
//!     Action::RETRY
//! });
//! ```

mod handlers;
mod kinds;
#[cfg(cpu = "v8")]
mod v8;
// A host documents and checks firmware against V9's traps.
#[cfg(not(cpu = "v8"))]
mod v9;

#[cfg(cpu = "v9")]
pub use super::cpu::Registers;
#[cfg(bare_metal)]
pub(super) use handlers::HANDLERS;
#[cfg(bare_metal)]
pub(crate) use handlers::pass_on;
pub use handlers::{Action, Handler, remove_handler, set_handler};
#[cfg(cpu = "v8")]
pub use v8::{Kind, Trap};
#[cfg(not(cpu = "v8"))]
pub use v9::{Kind, Trap};
