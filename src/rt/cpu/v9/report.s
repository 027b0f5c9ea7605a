! From a trap that no handler takes to Rust, on the trap stack. %g4 is its type and %g5 its address.
!
! The stack may be the cause, so the live windows are read in place and never spilled.

    .macro report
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
    mirror %g1
    add %g7, %g1, %g7
    stx %g4, [%g7 + {fatal_trap} + {kind}]
    stx %g2, [%g7 + {fatal_trap} + {pc}]
    stx %g5, [%g7 + {fatal_trap} + {address}]
    stx %g0, [%g7 + {fatal_trap} + {fprs}]
    and %g6, CWP_MASK, %g6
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
    sub %g7, STACK_BIAS + {minimal_frame}, %sp
    mov %g7, %o0
    clr %g7                         ! no frame will come back for its floats
    wrpr %g0, PSTATE_PRIVILEGED + PSTATE_FPU, %pstate
    call hotcore_fatal_trap
     wr %g0, FPRS_ENABLE, %fprs
    .endm
