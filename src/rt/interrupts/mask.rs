//! Critical sections.

use crate::rt::cpu;

/// Whether an interrupt can be taken now.
pub fn are_enabled() -> bool {
    cpu::interrupts_are_enabled()
}

/// Turns interrupts on.
///
/// # Safety
///
/// The call must not be inside a critical section or a trap handler.
pub unsafe fn enable() {
    // SAFETY: the caller's promise.
    unsafe { cpu::set_interrupts(true) }
}

/// Turns interrupts off, and returns whether they were on.
pub fn disable() -> bool {
    let were_enabled = are_enabled();
    // SAFETY: turning them off ends no critical section.
    unsafe { cpu::set_interrupts(false) };
    were_enabled
}

/// Runs `work` in a critical section: an interrupt waits until it returns. Calls may nest.
pub fn free<T>(work: impl FnOnce() -> T) -> T {
    cpu::without_interrupts(work)
}

#[cfg(all(bare_metal, feature = "critical-section"))]
const _: () = {
    struct SingleCpu;
    critical_section::set_impl!(SingleCpu);

    // SAFETY: the runtime runs one CPU, and both calls are compiler barriers.
    unsafe impl critical_section::Impl for SingleCpu {
        unsafe fn acquire() -> bool {
            disable()
        }

        unsafe fn release(were_enabled: bool) {
            // SAFETY: the caller releases sections in the reverse order of acquiring them.
            unsafe { cpu::set_interrupts(were_enabled) }
        }
    }
};
