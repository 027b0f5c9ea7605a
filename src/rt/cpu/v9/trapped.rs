//! Where `dispatch.s` keeps the registers of trapped code.

use crate::rt::cpu::stack::{MINIMAL_FRAME, STACK_BIAS};
use crate::rt::trap::Trap;
use core::arch::asm;
use core::ptr;
use core::sync::atomic::AtomicU32;

/// The software trap that an interceptor sees.
pub const INTERCEPTED_TRAP: u8 = 0x70;
/// The address of the interceptor, or zero.
#[unsafe(link_section = ".data.locked.interceptor")]
pub(super) static INTERCEPTOR: AtomicU32 = AtomicU32::new(0);

/// In a handler's frame, the [`Trap`] follows the room for its callee. Then come `%g0` to `%g7`,
/// the float registers, `%fsr` and GSR.
pub(super) const TRAP_IN_FRAME: usize = MINIMAL_FRAME;
pub(super) const GLOBALS_IN_FRAME: usize = TRAP_IN_FRAME + size_of::<Trap>();
pub(super) const FLOATS_IN_FRAME: usize = GLOBALS_IN_FRAME + 64;

pub(super) const LOCALS: u8 = 16;
pub(super) const FRAME_POINTER: u8 = 30;

/// Spills the window of each of the calling function's callers.
#[inline(always)]
pub fn flush_windows() {
    // SAFETY: it writes only the room that each frame has for its window.
    unsafe { asm!("flushw", options(preserves_flags)) };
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
}

/// The window of `dispatch.s` under a handler. Its methods need that window to be spilled.
#[derive(Clone, Copy)]
pub struct Trapped(pub Window);

impl Trapped {
    // What the window's locals hold.
    pub(super) const PC: u8 = LOCALS;
    pub(super) const NEXT_PC: u8 = LOCALS + 1;
    pub(super) const STATE: u8 = LOCALS + 2;
    /// The `%sp` of the frame that the floats were owed to.
    pub(super) const FLOATS_OWNER: u8 = LOCALS + 5;
    pub(super) const LAST_CALL: u8 = LOCALS + 7;

    /// That of a handler's argument.
    pub fn of(trap: &mut Trap) -> Self {
        Self(Window(ptr::from_mut(trap).expose_provenance() - TRAP_IN_FRAME - STACK_BIAS))
    }

    /// Where one of the trapped code's `%g1` to `%o6` is kept, by its number.
    pub const fn register(self, number: u8) -> *mut u64 {
        match number {
            ..8 => ptr::with_exposed_provenance_mut(
                self.0.start() + GLOBALS_IN_FRAME + 8 * number as usize,
            ),
            _ => self.0.register(number + LOCALS),
        }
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
