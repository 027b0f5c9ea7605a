! From a trap to Rust: to a handler on the trapped code's stack, or to a report on the trap stack.
! Continues windows.s. %l3 holds the trap's cause, as trap/v8.rs reads it.

    .set .LASI_MMU, 0x19
    .set .LFAULT_STATUS, 0x300
    .set .LFAULT_ADDRESS, 0x400
    .set .LADDRESS_IS_VALID, 2
    .set .LWINDOW_NUMBER, 0x1f

    .type hotcore_dispatch, @function
hotcore_dispatch:
.Ldata_access:
    sethi %hi({mmu_is_on}), %l5
    ldub [%l5 + %lo({mmu_is_on})], %l5
    tst %l5
    be .Ldispatch
     mov .LFAULT_ADDRESS, %l5
    lda [%l5] .LASI_MMU, %l3
    andn %l3, 0xfff, %l3
    or %l3, 9 << 4, %l3
    mov .LFAULT_STATUS, %l5
    lda [%l5] .LASI_MMU, %l5
    and %l5, .LADDRESS_IS_VALID, %l5
    ba .Lcause_is_known
     or %l3, %l5, %l3

    ! While a save is owed, the runtime has turned the FPU off, and the firmware has not.
.Lfpu_disabled:
    load {owed}, %l5
    tst %l5
    be .Ldispatch
     sethi %hi({lend_fpu}), %l5
    or %l5, %lo({lend_fpu}), %l4

.Ldispatch:
    rd %tbr, %l3
.Lcause_is_known:
    tst %l4
    be .Lfatal
     btst 7, %fp
    bne .Lfatal
     sub %fp, {frame_size}, %l5
    load {bounds}, %l6
    check_stack %l5
    rd %wim, %l6
    srl %l6, %l0, %l6
    btst 1, %l6
    be,a 1f
     sub %fp, {frame_size}, %sp
    spill_oldest
    sub %fp, {frame_size}, %sp

1:  set {fpu_enabled}, %o2
    andn %l0, %o2, %o2
    or %o2, {level}, %o2
    wr %o2, 0, %psr                 ! the level must rise before traps come on
    st %l3, [%sp + {trap} + {cause}]
    st %l1, [%sp + {trap} + {pc}]
    st %g0, [%sp + {trap} + {added_psr}]
    sethi %hi({owed}), %l3
    ld [%l3 + %lo({owed})], %l6     ! 0 if the FPU holds the trapped code's own floats
    st %g1, [%sp + {globals} + 4]
    .irp n, 2, 4, 6
    std %g\n, [%sp + {globals} + 4 * \n]
    .endr
    add %sp, {floats}, %o0
    tst %l6
    be,a 1f
     st %o0, [%l3 + %lo({owed})]
1:  wr %o2, {traps_enabled}, %psr
    rd %y, %l5
    mov %i7, %l7
    mov %l1, %i7                    ! a backtrace from the handler shows the trapped instruction
    mov %l4, %o1
    call {call_handler}
     add %sp, {trap}, %o0

    mov %o0, %l4
    ld [%l3 + %lo({owed})], %o1
    tst %l6
    be 1f
     add %sp, {floats}, %o0
    tst %o1                         ! a handler was trapped, and has the FPU once the save is done
    bne .Lleave
     sethi %hi({fpu_enabled}), %o1
    ba .Lleave
     or %l0, %o1, %l0
1:  cmp %o0, %o1
    be,a 2f
     st %g0, [%l3 + %lo({owed})]
    call {reload}
     nop
2:  ld [%sp + {trap} + {added_psr}], %o1
    or %l0, %o1, %l0

.Lleave:
    rd %psr, %l3
    wr %l3, {traps_enabled}, %psr   ! the write is an exclusive or
    rd %wim, %o0
    rd %asr17, %o1
    sll %o0, %o1, %o1
    srl %o0, 1, %o0
    or %o0, %o1, %o0
    srl %o0, %l3, %o0
    btst 1, %o0
    be 1f
     and %l3, .LWINDOW_NUMBER, %l3  ! after a switch of stacks, the frame is in another window
    save                            ! the trapped code's window was spilled: act as if it had trapped
    set .Lleave, %l1
    ba .Lunderflow_entry
     add %l1, 4, %l2

1:  andn %l0, .LWINDOW_NUMBER, %l0
    or %l0, %l3, %l0
    wr %l5, 0, %y
    ld [%sp + {globals} + 4], %g1
    .irp n, 2, 4, 6
    ldd [%sp + {globals} + 4 * \n], %g\n
    .endr
    cmp %l4, {retry}
    be .Lresume
     mov %l7, %i7
    cmp %l4, {skip}
    bne,a .Ldeclined
     ld [%sp + {trap} + {pc}], %l1
.Lskip:
    mov %l2, %l1
    add %l2, 4, %l2
.Lresume:
    wr %l0, 0, %psr
    nop
    nop
    nop
    jmp %l1
     rett %l2

.Ldeclined:
    ld [%sp + {trap} + {cause}], %l3
.Lfatal:
    mov %fp, %l5
    ! The stack may be the cause, so the live windows are read in place and never spilled.
.Lreport:
    rd %wim, %g1
    wr %g0, 0, %wim
    set __trap_stack_top - {fatal_size}, %g7
    st %l3, [%g7 + {fatal_trap} + {cause}]
    st %l1, [%g7 + {fatal_trap} + {pc}]
    st %l5, [%g7 + {stack_pointer}]
    st %i7, [%g7 + {last_call}]
    restore %g0, 0, %g3
1:  add %g7, %g3, %g2
    st %i7, [%g2 + {callers}]
    st %fp, [%g7 + {spilled}]
    restore %g3, 4, %g3
    rd %psr, %g2
    srl %g1, %g2, %g2
    btst 1, %g2
    be 1b
     srl %g3, 2, %g2
    st %g2, [%g7 + {live}]
    sethi %hi(hotcore_fatal_trap), %g2
    ba .Lenter_rust
     or %g2, %lo(hotcore_fatal_trap), %g2
    .size hotcore_dispatch, . - hotcore_dispatch
