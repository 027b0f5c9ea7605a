//! The library's one error.

use std::fmt;

/// Why a JVM cannot be opened or read. It displays as one line, with its causes and any cure.
///
/// ```
/// let error = hotcore_host::open("Cargo.toml").unwrap_err();
/// assert!(error.to_string().starts_with("Cargo.toml: not a core file"));
/// ```
pub struct Error(pub(crate) anyhow::Error);

/// A result whose error is this library's.
pub type Result<T> = std::result::Result<T, Error>;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.0)
    }
}

/// The same line, since this is what a `main` that returns the error prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
