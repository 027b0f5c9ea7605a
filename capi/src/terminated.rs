//! Text in a C buffer.

use core::ffi::c_char;
use core::fmt::{self, Write};
use core::marker::PhantomData;

/// Writes whole characters to a buffer, and keeps a NUL after them.
pub struct Terminated<'a> {
    next: *mut c_char,
    left: usize,
    buffer: PhantomData<&'a mut [c_char]>,
}

impl<'a> Terminated<'a> {
    /// # Safety
    /// `start` leads to `size` bytes that only this writes for `'a`.
    pub unsafe fn new(start: *mut c_char, size: usize) -> Self {
        Self { next: start, left: size, buffer: PhantomData }
    }

    pub fn within(buffer: &'a mut [c_char]) -> Self {
        Self { next: buffer.as_mut_ptr(), left: buffer.len(), buffer: PhantomData }
    }
}

impl Write for Terminated<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let length = text.floor_char_boundary(self.left.checked_sub(1).ok_or(fmt::Error)?);
        // SAFETY: `left` bytes remain at `next`, which is more than `length`.
        unsafe {
            self.next.copy_from_nonoverlapping(text.as_ptr().cast(), length);
            self.next = self.next.add(length);
            self.next.write(0);
        }
        self.left -= length;
        if length == text.len() { Ok(()) } else { Err(fmt::Error) }
    }

    /// Names and strings arrive a letter at a time, so this spares each a call to `memcpy`.
    fn write_char(&mut self, letter: char) -> fmt::Result {
        if !letter.is_ascii() || self.left < 2 {
            return self.write_str(letter.encode_utf8(&mut [0; 4]));
        }
        // SAFETY: at least two bytes remain at `next`.
        unsafe {
            self.next.cast::<[u8; 2]>().write([letter as u8, 0]);
            self.next = self.next.add(1);
        }
        self.left -= 1;
        Ok(())
    }
}
