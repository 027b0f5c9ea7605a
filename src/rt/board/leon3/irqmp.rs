//! The IRQMP, as CPU 0 sees it. Sources 1 to 15 interrupt at their own level. Where a chip has
//! sources 16 to 31, they share one of those levels.

use super::registers::Registers;
use crate::rt::cpu::uninterrupted;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub const ID: u16 = 0x00d;
pub static IRQMP: Registers = Registers::new();

const PENDING: usize = 0x04;
const FORCE: usize = 0x08;
const CLEAR: usize = 0x0c;
const STATUS: usize = 0x10;
const MASK: usize = 0x40;
const EXTENDED_SOURCE: usize = 0xc0;

/// The sources that are on. The mask also lets through each level that is forced.
static ENABLED: AtomicU32 = AtomicU32::new(0);

pub fn init() {
    IRQMP.at(MASK).write(0);
    IRQMP.at(FORCE).write(0);
    IRQMP.at(CLEAR).write(!0);
}

/// The level at which a source interrupts, or 0 if the chip has no such source.
#[inline(always)]
pub fn level_of(source: u8) -> u8 {
    match source {
        ..16 => source,
        16..32 => (IRQMP.at(STATUS).read() >> 16) as u8 & 0xf,
        _ => 0,
    }
}

/// The source behind an interrupt that has just been taken.
pub fn source_at(level: u8) -> u8 {
    let extended = (level == level_of(16)).then(|| IRQMP.at(EXTENDED_SOURCE).read() as u8 & 0x1f);
    extended.filter(|&source| source != 0).unwrap_or(level)
}

fn with_bit(bits: u32, index: u8, is_on: bool) -> u32 {
    let bit = 1_u32.wrapping_shl(index.into());
    if is_on { bits | bit } else { bits & !bit }
}

/// Interrupts must be off.
#[inline(always)]
pub fn set_enabled(source: u8, is_on: bool) {
    ENABLED.store(with_bit(ENABLED.load(Relaxed), source, is_on), Relaxed);
    update_mask();
}

pub fn force(level: u8, is_on: bool) {
    uninterrupted(|| {
        IRQMP.at(FORCE).update(|forced| with_bit(forced, level, is_on));
        update_mask();
    });
}

fn update_mask() {
    IRQMP.at(MASK).write(ENABLED.load(Relaxed) | IRQMP.at(FORCE).read());
}

/// Interrupts as if the source had.
pub fn raise(source: u8) {
    let register = if source < 16 { FORCE } else { PENDING };
    IRQMP.at(register).update(|bits| with_bit(bits, source, true));
}

/// Withdraws a source's interrupt.
pub fn clear(source: u8) {
    IRQMP.at(CLEAR).write(with_bit(0, source, true));
}
