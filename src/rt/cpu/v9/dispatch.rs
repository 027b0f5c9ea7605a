//! Joins `dispatch.s` to the Rust types that it fills in.

use super::backtrace::Windows;
use super::fatal_trap::FatalTrap;
use crate::rt::trap::{self, Action, Trap};
use core::mem::offset_of;
use core::sync::atomic::AtomicU32;

/// The software trap that an interceptor sees.
pub const INTERCEPTED_TRAP: u8 = 0x70;
/// The addresses of `hotcore_dispatch_intercepted` and of its handler, or zeros. Through the first,
/// a firmware that intercepts nothing links none of it.
pub(super) static INTERCEPTOR: [AtomicU32; 2] = [const { AtomicU32::new(0) }; 2];

/// In a handler's frame, the [`Trap`] follows the room for its callee. Then come `%fsr` and `%g1` to `%g7`.
pub(super) const TRAP_IN_FRAME: usize = 176;
pub(super) const GLOBALS_IN_FRAME: usize = TRAP_IN_FRAME + size_of::<Trap>();

core::arch::global_asm!(
    include_str!("dispatch.s"),
    handlers = sym trap::HANDLERS,
    call_handler = sym call_handler,
    retry = const Action::RETRY.0,
    skip = const Action::SKIP.0,
    interceptor = sym INTERCEPTOR,
    trap_in_frame = const TRAP_IN_FRAME,
    globals_in_frame = const GLOBALS_IN_FRAME,
    kind = const offset_of!(Trap, kind),
    pc = const offset_of!(Trap, pc),
    address = const offset_of!(Trap, address),
    added_fprs = const offset_of!(Trap, added_fprs),
    fatal_size = const size_of::<FatalTrap>().next_multiple_of(16),
    fatal_trap = const offset_of!(FatalTrap, trap),
    mirror_gb = const super::stack::MIRROR >> 30,
    stack_pointer = const offset_of!(FatalTrap, stack_pointer),
    last_call = const offset_of!(FatalTrap, windows) + offset_of!(Windows, last_call),
    live = const offset_of!(FatalTrap, windows) + offset_of!(Windows, live),
    callers = const offset_of!(FatalTrap, windows) + offset_of!(Windows, callers),
    spilled = const offset_of!(FatalTrap, windows) + offset_of!(Windows, spilled),
);

#[expect(improper_ctypes_definitions, reason = "the assembly only passes the pointer on")]
extern "C" fn call_handler(trap: &mut Trap, handler: trap::Handler) -> u64 {
    handler(trap).0
}
