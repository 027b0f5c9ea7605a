//! The GPTIMER. Its first timer counts the ticks, and its second is the alarm.

use super::irqmp;
use super::registers::Registers;
use crate::rt::cpu::uninterrupted;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub const ID: u16 = 0x011;
pub static GPTIMER: Registers = Registers::new();

const PRESCALER_RELOAD: usize = 4;
const CONFIGURATION: usize = 8;
const COUNTER: usize = 0x10;
const ALARM: usize = 0x20;
// Each timer's registers.
const VALUE: usize = 0;
const RELOAD: usize = 4;
const CONTROL: usize = 8;

const TIMERS: u32 = 7;
const HAS_SEPARATE_INTERRUPTS: u32 = 1 << 8;
const RUN_FOR_EVER: u32 = 3;
const INTERRUPT: u32 = 8;

/// What a boot loader makes of the system's clock with the prescaler.
const LOADERS_RATE: u32 = 1_000_000;
/// The alarm always rings within this many ticks, so that no turn of the counter is missed.
const LONGEST_ALARM: u32 = 1 << 31;

/// How much faster than the boot loader's the ticks are, as a power of two.
static SPEED_UP: AtomicU32 = AtomicU32::new(0);
/// The halves of the last count that was read. They change only with interrupts off.
static TURNS: AtomicU32 = AtomicU32::new(0);
static LAST: AtomicU32 = AtomicU32::new(0);

/// Whether start-up has found one, with both timers.
pub fn is_usable() -> bool {
    GPTIMER.is_found() && GPTIMER.at(CONFIGURATION).read() & TIMERS >= 2
}

/// Starts the count. To tell single instructions apart, QEMU's ticks must be `fine`.
pub fn init(fine: bool) {
    if fine {
        // QEMU's clock runs at 40 MHz.
        GPTIMER.at(PRESCALER_RELOAD).write(9);
        SPEED_UP.store(2, Relaxed);
    }
    start(COUNTER, u32::MAX, u32::MAX, RUN_FOR_EVER);
    ring_in(LONGEST_ALARM);
}

fn start(timer: usize, value: u32, reload: u32, control: u32) {
    GPTIMER.at(timer + RELOAD).write(reload);
    GPTIMER.at(timer + VALUE).write(value);
    GPTIMER.at(timer + CONTROL).write(control);
}

/// It never branches on the count, so it always takes as many instructions.
#[inline(never)]
pub fn ticks() -> u64 {
    uninterrupted(|| {
        let now = !GPTIMER.at(COUNTER + VALUE).read();
        let before = u64::from(TURNS.load(Relaxed)) << 32 | u64::from(LAST.load(Relaxed));
        let count = before + u64::from(now.wrapping_sub(before as u32));
        TURNS.store((count >> 32) as u32, Relaxed);
        LAST.store(now, Relaxed);
        count
    })
}

pub fn ticks_per_second() -> u32 {
    LOADERS_RATE << SPEED_UP.load(Relaxed)
}

pub fn cycles_per_tick() -> u32 {
    GPTIMER.at(PRESCALER_RELOAD).read() + 1
}

pub fn alarm_source() -> u8 {
    GPTIMER.interrupt() + u8::from(GPTIMER.at(CONFIGURATION).read() & HAS_SEPARATE_INTERRUPTS != 0)
}

pub fn set_alarm(deadline: u64) {
    GPTIMER.at(ALARM + CONTROL).write(0);
    ring_in(deadline.saturating_sub(ticks()).min(LONGEST_ALARM.into()) as u32);
}

#[inline(always)]
fn ring_in(ticks: u32) {
    let source = alarm_source();
    irqmp::clear(source);
    irqmp::set_enabled(source, true);
    start(ALARM, ticks, LONGEST_ALARM, RUN_FOR_EVER | INTERRUPT);
}
