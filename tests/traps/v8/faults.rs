//! Instructions that trap. The trap numbers are the SPARC V8 manual's.

use crate::contexts::with_free_memory;
pub use crate::probes::*;
use core::arch::global_asm;
use core::hint::black_box;
use hotcore::rt::trap::{self, Kind};
use hotcore::rt::{interrupts, map_code};

// Each traps at its first instruction, and returns if that is skipped.
global_asm!(
    ".text",
    ".balign 4",
    "illegal: unimp 0; retl; nop",
    "add_quads: .word 0x81a00860; retl; nop",
    "add_tagged: taddcctv %o0, 0, %o0; retl; nop",
    "divide: udiv %o0, %g0, %o0; retl; nop",
    "load: ld [%o0], %o0; retl; nop",
    "store: stb %g0, [%o0]; retl; nop",
    "trap_4: ta 4; retl; nop",
    "trap_5: ta 5; retl; nop",
    "jump: jmp %o0; nop",
    "pushes: 1: st %g0, [%sp]; ba 1b; sub %sp, 1024, %sp",
    "saves: 1: ba 1b; save %sp, -96, %sp",
    "disable_fpu: rd %psr, %o0; set 0x1000, %o1; andn %o0, %o1, %o0; wr %o0, %psr; nop; retl; nop",
    // Has a division by zero trap, and returns its address once the FPU has gone on.
    "divide_floats: set 1 << 24, %o0; st %o0, [%sp + 68]; ld [%sp + 68], %fsr; ld [%sp + 68], %f0",
    "st %g0, [%sp + 68]; ld [%sp + 68], %f1; set 1f, %o0",
    "1: fdivs %f0, %f1, %f0; fmovs %f0, %f0; retl; ld [%sp + 68], %fsr",
    ".global illegal, add_quads, add_tagged, divide, load, store, trap_4, trap_5, jump",
    ".global pushes, saves, disable_fpu, divide_floats",
);

unsafe extern "C" {
    safe fn add_quads(_: usize);
    safe fn add_tagged(_: usize);
    safe fn trap_5(_: usize);
    safe fn disable_fpu();
    safe fn divide_floats() -> usize;
}

pub fn skip_each() {
    let (code, data) = (store as Probe as usize, SEEN.as_ptr().addr());
    let cases: [(Kind, usize, Probe, usize, usize); 10] = [
        (Kind::ILLEGAL_INSTRUCTION, 0x02, illegal, 0, NO_ADDRESS),
        (Kind::MISALIGNED, 0x07, load, data + 1, NO_ADDRESS),
        (Kind::FP_IEEE_754, 0x08, add_quads, 0, NO_ADDRESS),
        (Kind::DATA_ACCESS, 0x09, load, 8, 0),
        // Below the stack, while it has room.
        (Kind::DATA_ACCESS, 0x09, load, 0x4000_0ffc, 0x4000_0000),
        (Kind::DATA_ACCESS, 0x09, store, code, code & !0xfff),
        (Kind::TAG_OVERFLOW, 0x0a, add_tagged, 1, NO_ADDRESS),
        (Kind::DATA_ERROR, 0x29, load, 0x9000_0000, NO_ADDRESS),
        (Kind::DIVISION_BY_ZERO, 0x2a, divide, 1, NO_ADDRESS),
        (Kind::software(4), 0x84, trap_4, 0, NO_ADDRESS),
    ];
    skip(&cases);
}

pub fn write_to_mapped_code() {
    // `ta 4; retl; nop`
    let code = [0x91d0_2004, 0x81c3_e008, 0x0100_0000].map(u32::to_be_bytes);
    // SAFETY: the code only traps and returns, and the memory is free.
    let mapped = with_free_memory(|memory| unsafe { map_code(memory, code.as_flattened()) });
    let address = mapped.unwrap().as_ptr().addr();
    trap::set_handler(Kind::software(4), record_and_skip);
    jump(address);
    assert_eq!(take_seen(), [0x84, address, NO_ADDRESS]);
    trap::set_handler(Kind::DATA_ACCESS, record_and_skip);
    store(address);
    trap::remove_handler(Kind::DATA_ACCESS);
    assert_eq!(take_seen(), [0x09, store as Probe as usize, address]);
}

pub fn enable_fpu_on_demand() {
    retry_with_fpu(|| interrupts::free(|| disable_fpu()), 0x04);
}

/// The handler uses floats itself, which the FPU would refuse while its queue held anything.
pub fn skip_a_float_exception() {
    trap::set_handler(Kind::FP_IEEE_754, |trap| {
        assert_eq!(halve(black_box(&84)), 42);
        record_and_skip(trap)
    });
    let division = divide_floats();
    trap::remove_handler(Kind::FP_IEEE_754);
    assert_eq!(take_seen(), [0x08, division, NO_ADDRESS]);
}

pub fn raise_a_float_exception() {
    divide_floats();
}

/// The outer handler first uses floats after the inner one has.
pub fn nest() {
    trap::set_handler(Kind::software(5), |trap| {
        assert_eq!(halve(black_box(&84)), 42);
        record_and_skip(trap)
    });
    trap::set_handler(Kind::software(4), |trap| {
        trap_5(0);
        assert_eq!((take_seen()[0], halve(black_box(&10))), (0x85, 5));
        record_and_skip(trap)
    });
    trap_4(0);
    assert_eq!(take_seen(), [0x84, trap_4 as Probe as usize, NO_ADDRESS]);
}
