//! The trap table and start-up. They are one piece of assembly, as they share macros and labels.

use super::{mmu, stack};

core::arch::global_asm!(
    include_str!("mmu.s"),
    include_str!("debugger.s"),
    include_str!("traps.s"),
    include_str!("mapped.s"),
    include_str!("start.s"),
    include_str!("loader.s"),
    ram_end = sym mmu::RAM_END,
    mirror_gb = const stack::MIRROR >> 30,
);
