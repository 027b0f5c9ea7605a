//! Single SPARC V9 instructions. Present on bare-metal sparc64 only.

#[cfg(feature = "rt-base")]
pub(crate) mod cpu;
pub mod fpu;
#[cfg(feature = "kinds")]
pub(crate) mod vis;

use core::arch::asm;

/// The CPU's cycle counter, `%tick`. Bit 63 is a flag, which cancels in a difference.
#[inline(always)]
pub fn tick() -> u64 {
    let register: u64;
    // SAFETY: the read has no effect. It is not `nomem`, so memory accesses stay on their side.
    unsafe { asm!("rd %tick, {}", out(reg) register, options(nostack, preserves_flags)) };
    register
}
