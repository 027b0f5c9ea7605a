//! A place to come back to from any depth of calls, as with C's `setjmp` and `longjmp`.

use crate::arch::fpu::Fsr;
use core::cell::Cell;

core::arch::global_asm!(
    ".section .text.hotcore_catch, \"ax\", @progbits",
    ".balign 4",
    ".global hotcore_catch, hotcore_throw",
    // With the callers' windows on the stack, two registers are enough to return to them.
    "hotcore_catch:",
    "    save %sp, -176, %sp",
    "    flushw",
    "    stx %fp, [%i0]",
    "    stx %i7, [%i0 + 8]",
    "    call %i1",
    "     nop",
    "    ret",
    "     restore %g0, 1, %o0",
    ".type hotcore_catch, @function",
    ".size hotcore_catch, . - hotcore_catch",
    "hotcore_throw:",
    "    flushw",
    // No compiled Java is running any more.
    "    clr %g6",
    "    ldx [%o0], %fp",
    "    ldx [%o0 + 8], %i7",
    "    ret",
    "     restore %g0, 0, %o0",
    ".text",
);

unsafe extern "C" {
    fn hotcore_catch(landing: *mut [usize; 2], body: extern "C" fn()) -> bool;
    fn hotcore_throw(landing: *const [usize; 2]) -> !;
}

/// The `%fp` and `%i7` of a call to [`run`](Self::run).
#[derive(Default)]
pub struct Landing(Cell<[usize; 2]>);

impl Landing {
    /// Calls `body`. The result is whether it returned, and did not [`jump`](Self::jump).
    pub fn run(&self, body: extern "C" fn()) -> bool {
        // SAFETY: it writes the two words, and calls `body` by the ABI.
        unsafe { hotcore_catch(self.0.as_ptr(), body) }
    }

    /// Ends the call to [`run`](Self::run).
    ///
    /// # Safety
    ///
    /// That call must be under way. Nothing in the frames below it is dropped.
    pub unsafe fn jump(&self) -> ! {
        // SAFETY: `hotcore_catch` filled the landing, and its callers' frames are still whole.
        unsafe { hotcore_throw(self.0.as_ptr()) }
    }
}

/// Turns the FPU on, rounding to nearest, with no traps or flags.
pub fn reset_fpu() {
    // SAFETY: this state is what rustc assumes.
    unsafe {
        core::arch::asm!("wr %g0, 4, %fprs");
        Fsr::default().write();
    }
}
