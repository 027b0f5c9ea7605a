//! One test file for the host and the target: see [`tests!`](crate::tests).

#[cfg(bare_metal)]
mod attempt;
mod macros;
#[cfg(bare_metal)]
mod options;
#[cfg(bare_metal)]
mod run;
#[cfg(bare_metal)]
mod termination;
mod test;

#[cfg(bare_metal)]
pub use run::run;
#[cfg(bare_metal)]
pub use termination::Termination;
pub use test::{Ending, Test};
