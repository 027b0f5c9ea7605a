! From a trap to Rust: to a handler on the trapped code's stack, or to a report on the trap stack.
!
! The alternate globals %g4 to %g7 outlive a nested window trap or TLB miss, which use others.

    .section .text.hotcore_dispatch, "ax", @progbits
    .balign 4

    .set .LNORMAL_GLOBALS, 0x14     ! PSTATE: privileged, FPU on, interrupts off
    .set .LALTERNATE_GLOBALS, 0x15
    .set .LFPRS_ENABLE, 4
    .set .LFPRS_TO_TSTATE, 10       ! shifts FPRS.FEF to the saved PSTATE.PEF
    .set .LCWP_MASK, 0x1f
    .set .LASI_PHYSICAL, 0x14
    .set .LASI_DMMU, 0x58
    .set .LFAULT_ADDRESS, 0x20
    .set .LTAG_ACCESS, 0x30
    .set .LBIAS, 2047
    .set .LCALLEE_AREA, 176

    ! A handler's frame, from %sp. windows.rs reads it, and the locals below.
    .set .LTRAP, .LBIAS + {trap_in_frame}
    .set .LFSR, .LBIAS + {globals_in_frame}
    .set .LGLOBALS, .LFSR           ! %g0 needs no slot
    .set .LFLOATS, .LGLOBALS + 64
    .set .LFRAME_SIZE, (.LFLOATS + 256 - .LBIAS + 15) & -16

    ! Puts the trap's type in %g4 and its address in %g5, and tests for a trap within a trap.
    .macro read_trap
    wrpr %g0, .LALTERNATE_GLOBALS, %pstate
    rdpr %tt, %g4
    mov .LFAULT_ADDRESS, %g1        ! read first, as a nested miss would replace it
    cmp %g4, 0x68
    move %xcc, .LTAG_ACCESS, %g1
    ldxa [%g1] .LASI_DMMU, %g5
    rdpr %tl, %g1
    cmp %g1, 1
    .endm

    .global hotcore_dispatch
    .type hotcore_dispatch, @function
hotcore_dispatch:
    read_trap
.Ltrap_is_read:
    bne %xcc, .Lreport
     sethi %hi({handlers}), %g1
    or %g1, %lo({handlers}), %g1
    sllx %g4, 2, %g2
    lduw [%g1 + %g2], %g6
    brz %g6, .Lreport
     nop

.Lhandler_is_known:
    save %sp, -.LFRAME_SIZE, %sp    ! after an overflow this frame faults, so no handler runs
    rdpr %tpc, %l0
    rdpr %tnpc, %l1
    rdpr %tstate, %l2               ! holds CCR, ASI and PSTATE
    rd %fprs, %l3
    wr %g0, .LFPRS_ENABLE, %fprs
    stx %g4, [%sp + .LTRAP + {kind}]
    stx %l0, [%sp + .LTRAP + {pc}]
    stx %g5, [%sp + .LTRAP + {address}]
    stx %g0, [%sp + .LTRAP + {added_fprs}]
    mov %g6, %o1
    mov %i7, %l7
    mov %l0, %i7                    ! a backtrace from the handler shows the trapped instruction
    wrpr %g0, 0, %tl
    wrpr %g0, .LNORMAL_GLOBALS, %pstate
    rd %y, %l4
    rd %asr19, %l5                  ! GSR
    .irp n, 1, 2, 3, 4, 5, 6, 7
    stx %g\n, [%sp + .LGLOBALS + 8 * \n]
    .endr
    .irp n, 0,2,4,6,8,10,12,14,16,18,20,22,24,26,28,30,32,34,36,38,40,42,44,46,48,50,52,54,56,58,60,62
    std %f\n, [%sp + .LFLOATS + 4 * \n]
    .endr
    stx %fsr, [%sp + .LFSR]
    stx %g0, [%sp + .LTRAP - 8]
    ldx [%sp + .LTRAP - 8], %fsr    ! Rust rounds to nearest and never traps
    call {call_handler}
     add %sp, .LTRAP, %o0

    wrpr %g0, .LNORMAL_GLOBALS, %pstate
    wr %g0, .LFPRS_ENABLE, %fprs
    .irp n, 0,2,4,6,8,10,12,14,16,18,20,22,24,26,28,30,32,34,36,38,40,42,44,46,48,50,52,54,56,58,60,62
    ldd [%sp + .LFLOATS + 4 * \n], %f\n
    .endr
    .irp n, 1, 2, 3, 4, 5, 6, 7
    ldx [%sp + .LGLOBALS + 8 * \n], %g\n
    .endr
    ldx [%sp + .LFSR], %fsr
    wr %l4, 0, %y
    wr %l5, 0, %asr19
    wrpr %g0, .LALTERNATE_GLOBALS, %pstate
    ldx [%sp + .LTRAP + {kind}], %g4
    ldx [%sp + .LTRAP + {address}], %g5
    ldx [%sp + .LTRAP + {added_fprs}], %g7
    or %l3, %g7, %l3
    wr %l3, 0, %fprs
    sllx %g7, .LFPRS_TO_TSTATE, %g7
    or %l2, %g7, %g7
    andn %g7, .LCWP_MASK, %g7
    wrpr %g0, 1, %tl
    wrpr %l0, 0, %tpc
    wrpr %l1, 0, %tnpc
    mov %l7, %i7
    restore %o0, 0, %g6
    rdpr %cwp, %g1                  ! after a switch of stacks, the frame is in another window
    wrpr %g7, %g1, %tstate
    cmp %g6, {retry}
    bne %xcc, 1f
     cmp %g6, {skip}
    retry
1:  bne %xcc, .Lreport
     nop
    done

    ! The stack may be the cause, so the live windows are read in place and never spilled.
.Lreport:
    rdpr %tstate, %g6
    rdpr %tl, %g1
    subcc %g1, 1, %g1
    be %xcc, 1f
     nop
    wrpr %g1, 0, %tl
    rdpr %tt, %g1
    srlx %g1, 7, %g1
    cmp %g1, 1                      ! a spill or a fill runs in another window than its cause
    rdpr %tstate, %g1
    move %xcc, %g1, %g6
    wrpr %g0, 1, %tl
1:  rdpr %tpc, %g2
    wrpr %g0, 0, %tl
    set __trap_stack_top - {fatal_size}, %g7
    mov {mirror_gb}, %g1
    sllx %g1, 30, %g1
    add %g7, %g1, %g7
    stx %g4, [%g7 + {fatal_trap} + {kind}]
    stx %g2, [%g7 + {fatal_trap} + {pc}]
    stx %g5, [%g7 + {fatal_trap} + {address}]
    stx %g0, [%g7 + {fatal_trap} + {added_fprs}]
    and %g6, .LCWP_MASK, %g6
    wrpr %g6, 0, %cwp
    stx %sp, [%g7 + {stack_pointer}]
    stx %o7, [%g7 + {last_call}]
    rdpr %ver, %g5
    and %g5, 0x1f, %g5              ! the number of windows, less one
    rdpr %canrestore, %g4
    add %g4, 1, %g4
    stx %g4, [%g7 + {live}]
    add %g7, {callers}, %g3
2:  wrpr %g6, 0, %cwp
    stx %i7, [%g3]
    subcc %g6, 1, %g6
    movl %xcc, %g5, %g6
    subcc %g4, 1, %g4
    bne %xcc, 2b
     add %g3, 8, %g3
    stx %fp, [%g7 + {spilled}]

    wrpr %g5, 0, %cleanwin
    sub %g5, 1, %g5
    wrpr %g5, 0, %cansave
    wrpr %g0, 0, %canrestore
    sub %g7, .LBIAS + .LCALLEE_AREA, %sp
    mov %g7, %o0
    wrpr %g0, .LNORMAL_GLOBALS, %pstate
    call hotcore_fatal_trap
     wr %g0, .LFPRS_ENABLE, %fprs
    .size hotcore_dispatch, . - hotcore_dispatch

    .section .text.hotcore_dispatch_intercepted, "ax", @progbits
    .balign 4
    .global hotcore_dispatch_intercepted
    .type hotcore_dispatch_intercepted, @function
hotcore_dispatch_intercepted:
    read_trap
    set .Ltrap_is_read, %g1
    set .Lhandler_is_known, %g2
    move %xcc, %g2, %g1
    set {interceptor} + 4, %g6
    jmp %g1
     lduwa [%g6] .LASI_PHYSICAL, %g6
    .size hotcore_dispatch_intercepted, . - hotcore_dispatch_intercepted

    .text
