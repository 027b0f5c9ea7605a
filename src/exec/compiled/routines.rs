//! The routines that compiled code calls.

use core::ptr;

use super::activation::Words;
use super::frames::unwind;
use super::needs::Needs;
use crate::exec::image::machine_code::abi::Word;
use crate::exec::runtime::{Caller, Error, Machine, SlotFunction};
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

/// Sets the routines' words. `natives` has a word for each method, and lasts as the machine does.
#[inline(always)]
pub(super) fn install(machine: &mut Machine<'_>, natives: &mut [u64], needs: Needs) {
    for (method, word) in natives.iter_mut().enumerate() {
        let direct = needs.typed_natives.then(|| machine.direct_function(method as u16));
        let function = direct.flatten().unwrap_or(any_native);
        *word = (function as *const ()).expose_provenance() as u64;
    }
    machine.heap.set_word(Word::Natives, natives.as_ptr().expose_provenance() as u64);
    for (word, routine) in routines(needs.remainder) {
        machine.heap.set_word(word, routine.addr() as u64);
    }
}

/// # Safety
///
/// As for [`Caller::call`].
unsafe fn any_native(
    caller: &mut Caller<'_, '_, '_>,
    method: u16,
    slots: *const u64,
) -> Option<u64> {
    // SAFETY: the caller's promise.
    unsafe { caller.call(method, slots) }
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
        let natives = ptr::with_exposed_provenance::<SlotFunction>(words.get(Word::Natives));
        match (*natives.add(method))(&mut (*activation).caller, method as u16, slots) {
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
