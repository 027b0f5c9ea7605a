//! Finishes the instructions that an UltraSPARC leaves to software.

use crate::rt::trap::{self, Action, Trap};

/// Sees each illegal instruction and floating-point trap before the firmware's handler does.
pub(super) fn emulate(trap: &mut Trap) -> Action {
    trap::pass_on(trap)
}
