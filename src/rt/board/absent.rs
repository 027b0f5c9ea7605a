//! A host's stand-in for a board, so that firmware is checked and documented there.

use super::Board;
use crate::rt::cpu::absent;
use crate::rt::trap::Kind;

/// The board that the target and the features choose: `sun4u`, `openboot` or `leon3`. On a host
/// its methods panic.
#[derive(Clone, Copy, Debug)]
pub struct Absent;

// SAFETY: it names no memory.
unsafe impl Board for Absent {
    fn ram_end(&self) -> usize {
        absent()
    }

    fn power_off(&self) -> ! {
        absent()
    }

    fn send(&self, _: &[u8]) {
        absent()
    }

    fn try_receive(&self) -> Option<u8> {
        absent()
    }

    fn ticks(&self) -> u64 {
        absent()
    }

    fn ticks_per_second(&self) -> u64 {
        absent()
    }

    fn alarm_trap(&self) -> Kind {
        absent()
    }

    fn set_alarm(&self, _: u64) {
        absent()
    }
}
