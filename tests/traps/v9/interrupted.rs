//! Work that must not notice a timer whose callback overwrites every register that it can.

use crate::interrupting::{INTERRUPTS, interrupt};
use crate::windows::sum_to;
use core::arch::global_asm;
use core::array::from_fn;
use core::hint::black_box;
use core::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use hotcore::arch::fpu::Fsr;
use hotcore::kind::vector::{Offset, Path, Scale, V32Byte, V64Byte, V64Hword, path, slices};

#[repr(C)]
#[derive(Debug, Default, PartialEq)]
struct Registers {
    floats: [u64; 32],
    /// `%g1` to `%g7`.
    globals: [u64; 7],
    fsr: u64,
    gsr: u64,
    y: u64,
    ccr: u64,
    asi: u64,
    fprs: u64,
}

global_asm!(
    r".text
    .balign 4
    .global set_registers, hold_registers
set_registers:
    .irp n, 0,2,4,6,8,10,12,14,16,18,20,22,24,26,28,30,32,34,36,38,40,42,44,46,48,50,52,54,56,58,60,62
    ldd [%o0 + 4 * \n], %f\n
    .endr
    .irp n, 1, 2, 3, 4, 5, 6, 7
    ldx [%o0 + 248 + 8 * \n], %g\n
    .endr
    ldx [%o0 + 312], %fsr
    ldx [%o0 + 320], %o1; wr %o1, 0, %asr19
    ldx [%o0 + 328], %o1; wr %o1, 0, %y
    ldx [%o0 + 336], %o1; wr %o1, 0, %ccr
    ldx [%o0 + 344], %o1; wr %o1, 0, %asi
    ldx [%o0 + 352], %o1
    retl
     wr %o1, 0, %fprs

hold_registers:
    save %sp, -192, %sp
    call set_registers
     mov %i0, %o0
    ldx [%i2], %l0
1:  ldx [%i2], %l1
    xor %l0, %l1, %l1
    brz %l1, 1b
     nop
    rd %fprs, %l0; stx %l0, [%i1 + 352]
    wr %g0, 4, %fprs
    .irp n, 0,2,4,6,8,10,12,14,16,18,20,22,24,26,28,30,32,34,36,38,40,42,44,46,48,50,52,54,56,58,60,62
    std %f\n, [%i1 + 4 * \n]
    .endr
    .irp n, 1, 2, 3, 4, 5, 6, 7
    stx %g\n, [%i1 + 248 + 8 * \n]
    .endr
    stx %fsr, [%i1 + 312]
    rd %asr19, %l0; stx %l0, [%i1 + 320]
    rd %y, %l0; stx %l0, [%i1 + 328]
    rd %ccr, %l0; stx %l0, [%i1 + 336]
    rd %asi, %l0; stx %l0, [%i1 + 344]
    stx %g0, [%fp + 2039]
    ldx [%fp + 2039], %fsr
    ret
     restore"
);

unsafe extern "C" {
    safe fn set_registers(values: &Registers);
    /// Sets the registers, waits for `counter` to change, and reads them back.
    safe fn hold_registers(values: &Registers, found: &mut Registers, counter: &AtomicUsize);
}

pub fn clobber() {
    const JUNK: u64 = 0xdead_beef_dead_beef;
    assert_eq!(Fsr::read().rd(), 0, "a handler rounds to nearest");
    INTERRUPTS.fetch_add(1, SeqCst);
    sum_to(10);
    let (floats, globals) = ([JUNK; 32], [JUNK; 7]);
    let (fsr, gsr, y, ccr, asi, fprs) = (3 << 30 | 0x400, 0x7e, 0xdead, 0xa5, 0x89, 6);
    set_registers(&Registers { floats, globals, fsr, gsr, y, ccr, asi, fprs });
}

pub fn registers() {
    for fprs in [0, 4, 5] {
        let values = Registers {
            floats: from_fn(|n| 0x0101_0101_0101_0101 * (n as u64 + 1)),
            globals: from_fn(|n| 0x1020_3040_5060_7080 + n as u64),
            fsr: 1 << 30 | 2 << 32 | 0x800 | 0x2a5,
            gsr: 0x29,
            y: 0x1234_5678,
            ccr: 0x5a,
            asi: 0x88,
            fprs,
        };
        interrupt(5, || {
            let mut found = Registers::default();
            hold_registers(&values, &mut found, &INTERRUPTS);
            assert_eq!(found, values);
        });
    }
}

pub fn recursion() {
    interrupt(500, || assert_eq!(sum_to(black_box(10_000)), 50_005_000));
}

/// `fpack16` and `faligndata` read the GSR, and `pdist` accumulates in a float register.
pub fn kernels() {
    const N: usize = 512;
    assert_eq!(path(), Path::Vis);
    let noise = |n: usize| (n as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let fixed: [_; N] = from_fn(|n| V64Hword(noise(n) & 0x0fff_0fff_0fff_0fff));
    let [a, b] = [0, N].map(|first| from_fn::<_, N, _>(|n| V64Byte(noise(first + n))));
    let (scale, offset) = (Scale::new(3).unwrap(), Offset::new(5).unwrap());
    let (mut packed, mut aligned) = ([V32Byte(0); N], [V64Byte(0); N]);
    slices::portable::pack16(&fixed, scale, &mut packed).unwrap();
    slices::portable::align(&a, &b, offset, &mut aligned).unwrap();
    let distance = slices::portable::distance(&a, &b);
    interrupt(200, || {
        let mut found = ([V32Byte(0); N], [V64Byte(0); N]);
        slices::pack16(&fixed, scale, &mut found.0).unwrap();
        slices::align(&a, &b, offset, &mut found.1).unwrap();
        assert!(found.0 == packed && found.1 == aligned);
        assert_eq!(slices::distance(black_box(&a), &b), distance);
    });
}
