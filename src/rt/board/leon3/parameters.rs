//! The runner's parameters: `name=value\0` again and again, and then one more `\0`, at the top of RAM.

use core::ffi::{CStr, c_char};
use core::ptr::NonNull;

unsafe extern "C" {
    /// The linker script leaves it null, and the runner fills it in.
    safe static __parameters: Option<NonNull<c_char>>;
}

/// Where the block starts, if there is a runner.
#[inline(always)]
pub fn block() -> Option<NonNull<c_char>> {
    __parameters
}

pub fn get(name: &str) -> Option<&'static [u8]> {
    let mut next = block()?;
    loop {
        // SAFETY: the block is such strings up to an empty one, and nothing writes to it.
        let entry = unsafe { CStr::from_ptr(next.as_ptr()) }.to_bytes();
        if let Some([b'=', value @ ..]) = entry.strip_prefix(name.as_bytes()) {
            return Some(value);
        }
        if entry.is_empty() {
            return None;
        }
        // SAFETY: another string follows each that is not empty.
        next = unsafe { next.add(entry.len() + 1) };
    }
}
