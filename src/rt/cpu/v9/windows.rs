//! The registers of callers and of trapped code, for a runtime that reads and changes them.

use super::dispatch::{GLOBALS_IN_FRAME, INTERCEPTOR, TRAP_IN_FRAME};
use super::stack::{self, STACK_BIAS};
use crate::rt::trap::{Handler, Trap};
use core::arch::asm;
use core::sync::atomic::Ordering::Relaxed;
use core::{ptr, slice};

const LOCALS: u8 = 16;
const FRAME_POINTER: u8 = 30;
const CALLER: u8 = 31;

unsafe extern "C" {
    fn hotcore_dispatch_intercepted();
}

/// The calling function's `%sp`.
#[inline(always)]
pub fn stack_pointer() -> usize {
    let value;
    // SAFETY: it only reads a register.
    unsafe { asm!("mov %sp, {}", out(reg) value, options(nomem, preserves_flags)) };
    value
}

/// The lowest address of the firmware's stack.
pub fn stack_bottom() -> usize {
    stack::bounds().start
}

/// The same memory at its physical address, if it lies on the stack.
pub fn unmirrored(memory: &mut [u64]) -> &mut [u64] {
    let address = stack::physical(memory.as_mut_ptr().expose_provenance());
    // SAFETY: both addresses map the same RAM, and the first stays borrowed.
    unsafe { slice::from_raw_parts_mut(ptr::with_exposed_provenance_mut(address), memory.len()) }
}

/// Spills the window of each of the calling function's callers.
#[inline(always)]
pub fn flush_windows() {
    // SAFETY: it writes only the room that each frame has for its window.
    unsafe { asm!("flushw", options(preserves_flags)) };
}

/// Has `handler` see each division by zero, unmapped address and
/// [`INTERCEPTED_TRAP`](super::INTERCEPTED_TRAP) in place of the firmware's handler.
pub fn intercept_traps(handler: Handler) {
    INTERCEPTOR[1].store((handler as *const ()).expose_provenance() as u32, Relaxed);
    INTERCEPTOR[0].store((hotcore_dispatch_intercepted as *const ()).addr() as u32, Relaxed);
}

/// The register window of the frame with this `%sp`.
#[derive(Clone, Copy)]
pub struct Window(pub usize);

impl Window {
    /// The address of the frame.
    pub const fn start(self) -> usize {
        self.0 + STACK_BIAS
    }

    /// Where a local or an in is spilled, by its number from 16 to 31.
    pub const fn register(self, number: u8) -> *mut u64 {
        ptr::with_exposed_provenance_mut(self.start() + 8 * (number % LOCALS) as usize)
    }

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

/// The window of `dispatch.s` under a handler. Its methods need that window to be spilled.
#[derive(Clone, Copy)]
pub struct Trapped(pub Window);

impl Trapped {
    const PC: u8 = LOCALS;
    const NEXT_PC: u8 = LOCALS + 1;
    const STATE: u8 = LOCALS + 2;
    const LAST_CALL: u8 = LOCALS + 7;

    /// That of a handler's argument.
    pub fn of(trap: &mut Trap) -> Self {
        Self(Window(ptr::from_mut(trap).expose_provenance() - TRAP_IN_FRAME - STACK_BIAS))
    }

    /// Where one of the trapped code's `%g1` to `%o5` is kept, by its number.
    pub const fn register(self, number: u8) -> *mut u64 {
        match number {
            ..8 => ptr::with_exposed_provenance_mut(
                self.0.start() + GLOBALS_IN_FRAME + 8 * number as usize,
            ),
            _ => self.0.register(number + LOCALS),
        }
    }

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

    /// Makes a retry go on at `pc`.
    pub unsafe fn resume_at(self, pc: usize) {
        // SAFETY: the window is spilled.
        unsafe {
            self.0.register(Self::PC).write(pc as u64);
            self.0.register(Self::NEXT_PC).write(pc as u64 + 4);
        }
    }
}
