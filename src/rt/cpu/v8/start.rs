//! The trap table and start-up. They are one piece of assembly, as they share macros and labels.

use super::super::fatal_trap::FatalTrap;
use super::super::stack::{BOUNDS, MINIMAL_FRAME};
use super::{fpu, mmu, psr};
use crate::rt::trap::{self, Action, Kind, Trap};
use core::mem::offset_of;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static LOADERS_STACK: AtomicUsize = AtomicUsize::new(0);

/// What lies between the trapped code's frame and its handler's.
#[repr(C)]
struct Frame {
    for_callee: [u8; MINIMAL_FRAME],
    /// `%g1` to `%g7`, by number.
    globals: [u32; 8],
    floats: fpu::Floats,
    trap: Trap,
}

core::arch::global_asm!(
    include_str!("traps.s"),
    include_str!("windows.s"),
    include_str!("dispatch.s"),
    include_str!("start.s"),
    bounds = sym BOUNDS,
    call_handler = sym call_handler,
    finish_deferred = sym fpu::finish_deferred,
    handlers = sym trap::HANDLERS,
    lend_fpu = sym fpu::lend_fpu,
    loaders_stack = sym LOADERS_STACK,
    mmu_is_on = sym mmu::IS_ON,
    owed = sym fpu::OWED,
    reload = sym fpu::reload,
    reset_fpu = sym fpu::reset_fpu,
    flush_windows = const Kind::FLUSH_WINDOWS,
    mask_interrupts = const Kind::MASK_INTERRUPTS,
    window_overflow = const Kind::WINDOW_OVERFLOW.number(),
    fpu_enabled = const Trap::FPU_ENABLED,
    level = const psr::LEVEL,
    traps_enabled = const psr::TRAPS_ENABLED,
    retry = const Action::RETRY.0,
    skip = const Action::SKIP.0,
    minimal_frame = const MINIMAL_FRAME,
    frame_size = const size_of::<Frame>(),
    globals = const offset_of!(Frame, globals),
    floats = const offset_of!(Frame, floats),
    trap = const offset_of!(Frame, trap),
    cause = const offset_of!(Trap, cause),
    pc = const offset_of!(Trap, pc),
    added_psr = const offset_of!(Trap, added_psr),
    fatal_size = const size_of::<FatalTrap>().next_multiple_of(8),
    fatal_trap = const offset_of!(FatalTrap, trap),
    stack_pointer = const offset_of!(FatalTrap, stack_pointer),
    last_call = const offset_of!(FatalTrap, windows.last_call),
    live = const offset_of!(FatalTrap, windows.live),
    callers = const offset_of!(FatalTrap, windows.callers),
    spilled = const offset_of!(FatalTrap, windows.spilled),
);

#[expect(improper_ctypes_definitions, reason = "the assembly only passes the pointer on")]
extern "C" fn call_handler(trap: &mut Trap, handler: trap::Handler) -> usize {
    handler(trap).0
}

/// Where the boot loader left `%sp`, which by LEON's custom is the end of RAM.
pub fn ram_end_by_loader() -> usize {
    LOADERS_STACK.load(Relaxed)
}
