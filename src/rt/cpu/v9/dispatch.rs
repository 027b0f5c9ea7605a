//! Joins `dispatch.s` to the Rust types that it fills in.

use super::backtrace::Windows;
use super::fatal_trap::FatalTrap;
use crate::rt::trap::{self, Action, Trap};
use core::mem::offset_of;

core::arch::global_asm!(
    include_str!("dispatch.s"),
    handlers = sym trap::HANDLERS,
    call_handler = sym call_handler,
    retry = const Action::RETRY.0,
    skip = const Action::SKIP.0,
    trap_size = const size_of::<Trap>(),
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
