//! The trap table and start-up. They are one piece of assembly, as they share macros and labels.

use super::regions::{self, Region};
use super::{emulator, mapped, ram, trapped};
use crate::rt::cpu::backtrace::Windows;
use crate::rt::cpu::fatal_trap::FatalTrap;
use crate::rt::cpu::stack;
use crate::rt::trap::{self, Action, Trap};
use core::mem::offset_of;

static_assertions::const_assert_eq!(Action::RETRY.0, 0);

core::arch::global_asm!(
    include_str!("mmu.s"),
    include_str!("tlb_miss.s"),
    include_str!("mapped.s"),
    include_str!("dispatch.s"),
    include_str!("report.s"),
    include_str!("start.s"),
    include_str!("traps.s"),
    include_str!("loader.s"),
    is_client = const cfg!(board = "openboot") as u8,
    mirror_gb = const ram::MIRROR >> 30,
    mirror_bits = const ram::MIRROR_BITS,
    ram_end = sym ram::RAM_END,
    page_distances = sym ram::PAGE_DISTANCES,
    regions = sym regions::NEWEST,
    region_start = const offset_of!(Region, start),
    region_size = const offset_of!(Region, size),
    region_target = const offset_of!(Region, target),
    region_flags = const offset_of!(Region, flags),
    region_next = const offset_of!(Region, next),
    executable = const regions::EXECUTABLE,
    runs = sym mapped::RUNS,
    stack_bounds = sym stack::BOUNDS,
    minimal_frame = const stack::MINIMAL_FRAME,
    handlers = sym trap::HANDLERS,
    call_handler = sym call_handler,
    finish = sym emulator::finish,
    interceptor = sym trapped::INTERCEPTOR,
    intercepted = const 0x100 + trapped::INTERCEPTED_TRAP as u16,
    skip = const Action::SKIP.0,
    trap_in_frame = const trapped::TRAP_IN_FRAME,
    globals_in_frame = const trapped::GLOBALS_IN_FRAME,
    floats_in_frame = const trapped::FLOATS_IN_FRAME,
    kind = const offset_of!(Trap, kind),
    pc = const offset_of!(Trap, pc),
    address = const offset_of!(Trap, address),
    fprs = const offset_of!(Trap, fprs),
    fatal_size = const size_of::<FatalTrap>().next_multiple_of(16),
    fatal_trap = const offset_of!(FatalTrap, trap),
    stack_pointer = const offset_of!(FatalTrap, stack_pointer),
    last_call = const offset_of!(FatalTrap, windows) + offset_of!(Windows, last_call),
    live = const offset_of!(FatalTrap, windows) + offset_of!(Windows, live),
    callers = const offset_of!(FatalTrap, windows) + offset_of!(Windows, callers),
    spilled = const offset_of!(FatalTrap, windows) + offset_of!(Windows, spilled),
);

core::arch::global_asm!(include_str!("memmove.s"));

#[expect(improper_ctypes_definitions, reason = "the assembly only passes the pointer on")]
extern "C" fn call_handler(trap: &mut Trap, handler: trap::Handler) -> usize {
    handler(trap).0
}
