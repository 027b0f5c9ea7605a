//! The privileged registers behind interrupts and the tick timer.

use core::arch::asm;

const PSTATE_IE: u64 = 2;

fn pstate() -> u64 {
    let pstate;
    // SAFETY: the read has no effect.
    unsafe { asm!("rdpr %pstate, {}", out(reg) pstate, options(nostack, preserves_flags)) };
    pstate
}

pub fn interrupts_are_enabled() -> bool {
    pstate() & PSTATE_IE != 0
}

/// # Safety
///
/// Turning them on must not end another's critical section.
pub unsafe fn set_interrupts(enabled: bool) {
    let pstate = pstate() & !PSTATE_IE | if enabled { PSTATE_IE } else { 0 };
    // SAFETY: only IE changes. The block is not `nomem`, so memory accesses stay on their side.
    unsafe { asm!("wrpr {}, 0, %pstate", in(reg) pstate, options(nostack, preserves_flags)) };
}

/// Lets every interrupt level through, once interrupts are on.
pub fn unmask_levels() {
    // SAFETY: critical sections rest on IE, and not on the level.
    unsafe { asm!("wrpr %g0, 0, %pil", options(nostack, preserves_flags)) };
}

/// Interrupts at level 14 when `%tick` equals `tick`. Bit 63 turns the comparison off.
#[inline(never)]
pub fn set_tick_compare(tick: u64) {
    // SAFETY: at most causes an interrupt.
    unsafe {
        asm!(
            // Blackbird, an UltraSPARC II, can lose the write unless it starts a line of the
            // instruction cache and is read back.
            "ba,a 2f",
            ".balign 64",
            "2: wr {}, 0, %asr23",
            "rd %asr23, %g0",
            in(reg) tick,
            options(nostack, preserves_flags),
        );
    }
}

/// Sets bits of `SOFTINT`: bit `n` asks for level `n`, and bit 0 is the tick timer's.
pub fn raise_soft_interrupts(bits: u64) {
    // SAFETY: at most causes an interrupt.
    unsafe { asm!("wr {}, 0, %asr20", in(reg) bits, options(nostack, preserves_flags)) };
}

/// Clears bits of `SOFTINT`.
pub fn clear_soft_interrupts(bits: u64) {
    // SAFETY: at most withdraws an interrupt.
    unsafe { asm!("wr {}, 0, %asr21", in(reg) bits, options(nostack, preserves_flags)) };
}

/// The number in the interrupt vector that has arrived, until it is finished.
pub fn pending_interrupt_vector() -> Option<u64> {
    const BUSY: u64 = 0x20;
    let (status, number): (u64, u64);
    // SAFETY: the reads have no effect.
    unsafe {
        asm!("ldxa [%g0] 0x49, {}", out(reg) status, options(nostack, preserves_flags));
        asm!("ldxa [{0}] 0x7f, {0}", inout(reg) 0x40_u64 => number, options(nostack, preserves_flags));
    }
    (status & BUSY != 0).then_some(number)
}

/// Clears the busy bit of the interrupt receive register, so that another vector can arrive.
pub fn finish_interrupt_vector() {
    // SAFETY: the store changes only whether the CPU accepts the next interrupt vector.
    unsafe { asm!("stxa %g0, [%g0] 0x49", "membar #Sync", options(nostack, preserves_flags)) };
}
