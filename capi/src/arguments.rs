//! C's pointers, strings, numbers and text buffers, checked.

use crate::status::{Result, fail, given, hotcore_status};
use crate::terminated::Terminated;
use core::ffi::{CStr, c_char};
use core::fmt::{Display, Write};
use core::mem::MaybeUninit;

/// The member of a C enumeration. It arrives as a number, since C lets it hold any.
pub fn member<T: Copy>(all: &[T], number: u32, name: &str) -> Result<T> {
    let unknown = || fail(hotcore_status::Argument, format_args!("{number} is no {name}"));
    all.get(number as usize).copied().ok_or_else(unknown)
}

/// # Safety
/// `start` is null, or leads to `count` items that live for `'a`.
pub unsafe fn items<'a, T>(start: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    given((!start.is_null()).then_some(()), name)?;
    // SAFETY: the caller's promise.
    Ok(unsafe { core::slice::from_raw_parts(start, count) })
}

/// # Safety
/// `start` is null, or leads to room for `count` items that nothing else uses for `'a`.
pub unsafe fn room<'a, T>(
    start: *mut T,
    count: usize,
    name: &str,
) -> Result<&'a mut [MaybeUninit<T>]> {
    given((!start.is_null()).then_some(()), name)?;
    // SAFETY: the caller's promise.
    Ok(unsafe { core::slice::from_raw_parts_mut(start.cast(), count) })
}

pub fn utf8<'a>(bytes: &'a [u8], name: &str) -> Result<&'a str> {
    str::from_utf8(bytes)
        .map_err(|_| fail(hotcore_status::Argument, format_args!("{name} is not UTF-8")))
}

/// # Safety
/// `start` is null, or a C string that lives for `'a`.
pub unsafe fn string<'a>(start: *const c_char, name: &str) -> Result<&'a str> {
    given((!start.is_null()).then_some(()), name)?;
    // SAFETY: the caller's promise.
    utf8(unsafe { CStr::from_ptr(start) }.to_bytes(), name)
}

/// # Safety
/// `text` is null, or leads to `size` writable bytes.
pub unsafe fn print(text: *mut c_char, size: usize, what: impl Display) -> Result {
    given((!text.is_null()).then_some(()), "text")?;
    // SAFETY: the caller's promise.
    let mut out = unsafe { Terminated::new(text, size) };
    out.write_str("").and_then(|()| write!(out, "{what}")).map_err(|_| {
        fail(hotcore_status::Full, format_args!("the text buffer is full: it holds {size} bytes"))
    })
}
