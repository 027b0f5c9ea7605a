//! Instructions that trap. The trap numbers are the SPARC V9 and UltraSPARC manuals'.

pub use crate::probes::*;
use core::arch::{asm, global_asm};
use hotcore::memory::ByteOrder;
use hotcore::rt::device::Registers;
use hotcore::rt::trap::{self, Kind};

// Each traps at its first instruction, and returns if that is skipped.
global_asm!(
    ".text",
    ".balign 4",
    "illegal: unimp 0; retl; nop",
    "unknown_fpop: .word 0x81a01fe0; retl; nop",
    "divide: udivx %o0, %g0, %o0; retl; nop",
    "load: ldx [%o0], %o0; retl; nop",
    "load_no_fault: lduba [%o0] 0x82, %o0; retl; nop",
    "load_unassigned: ldxa [%o0] 0x30, %o0; retl; nop",
    "store: stb %g0, [%o0]; retl; nop",
    "trap_3: ta 3; retl; nop",
    "trap_4: ta 4; retl; nop",
    "jump: jmp %o0; nop",
    "pushes: 1: stx %g0, [%sp + 2047]; ba 1b; sub %sp, 1024, %sp",
    "saves: 1: ba 1b; save %sp, -176, %sp",
    // Dirties the next window, marks it so, and returns what is then found there.
    "reuse_window: flushw; save %sp, -176, %sp; mov 1, %l3; restore",
    "wrpr %g0, 0, %cleanwin; save %sp, -176, %sp; ret; restore %l3, 0, %o0",
    ".global illegal, unknown_fpop, divide, load, load_no_fault, load_unassigned, store",
    ".global trap_3, trap_4, jump, pushes, saves, reuse_window",
);

unsafe extern "C" {
    safe fn unknown_fpop(_: usize);
    safe fn load_no_fault(address: usize);
    safe fn load_unassigned(address: usize);
    safe fn trap_3(_: usize);
    safe fn reuse_window() -> u64;
}

const UART_SCRATCH: usize = 0x1fe_0200_03ff;

pub fn skip_each() {
    // SAFETY: it is a device's, and the load from it traps first.
    unsafe { Registers::map(UART_SCRATCH as u64, 1, ByteOrder::Little) }.unwrap();
    let (code, data) = (store as Probe as usize, SEEN.as_ptr().addr());
    let guard = ((&raw const code).addr() - (4 << 20)) & !0x1fff;
    let cases: [(Kind, usize, Probe, usize, usize); 12] = [
        (Kind::ILLEGAL_INSTRUCTION, 0x10, illegal, 0, NO_ADDRESS),
        // The emulator passes it on. This type is QEMU's; an UltraSPARC raises 0x22.
        (Kind::ILLEGAL_INSTRUCTION, 0x10, unknown_fpop, 0, NO_ADDRESS),
        (Kind::DIVISION_BY_ZERO, 0x28, divide, 1, NO_ADDRESS),
        (Kind::DATA_ACCESS, 0x30, load_no_fault, UART_SCRATCH, UART_SCRATCH),
        (Kind::DATA_ERROR, 0x32, load_unassigned, 0, NO_ADDRESS),
        (Kind::MISALIGNED, 0x34, load, data + 1, data + 1),
        (Kind::DATA_TLB_MISS, 0x68, load, 0x7_0000_2008, 0x7_0000_2000),
        // Below the stack, physically and then virtually, while it has room.
        (Kind::MISALIGNED, 0x34, load, 0x10_0001, 0x10_0001),
        (Kind::DATA_TLB_MISS, 0x68, load, 0x10_0000, 0x10_0000),
        (Kind::DATA_TLB_MISS, 0x68, load, guard, guard),
        (Kind::WRITE_PROTECTION, 0x6c, store, code, code & !0x1fff),
        (Kind::software(3), 0x103, trap_3, 0, NO_ADDRESS),
    ];
    skip(&cases);
}

pub fn enable_fpu_on_demand() {
    // SAFETY: the handler turns it on again.
    retry_with_fpu(|| unsafe { asm!("wr %g0, 0, %fprs") }, 0x20);
}

pub fn nest() {
    trap::set_handler(Kind::software(4), record_and_skip);
    trap::set_handler(Kind::software(3), |trap| {
        trap_4(0);
        assert_eq!(take_seen()[0], 0x104);
        record_and_skip(trap)
    });
    trap_3(0);
    assert_eq!(take_seen(), [0x103, trap_3 as Probe as usize, NO_ADDRESS]);
}

pub fn clean_a_window() {
    assert_eq!(hotcore::rt::interrupts::free(|| reuse_window()), 0);
}
