//! The interrupts that the CPU raises itself: by software, and by its tick timer.

use crate::arch::{self, cpu};

/// In `%tick` this bit is no part of the count, and in the compare register it turns the timer off.
const TIMER_OFF: u64 = 1 << 63;
/// The bit of `SOFTINT` that the tick timer sets. It interrupts at level 14.
const TICK_MATCH: u64 = 1;
const TICK_LEVEL: u8 = 14;

/// Asks for the interrupt of a level from 1 to 15, or withdraws it.
pub fn force_level(level: u8, is_on: bool) {
    match is_on {
        true => cpu::raise_soft_interrupts(1 << level),
        false => cpu::clear_soft_interrupts(1 << level),
    }
}

/// Withdraws the timer's interrupt, and asks for it again at `deadline`: from 2⁶³ on, never.
pub fn set_tick_alarm(deadline: u64) {
    cpu::set_tick_compare(TIMER_OFF);
    cpu::clear_soft_interrupts(TICK_MATCH | 1 << TICK_LEVEL);
    cpu::set_tick_compare(deadline);
    // The CPU tests for equality, so it would never see a deadline that has passed.
    if deadline <= arch::tick() & !TIMER_OFF {
        force_level(TICK_LEVEL, true);
    }
}
