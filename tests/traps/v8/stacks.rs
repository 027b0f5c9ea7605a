//! Switching stacks by hand, and flushing the windows.

use core::arch::global_asm;

global_asm!(
    r".text
    .balign 4
    .global leave_for, come_back, codes_after_windows
leave_for:
    save %sp, -96, %sp
    ta 3
    st %fp, [%i0]
    st %i7, [%i0 + 4]
    sub %i1, 96, %sp
    call %i2
     mov %i0, %o0
come_back:
    ta 3
    ld [%o0], %fp
    ld [%o0 + 4], %i7
    ret
     restore

codes_after_windows:
    addcc %o0, %o0, %g0
    .rept 40; save %sp, -96, %sp; .endr
    ta 3
    .rept 40; restore; .endr
    retl
     rd %psr, %o0"
);

unsafe extern "C" {
    /// Adds the value to itself, overflows, flushes and underflows, and returns the PSR.
    safe fn codes_after_windows(value: u32) -> u32;
}

pub fn keep_the_condition_codes() {
    let codes = |value| codes_after_windows(value) >> 20 & 0xf;
    assert_eq!([0x8000_0000, 0x4000_0000].map(codes), [0b0111, 0b1010]);
}
