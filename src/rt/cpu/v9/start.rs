//! The trap table and start-up. They are one piece of assembly, as they share macros and labels.

use super::{code, dispatch, mmu, stack};

core::arch::global_asm!(
    include_str!("mmu.s"),
    include_str!("debugger.s"),
    include_str!("traps.s"),
    include_str!("mapped.s"),
    include_str!("start.s"),
    include_str!("loader.s"),
    ram_end = sym mmu::RAM_END,
    code_pages = sym code::PAGES,
    interceptor = sym dispatch::INTERCEPTOR,
    intercepted = const 0x100 + dispatch::INTERCEPTED_TRAP as u16,
    mirror_gb = const stack::MIRROR >> 30,
);

core::arch::global_asm!(include_str!("memmove.s"));
