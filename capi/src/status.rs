//! Status codes, and the text of errors.

use crate::terminated::Terminated;
use core::ffi::c_char;
use core::fmt::{Display, Write};
use core::mem::MaybeUninit;
use hotcore::frame::FrameError;
use hotcore::oops::Error;

/// How a call ended.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum hotcore_status {
    /// It succeeded.
    Ok,
    /// An argument is null, out of range or not initialised.
    Argument,
    /// There is no such table, row, field, element or slot.
    NotFound,
    /// The VM's memory cannot be read at some address.
    Memory,
    /// The bytes are not the file, tables, object or klass that they should be.
    Damaged,
    /// The object or slot is of another type.
    WrongType,
    /// The caller's storage is too small.
    Full,
    /// Division by zero, or an operation that these kinds lack.
    Arithmetic,
}

/// Why a call failed.
#[repr(C)]
pub struct hotcore_error {
    /// What the call returned.
    pub status: hotcore_status,
    /// One line of UTF-8 that ends in NUL, cut short if need be.
    pub text: [c_char; 188],
}

pub type Result<T = ()> = core::result::Result<T, hotcore_error>;

/// cbindgen:ignore
pub type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

#[cold]
pub fn fail(status: hotcore_status, cause: impl Display) -> hotcore_error {
    let mut text = [0; _];
    write!(Terminated::within(&mut text), "{cause}").ok();
    hotcore_error { status, text }
}

pub fn damaged(cause: impl Display) -> hotcore_error {
    fail(hotcore_status::Damaged, cause)
}

pub fn given<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| is_null(name))
}

#[cold]
#[inline(never)]
fn is_null(name: &str) -> hotcore_error {
    fail(hotcore_status::Argument, format_args!("{name} is null"))
}

/// Runs the body of an exported function.
#[inline(always)]
pub fn report(error: Out<hotcore_error>, body: impl FnOnce() -> Result) -> hotcore_status {
    let Err(failure) = body() else { return hotcore_status::Ok };
    let status = failure.status;
    if let Some(error) = error {
        error.write(failure);
    }
    status
}

/// Runs the body of an exported function that has one result.
#[inline(always)]
pub fn answer<T>(
    out: Out<T>,
    error: Out<hotcore_error>,
    body: impl FnOnce() -> Result<T>,
) -> hotcore_status {
    report(error, || {
        given(out, "out")?.write(body()?);
        Ok(())
    })
}

impl From<Error> for hotcore_error {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Memory(_) => hotcore_status::Memory,
            Error::Missing(_) | Error::NoField(_) | Error::OutOfBounds { .. } => {
                hotcore_status::NotFound
            }
            Error::Expected(..) => hotcore_status::WrongType,
            Error::Full { .. } => hotcore_status::Full,
            _ => hotcore_status::Damaged,
        };
        fail(status, error)
    }
}

impl From<FrameError> for hotcore_error {
    fn from(error: FrameError) -> Self {
        let status = match error {
            FrameError::WrongKind { .. } => hotcore_status::WrongType,
            FrameError::DescriptorFull { .. } | FrameError::StackFull { .. } => {
                hotcore_status::Full
            }
            FrameError::Duplicate(_) => hotcore_status::Argument,
            _ => hotcore_status::NotFound,
        };
        fail(status, error)
    }
}
