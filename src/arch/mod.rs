//! Single SPARC instructions. Present on bare metal only.

#[cfg(all(cpu = "v9", feature = "rt-base"))]
pub(crate) mod cpu;
pub mod fpu;
#[cfg(all(cpu = "v9", feature = "kinds"))]
pub(crate) mod vis;

/// A V9 CPU's cycle counter, `%tick`. Bit 63 is a flag, which cancels in a difference.
#[cfg(cpu = "v9")]
#[inline(always)]
pub fn tick() -> u64 {
    let register: u64;
    // SAFETY: the read has no effect. It is not `nomem`, so memory accesses stay on their side.
    unsafe {
        core::arch::asm!("rd %tick, {}", out(reg) register, options(nostack, preserves_flags))
    };
    register
}
