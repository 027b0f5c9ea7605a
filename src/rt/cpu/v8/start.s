! From the boot loader to Rust. Continues dispatch.s.

    .set .LSUPERVISOR, 0xc0 | {level}   ! PSR: window 0, with traps, interrupts and the FPU off
    .set .LASI_CACHES, 2
    .set .LCACHES_ON, 0x00e1000f        ! both flushed and on, with burst fetch and snooping

    software_entries

    ! Entered in supervisor mode with the MMU off.
    .global _start
    .type _start, @function
_start:
    mov %sp, %g4
    wr %g0, .LSUPERVISOR, %psr
    sethi %hi(.Ltrap_table), %g1
    wr %g1, 0, %tbr
    lda [%g0] .LASI_CACHES, %g1
    set .LCACHES_ON, %g2
    or %g1, %g2, %g1
    sta %g1, [%g0] .LASI_CACHES

    set __bss_start, %g1
    set __bss_end, %g2
1:  add %g1, 4, %g1                 ! the runtime's own statics are there, so it is not empty
    cmp %g1, %g2
    blu 1b
     st %g0, [%g1 - 4]

    sethi %hi({loaders_stack}), %g1
    st %g4, [%g1 + %lo({loaders_stack})]
    set {bounds}, %g1
    set __stack_guard_end, %g2
    st %g2, [%g1]
    set __stack_top, %g7
    st %g7, [%g1 + 4]
    set hotcore_start, %g2

    ! Frees every window, and calls %g2 with %g7, on the stack that ends there.
.Lenter_rust:
    wr %g0, .LSUPERVISOR, %psr
    wr %g0, 2, %wim
    nop
    nop
    wr %g0, .LSUPERVISOR | {traps_enabled}, %psr
    sub %g7, {minimal_frame}, %sp
    clr %fp
    clr %i7
    call {reset_fpu}
     mov %g2, %l0
    call %l0
     add %sp, {minimal_frame}, %o0
    .size _start, . - _start

    .text
