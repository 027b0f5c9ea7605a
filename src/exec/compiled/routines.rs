//! The routines that compiled code calls.

use super::activation::Words;
use super::frames::unwind;
use crate::exec::image::machine_code::abi::Word;
use crate::exec::runtime::Error;
use crate::rt::cpu::stack_pointer;

unsafe extern "C" {
    fn memmove(to: *mut u8, from: *const u8, bytes: usize) -> *mut u8;
}

/// Each routine's word, and its address.
pub(super) fn routines() -> [(Word, *const ()); 3] {
    [
        (Word::Native, native as *const ()),
        (Word::Move, memmove as *const ()),
        (Word::Remainder, remainder as *const ()),
    ]
}

/// # Safety
///
/// Compiled code calls it, as [`Word::Native`] says.
unsafe extern "C" fn native(slots: *const u64, method: usize) -> u64 {
    // SAFETY: the caller's promise. Its frame has room for a slot even if there are no arguments.
    unsafe {
        let activation = Words::current().activation();
        (*activation).exit.write(stack_pointer());
        let caller = &mut (*activation).caller;
        match caller.call(method as u16, slots) {
            Some(result) => result,
            None => unwind(activation, caller.failure.take().unwrap_or(Error::Corrupt)),
        }
    }
}

extern "C" fn remainder(dividend: f64, divisor: f64) -> f64 {
    libm::fmod(dividend, divisor)
}
