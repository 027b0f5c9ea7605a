//! The FPU between a trap and its handler. `dispatch.s` saves the trapped code's floats only once
//! the handler uses any.

use crate::arch::fpu::Fsr;
use core::arch::asm;

/// Saves any floats that a trap's frame is still owed.
#[inline(always)]
pub fn settle_fpu() {
    // SAFETY: the read only traps to the runtime, and `%fprs` is put back.
    unsafe {
        asm!(
            "rd %fprs, {fprs}",
            "wr %g0, 4, %fprs",
            "rd %asr19, {gsr}",
            "wr {fprs}, 0, %fprs",
            fprs = out(reg) _,
            gsr = out(reg) _,
            options(nostack, preserves_flags),
        );
    }
}

/// Turns the FPU on, rounding to nearest, with no traps or flags.
pub fn reset_fpu() {
    // SAFETY: this state is what rustc assumes.
    unsafe {
        forget_floats(None);
        asm!("wr %g0, 4, %fprs");
        Fsr::default().write();
    }
}

/// Cancels the debt to the trap's frame with this `%sp`, or to any.
///
/// # Safety
///
/// That frame never resumes its trapped code.
#[inline(always)]
pub(super) unsafe fn forget_floats(frame: Option<usize>) {
    // SAFETY: the caller's promise. In between, the operands are in no global register.
    unsafe {
        asm!(
            "rdpr %pstate, %o2",
            "wrpr %g0, 5, %pstate",
            "movrz %o0, %g7, %o0",
            "xor %o0, %g7, %o0",
            "movrz %o0, 0, %g7",
            "wrpr %o2, 0, %pstate",
            inout("o0") frame.unwrap_or(0) => _,
            out("o2") _,
            options(nostack, preserves_flags),
        );
    }
}
