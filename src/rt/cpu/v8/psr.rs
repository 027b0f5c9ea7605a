//! The processor state register, which turns interrupts, traps and the FPU on and off.
//!
//! It also holds the number of the current window, which a switch of stacks changes. So it may be
//! read and written back only while interrupts are off.

use crate::rt::trap::{Kind, Trap};
use core::arch::asm;

pub(super) const TRAPS_ENABLED: u32 = 0x20;
/// The highest interrupt level that is masked.
pub(super) const LEVEL: u32 = 0xf00;

#[inline(always)]
fn read() -> u32 {
    let value;
    // SAFETY: it only reads a register.
    unsafe { asm!("rd %psr, {}", out(reg) value, options(nostack, preserves_flags)) };
    value
}

/// # Safety
///
/// Interrupts are off, and the new state is sound.
#[inline(always)]
unsafe fn change(set: u32, clear: u32) {
    // SAFETY: the caller's promise. The write may take three instructions to have its effect.
    unsafe {
        asm!(
            "rd %psr, {state}",
            "andn {state}, {clear}, {state}",
            "wr {state}, {set}, %psr",
            "nop; nop; nop",
            state = out(reg) _,
            set = in(reg) set,
            clear = in(reg) set | clear,
            options(nostack),
        );
    }
}

/// Only a trap can change the level while interrupts are on.
#[inline(always)]
fn mask_interrupts() {
    // SAFETY: the trap changes nothing but the level.
    unsafe { asm!("ta {}", const Kind::MASK_INTERRUPTS, options(nostack, preserves_flags)) };
}

/// Whether an interrupt below level 15 can be taken now.
#[inline(always)]
pub fn interrupts_are_enabled() -> bool {
    read() & LEVEL != LEVEL
}

/// Turns interrupts on or off. It is a compiler barrier.
///
/// # Safety
///
/// Turning them on must end no critical section.
#[inline(never)]
pub unsafe fn set_interrupts(are_on: bool) {
    // SAFETY: the caller's promise.
    unsafe {
        match (interrupts_are_enabled(), are_on) {
            (true, false) => mask_interrupts(),
            (false, true) => change(0, LEVEL),
            _ => {}
        }
    }
}

/// As [`without_interrupts`](crate::rt::cpu::without_interrupts), but inline: larger, and quicker in a
/// handler, where they are off already.
#[inline(always)]
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let were_enabled = interrupts_are_enabled();
    if were_enabled {
        mask_interrupts();
    }
    let result = work();
    if were_enabled {
        // SAFETY: there is no critical section around this one.
        unsafe { change(0, LEVEL) };
    }
    result
}

/// Turns the FPU on, and returns whether the chip has one. Interrupts must be off.
#[inline(always)]
pub(super) fn enable_fpu() -> bool {
    // SAFETY: the callers keep the floats of the code that a handler has interrupted.
    unsafe { change(Trap::FPU_ENABLED, 0) };
    read() & Trap::FPU_ENABLED != 0
}

/// Halts the CPU in error mode, which gives a debug monitor control and ends QEMU.
pub fn stop() -> ! {
    // SAFETY: nothing runs after a trap that is taken while traps are off.
    unsafe {
        mask_interrupts();
        change(0, TRAPS_ENABLED);
        asm!("ta 0", options(noreturn, nostack))
    }
}
