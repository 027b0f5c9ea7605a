//! The stacks and frames of callers and of trapped code, for a runtime that reads and changes them.

use super::regions::in_ram;
use super::trapped::{FRAME_POINTER, INTERCEPTOR, Trapped, Window};
use crate::rt::cpu::stack;
pub use crate::rt::cpu::stack::stack_pointer;
use crate::rt::trap::Handler;
use core::ops::Range;
use core::sync::atomic::Ordering::Relaxed;
use core::{ptr, slice};

const CALLER: u8 = 31;

unsafe extern "C" {
    static __stack_guard_end: u8;
}

/// The lowest address of the stack that `main` starts on.
pub fn main_stack_bottom() -> usize {
    super::ram::MIRROR + (&raw const __stack_guard_end).addr()
}

/// The addresses of the running code's stack.
pub fn stack_bounds() -> Range<usize> {
    stack::bounds()
}

/// The same memory at its address in plain RAM, if it lies on a stack.
pub fn unmirrored(memory: &mut [u64]) -> &mut [u64] {
    let address = in_ram(memory.as_mut_ptr().expose_provenance());
    // SAFETY: both addresses map the same RAM, and the first stays borrowed.
    unsafe { slice::from_raw_parts_mut(ptr::with_exposed_provenance_mut(address), memory.len()) }
}

/// Has `handler` see each division by zero, unmapped address and
/// [`INTERCEPTED_TRAP`](super::INTERCEPTED_TRAP) in place of the firmware's handler.
pub fn intercept_traps(handler: Handler) {
    let address = (handler as *const ()).expose_provenance() as u32;
    INTERCEPTOR.store(address, Relaxed);
}

impl Window {
    /// The address of the call that made the frame, and the window in which that ran.
    ///
    /// # Safety
    ///
    /// The window is spilled.
    #[inline(always)]
    pub unsafe fn caller(self) -> (usize, Self) {
        // SAFETY: the caller's promise.
        let read = |number| unsafe { self.register(number).read() } as usize;
        (read(CALLER), Self(read(FRAME_POINTER)))
    }
}

impl Trapped {
    /// The trapped code's `%o7`.
    pub unsafe fn last_call(self) -> usize {
        // SAFETY: the window is spilled.
        unsafe { self.0.register(Self::LAST_CALL).read() as usize }
    }

    /// Whether the trapped code had interrupts on.
    pub unsafe fn had_interrupts(self) -> bool {
        const SAVED_INTERRUPT_ENABLE: u64 = 1 << 9;
        // SAFETY: the window is spilled.
        unsafe { self.0.register(Self::STATE).read() & SAVED_INTERRUPT_ENABLE != 0 }
    }

    /// Readies the frame for a jump past it, after which nothing may write to it.
    pub unsafe fn abandon(self) {
        // SAFETY: the caller's promise.
        unsafe { super::fpu::forget_floats(Some(self.0.0)) }
    }
}
