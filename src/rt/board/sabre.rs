//! Sabre, the PCI host bridge in an UltraSPARC IIi, as the controller of devices' interrupts.
//!
//! A source is an interrupt number (INO). Those below 32 are the four pins of each of eight PCI slots,
//! and the pins of a slot share one mapping register. The rest are on-board devices.

use super::{InterruptController, PciHost};
use crate::arch::cpu;
use crate::rt::trap::Kind;
use core::ptr::{self, NonNull};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use volatile::VolatilePtr;

#[cfg(board = "openboot")]
pub const REGISTERS_SIZE: usize = 0x2000;
const SLOT_MAPS: usize = 0xc00;
const ON_BOARD_MAPS: usize = 0x1000;
const SLOT_CLEARS: usize = 0x1400;
const ON_BOARD_CLEARS: usize = 0x1800;
const MAP_VALID: u64 = 1 << 31;
const IDLE: u64 = 0;

const FIRST_ON_BOARD: u8 = 0x20;
const END_OF_SOURCES: u8 = 0x30;

/// The sources that are on, a bit each.
static ENABLED: AtomicUsize = AtomicUsize::new(0);

/// Gives the address at which the bridge's registers are mapped.
pub trait Sabre {
    fn base(&self) -> usize;
}

/// One of a source's registers, from the slots' or from the on-board devices'.
fn register(base: usize, source: u8, slots: usize, on_board: usize) -> VolatilePtr<'static, u64> {
    let offset = match source.checked_sub(FIRST_ON_BOARD) {
        None => slots,
        Some(index) => on_board + 8 * usize::from(index),
    };
    // SAFETY: the board has mapped the bridge, whose registers have 64 bits.
    unsafe {
        VolatilePtr::new(NonNull::new_unchecked(ptr::with_exposed_provenance_mut(base + offset)))
    }
}

impl<Bridge: Sabre> InterruptController for Bridge {
    fn trap_of(&self, source: u8) -> Option<Kind> {
        (source < END_OF_SOURCES).then_some(Kind::INTERRUPT_VECTOR)
    }

    fn set_enabled(&self, source: u8, is_on: bool) {
        let enabled = ENABLED.load(Relaxed) & !(1 << source) | usize::from(is_on) << source;
        ENABLED.store(enabled, Relaxed);
        let sharers = if source < FIRST_ON_BOARD { 0xf << (source & !3) } else { 1 << source };
        let valid = if enabled & sharers != 0 { MAP_VALID } else { 0 };
        let slot = SLOT_MAPS + 8 * usize::from(source / 4);
        register(self.base(), source, slot, ON_BOARD_MAPS).update(|map| map & !MAP_VALID | valid);
        // A request from before may have reached the CPU, or have left the source's state busy.
        if !is_on && cpu::pending_interrupt_vector().is_some_and(|it| it as u8 & 0x3f == source) {
            cpu::finish_interrupt_vector();
        }
        clear(self.base(), source);
    }

    fn pending(&self, trap: Kind) -> Option<u8> {
        let vector = cpu::pending_interrupt_vector().filter(|_| trap == Kind::INTERRUPT_VECTOR);
        vector.map(|number| number as u8 & 0x3f)
    }

    fn finish(&self, source: u8) {
        cpu::finish_interrupt_vector();
        clear(self.base(), source);
    }
}

fn clear(base: usize, source: u8) {
    register(base, source, SLOT_CLEARS + 8 * usize::from(source), ON_BOARD_CLEARS).write(IDLE);
}

/// The bus of a bridge with its registers at `base` and its memory space at `memory`.
pub fn pci_host(base: u64, memory: u64) -> PciHost {
    PciHost { configuration: base + 0x100_0000, io: base + 0x200_0000, memory, source_of }
}

/// The wiring of an Ultra 5. Its two buses are behind functions 0 and 1 of device 1, and the second
/// has the on-board network and disk controllers.
fn source_of(bridge: u8, slot: u8, pin: u8) -> Option<u8> {
    match (bridge, slot) {
        (0x08, _) => Some((0x10 + 4 * slot + pin) % FIRST_ON_BOARD),
        (0x09, 1) => Some(0x21),
        (0x09, 3) => Some(0x20),
        (0x09, _) => Some((4 * slot + pin) % FIRST_ON_BOARD),
        _ => None,
    }
}
