//! What a test may return.

use crate::eprintln;
use crate::rt::catch::{self, Cause};
use core::convert::Infallible;
use core::fmt::Debug;

/// What a test on the target may return, as `std::process::Termination` is on the host.
#[diagnostic::on_unimplemented(
    message = "a test cannot return `{Self}`",
    note = "return `()`, or a `Result<(), E>` whose `E` is `Debug`"
)]
pub trait Termination {
    /// Fails the running test if this is an error, and prints it.
    fn report(self);
}

impl Termination for () {
    fn report(self) {}
}

impl Termination for Infallible {
    fn report(self) {}
}

impl<T: Termination, E: Debug> Termination for Result<T, E> {
    fn report(self) {
        match self {
            Ok(value) => value.report(),
            Err(error) => {
                catch::notice(Cause::ReturnedError);
                eprintln!("Error: {error:?}");
            }
        }
    }
}
