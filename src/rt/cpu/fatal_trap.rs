//! A trap that no handler took, and the state of the code that caused it.

use super::backtrace::Windows;
use super::stack;
use crate::rt::trap::{Kind, Trap};

/// The software trap that [`abort`] raises.
const ABORT: u16 = 127;

/// What the trap's assembly leaves on the trap stack.
pub struct FatalTrap {
    pub trap: Trap,
    pub(super) stack_pointer: usize,
    pub(super) windows: Windows,
}

impl FatalTrap {
    pub fn is_stack_overflow(&self) -> bool {
        self.trap.may_be_overflow() && stack::has_overflowed(self.stack_pointer)
    }

    pub fn is_abort(&self) -> bool {
        self.trap.kind().number() == Kind::software(0).number() + ABORT
    }

    /// Visits the trapped instruction, and then each call that led to it.
    pub fn backtrace(&self, visit: impl FnMut(usize)) {
        self.windows.backtrace(self.trap.pc, visit);
    }
}

/// Raises a fatal trap, which is how a panic gets its backtrace.
#[inline(always)]
pub fn abort() -> ! {
    // SAFETY: this trap can have no handler, so it never returns.
    unsafe { core::arch::asm!("ta {}", const ABORT, options(noreturn)) }
}
