//! Work that must not notice a timer whose callback overwrites every register that it can.

use crate::interrupting::{INTERRUPTS, interrupt};
use crate::windows::sum_to;
use core::arch::global_asm;
use core::array::from_fn;
use core::hint::black_box;
use core::sync::atomic::{AtomicUsize, Ordering::SeqCst};

#[repr(C, align(8))]
#[derive(Debug, Default, PartialEq)]
struct Registers {
    floats: [u32; 32],
    /// `%g1` to `%g7`.
    globals: [u32; 7],
    fsr: u32,
    y: u32,
    /// Adding this to itself sets the condition codes. They are read back from the PSR.
    conditions: u32,
}

global_asm!(
    r".text
    .balign 4
    .global set_integers, set_floats, read_fsr, hold_registers
set_floats:
    .irp n, 0,2,4,6,8,10,12,14,16,18,20,22,24,26,28,30
    ldd [%o0 + 4 * \n], %f\n
    .endr
    retl
     ld [%o0 + 156], %fsr

set_integers:
    .irp n, 1, 2, 3, 4, 5, 6, 7
    ld [%o0 + 124 + 4 * \n], %g\n
    .endr
    ld [%o0 + 160], %o1; wr %o1, 0, %y
    ld [%o0 + 164], %o1
    retl
     addcc %o1, %o1, %g0

read_fsr:
    st %fsr, [%sp + 68]
    retl
     ld [%sp + 68], %o0

hold_registers:
    save %sp, -96, %sp
    call set_floats
     mov %i0, %o0
    call set_integers
     nop
    ld [%i2], %l0
    set 1f, %l2
1:  ld [%i2], %l1                   ! leaves once the count has grown, with no test of the codes
    sub %l0, %l1, %l1
    srl %l1, 31, %l1
    sll %l1, 5, %l1
    jmp %l2 + %l1
     nop
    .skip 8
    .irp n, 0,2,4,6,8,10,12,14,16,18,20,22,24,26,28,30
    std %f\n, [%i1 + 4 * \n]
    .endr
    .irp n, 1, 2, 3, 4, 5, 6, 7
    st %g\n, [%i1 + 124 + 4 * \n]
    .endr
    st %fsr, [%i1 + 156]
    rd %y, %l0; st %l0, [%i1 + 160]
    rd %psr, %l0; st %l0, [%i1 + 164]
    st %g0, [%sp + 68]
    ld [%sp + 68], %fsr
    ret
     restore"
);

unsafe extern "C" {
    safe fn set_integers(values: &Registers);
    safe fn set_floats(values: &Registers);
    safe fn read_fsr() -> u32;
    /// Sets the registers, waits for `counter` to change, and reads them back.
    safe fn hold_registers(values: &Registers, found: &mut Registers, counter: &AtomicUsize);
}

/// The FSR's fields that a load cannot change: the FPU's version, and its last trap's type.
const READ_ONLY: u32 = 0x3f << 14;

/// It leaves the floats alone every other time, as they are saved only on demand.
pub fn clobber() {
    const JUNK: u32 = 0xdead_beef;
    let (floats, globals) = ([JUNK; 32], [JUNK; 7]);
    let junk = Registers { floats, globals, fsr: 3 << 30 | 0x400, y: JUNK, conditions: 1 };
    sum_to(10);
    if INTERRUPTS.fetch_add(1, SeqCst).is_multiple_of(2) {
        assert_eq!(read_fsr() & !READ_ONLY, 0, "a handler rounds to nearest");
        set_floats(&junk);
    }
    set_integers(&junk);
}

pub fn registers() {
    // The codes are negative, zero, overflow and carry, from the highest bit.
    for (conditions, codes) in [(0x8000_0000, 0b0111), (0x4000_0000, 0b1010)] {
        let values = Registers {
            floats: from_fn(|n| 0x0101_0101 * (n as u32 + 1)),
            globals: from_fn(|n| 0x1020_3040 + n as u32),
            fsr: 1 << 30 | 0x800 | 0x2a5,
            y: 0x1234_5678,
            conditions,
        };
        interrupt(6, || {
            let mut found = Registers::default();
            hold_registers(&values, &mut found, &INTERRUPTS);
            assert_eq!(found.conditions >> 20 & 0xf, codes);
            assert_eq!(Registers { fsr: found.fsr & !READ_ONLY, conditions, ..found }, values);
        });
    }
}

pub fn recursion() {
    interrupt(300, || assert_eq!(sum_to(black_box(5_000)), 12_502_500));
}

/// Each sum is exact, and stays in a float register.
pub fn kernels() {
    interrupt(100, || {
        let sum: f64 = (0..black_box(10_000)).map(|n| f64::from(n) / 4.0).sum();
        assert_eq!(sum, 12_498_750.0);
    });
}
