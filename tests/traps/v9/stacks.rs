//! Switching stacks by hand.

core::arch::global_asm!(
    r".text
    .balign 4
    .global leave_for, come_back
leave_for:
    save %sp, -176, %sp
    flushw
    stx %fp, [%i0]
    stx %i7, [%i0 + 8]
    sub %i1, 2047 + 176, %sp
    call %i2
     mov %i0, %o0
come_back:
    flushw
    ldx [%o0], %fp
    ldx [%o0 + 8], %i7
    ret
     restore"
);
