//! The routines that compiled code calls.

use core::ptr;

use super::activation::Words;
use super::frames::unwind;
use super::shortcut::Shortcut;
use crate::exec::image::machine_code::abi::Word;
use crate::exec::runtime::Error;
use crate::rt::cpu::stack_pointer;

unsafe extern "C" {
    fn memmove(to: *mut u8, from: *const u8, bytes: usize) -> *mut u8;
}

/// Each routine's word, and its address. `fmod` is large, so it is linked only for code that needs it.
#[inline(always)]
pub(super) fn routines(has_remainder: bool) -> [(Word, *const ()); 3] {
    [
        (Word::Native, native as *const ()),
        (Word::Move, memmove as *const ()),
        (Word::Remainder, if has_remainder { remainder as *const () } else { ptr::null() }),
    ]
}

/// # Safety
///
/// Compiled code calls it, as [`Word::Native`] says.
unsafe extern "C" fn native(slots: *const u64, method: usize) -> u64 {
    // SAFETY: the caller's promise. Its frame has room for a slot even if there are no arguments.
    unsafe {
        let words = Words::current();
        let activation = words.activation();
        (*activation).exit.write(stack_pointer());
        let shortcuts = ptr::with_exposed_provenance::<Shortcut>(words.get(Word::Shortcuts));
        match (*shortcuts.add(method)).function()(&mut (*activation).caller, method, slots) {
            Some(result) if !words.is_overdue() => result,
            _ => fail(),
        }
    }
}

/// # Safety
///
/// [`native`] calls it.
#[cold]
#[inline(never)]
unsafe fn fail() -> ! {
    // SAFETY: the caller's promise.
    unsafe {
        let activation = Words::current().activation();
        unwind(activation, (*activation).caller.failure.take().unwrap_or(Error::TimedOut))
    }
}

extern "C" fn remainder(dividend: f64, divisor: f64) -> f64 {
    libm::fmod(dividend, divisor)
}
