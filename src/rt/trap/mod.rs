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
// A host documents and checks firmware against V9's traps.
#[cfg(any(cpu = "v9", not(bare_metal)))]
mod v9;

#[cfg(bare_metal)]
pub(super) use handlers::HANDLERS;
#[cfg(all(bare_metal, feature = "exec"))]
pub(crate) use handlers::pass_on;
pub use handlers::{Action, Handler, remove_handler, set_handler};
#[cfg(any(cpu = "v9", not(bare_metal)))]
pub use v9::{Kind, Trap};
