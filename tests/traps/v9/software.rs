//! What QEMU's instructions cannot vouch for. Expected values follow IEEE 754 and the UltraSPARC manual.
//!
//! The assembler takes no quad mnemonic, so those instructions are words.

use super::machine::{INEXACT, OVERFLOW, State, UNDERFLOW, with_handlers};
use core::arch::{asm, global_asm};
use hotcore::rt::trap::{self, Action, Kind};
use hotcore_fixtures::Seeded;

macro_rules! routines {
    ($($name:ident: $code:literal,)*) => {
        global_asm!(
            ".text",
            ".balign 4",
            $(concat!(".global ", stringify!($name), "; ", stringify!($name), ": ", $code),)*
        );
        unsafe extern "C" {
            $(safe static $name: u32;)*
        }
    };
}

routines! {
    // fdivq %f0, %f4, %f8, and then an instruction that must not run.
    fdivq_in_a_delay_slot: "retl; .word 0x91a009e4; unimp 0",
    emulated_fmuls: "ta 6; fmuls %f0, %f1, %f2; retl; nop",
    // ldq [%o0 - 4], %f36; stq %f36, [%o0 + %o1]
    ldq_then_stq: ".word 0xcb123ffc, 0xcb320009; retl; nop",
    // ldqa [%o0] 0x88, %f4; stqa %f4, [%o0 + 16] %asi
    emulated_ldqa_then_stqa: "ta 6; .word 0xc9921100; ta 6; .word 0xc9b22010; retl; nop",
    // ldq [%o0], %f4
    emulated_ldq: "ta 6; .word 0xc9120000; retl; nop",
    // popc with an rs1, which QEMU refuses too.
    reserved_popc: ".word 0x91704009; retl; nop",
    // faddq %f2, %f4, %f8
    odd_quad: "ta 6; .word 0x91a08864; retl; nop",
    // fmovrs with the condition 0, and a conversion from double to double.
    reserved_fmovr: "ta 6; .word 0x83a800a0; retl; nop",
    reserved_conversion: "ta 6; .word 0x85a01940; retl; nop",
    fadds_with_the_fpu_off: "wr %g0, 0, %fprs; fadds %f0, %f1, %f2; retl; wr %g0, 4, %fprs",
}

fn start() -> State {
    State::seeded(&mut Seeded(1))
}

/// The FSR's bits for exceptions that have not trapped.
const fn raised(exceptions: u64) -> u64 {
    exceptions << 5 | exceptions
}

pub fn quad_in_a_delay_slot() {
    const THIRD: u128 = 0x3ffd_5555_5555_5555_5555_5555_5555_5555;
    for (rounding, third) in [(0, THIRD), (1, THIRD), (2, THIRD + 1), (3, THIRD)] {
        let mut before = State { fsr: rounding << 30, ..start() };
        before.set_float(0, 4, 0x3fff << 112);
        before.set_float(4, 4, 0x4000_8000 << 96);
        let mut expected = State { fsr: before.fsr | raised(INEXACT), ..before.clone() };
        expected.set_float(8, 4, third);
        assert_eq!(before.after(&fdivq_in_a_delay_slot), expected);

        // The same trap ends in the firmware's handler for the exception.
        before.fsr |= INEXACT << 23;
        let expected = State { fsr: before.fsr | INEXACT, trap: 0x21, ..before.clone() };
        with_handlers(|| assert_eq!(before.after(&fdivq_in_a_delay_slot), expected));
    }
}

pub fn enabled_exceptions() {
    let (least, half) = (f32::MIN_POSITIVE, 0.5_f32);
    // The operands, the exceptions that trap, the product if there is no trap, and `cexc`.
    let cases = [
        (f32::MAX, 2.0, 0, Some(f32::INFINITY), OVERFLOW | INEXACT),
        (f32::MAX, 2.0, OVERFLOW | INEXACT, None, OVERFLOW),
        (f32::MAX, 2.0, INEXACT, None, INEXACT),
        // An exact tiny result is an underflow only if that traps.
        (least, half, INEXACT, Some(least / 2.0), 0),
        (least, half, UNDERFLOW, None, UNDERFLOW),
        (least, least, UNDERFLOW | INEXACT, None, UNDERFLOW),
        (least, least, INEXACT, None, INEXACT),
        // Tiny only before rounding.
        (least.next_down(), 1_f32.next_up(), 0, Some(least), UNDERFLOW | INEXACT),
    ];
    for (a, b, enabled, product, cexc) in cases {
        let mut before = State { fsr: enabled << 23, ..start() };
        before.floats[..2].copy_from_slice(&[a.to_bits(), b.to_bits()]);
        let mut expected = before.clone();
        match product {
            Some(it) => {
                (expected.floats[2], expected.fsr) = (it.to_bits(), before.fsr | raised(cexc))
            }
            None => (expected.trap, expected.fsr) = (0x21, before.fsr | cexc),
        }
        with_handlers(|| assert_eq!(before.after(&emulated_fmuls), expected));
    }
}

pub fn loads_and_stores() {
    const WORDS: [u32; 4] = [0x0011_2233, 0x4455_6677, 0x8899_aabb, 0xccdd_eeff];
    const LITTLE: [u32; 4] = [0xffee_ddcc, 0xbbaa_9988, 0x7766_5544, 0x3322_1100];
    // %o0 is `offset` from a quad, which has room for another after it. That lies `skew` words above
    // a multiple of 64 bytes, which QEMU's own `stq` needs.
    let run = |code, skew: usize, offset: u64, asi| {
        let (mut room, mut before) = ([0_u32; 32], State { asi, ..start() });
        let first = room[4..].as_ptr().align_offset(64) + skew;
        let memory = &mut room[first..][..8];
        memory[..4].copy_from_slice(&WORDS);
        let address = memory.as_mut_ptr().expose_provenance() as u64;
        before.integers[8..10].copy_from_slice(&[address + offset, 12]);
        let after = before.after(code);
        assert_eq!((after.integers, after.asi), (before.integers, asi));
        (after, [4, 5, 6, 7].map(|index| memory[index]))
    };
    with_handlers(|| {
        let (after, stored) = run(&ldq_then_stq, 0, 4, 0x88);
        assert_eq!((&after.floats[36..40], stored), (&WORDS[..], WORDS));
        for (asi, expected) in [(0x80, LITTLE), (0x88, WORDS)] {
            let (after, stored) = run(&emulated_ldqa_then_stqa, 1, 0, asi);
            assert_eq!((&after.floats[4..8], stored), (&LITTLE[..], expected));
        }
        let (after, _) = run(&emulated_ldq, 0, 2, 0x80);
        assert_eq!((after.trap, after.floats), (0x34, start().floats));
    });
}

pub fn reserved_encodings() {
    for code in [&reserved_popc, &odd_quad, &reserved_fmovr, &reserved_conversion] {
        with_handlers(|| assert_eq!(start().after(code), State { trap: 0x10, ..start() }));
    }
}

pub fn with_the_fpu_off() {
    trap::set_handler(Kind::FP_DISABLED, |trap| {
        trap.registers().emulate().map_or(Action::FAIL, |()| Action::RETRY)
    });
    // Subnormals, which an UltraSPARC leaves unfinished.
    let mut before = start();
    before.floats[..2].copy_from_slice(&[3, 4]);
    assert_eq!(before.after(&fadds_with_the_fpu_off).floats[2], 7);
    trap::remove_handler(Kind::FP_DISABLED);

    trap::set_handler(Kind::software(9), |trap| {
        let next = trap.pc() + 4;
        let mut registers = trap.registers();
        // SAFETY: the assembly below expects its load to be skipped.
        unsafe {
            registers.set_pc(next);
            assert_eq!(registers.emulate(), Err(Kind::FP_DISABLED));
            Action::skip()
        }
    });
    // SAFETY: the handler skips `ldq [%o0], %f4`, and the FPU is on again afterwards.
    unsafe { asm!("wr %g0, 0, %fprs", "ta 9", ".word 0xc9120000", "wr %g0, 4, %fprs") };
}
