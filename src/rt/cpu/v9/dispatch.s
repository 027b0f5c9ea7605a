! From a trap to a handler in Rust, on the trapped code's stack.
!
! The alternate globals %g3 to %g7 outlive a nested window trap or TLB miss, which use others.
!
! A handler starts with PSTATE.PEF off, and the trapped code's floats still in their registers. The
! alternate %g7 is then the %sp of the frame that they are owed to, and otherwise 0. The first float
! instruction traps and pays that debt, on whichever stack it runs.

    .set HANDLER_STATE, PSTATE_PRIVILEGED
    .set TRAP_STATE, PSTATE_PRIVILEGED + PSTATE_ALTERNATE_GLOBALS
    .set CWP_MASK, 0x1f

    ! A handler's frame, from %sp. trapped.rs has its layout, and that of the locals below.
    .set TRAP, STACK_BIAS + {trap_in_frame}
    .set GLOBALS, STACK_BIAS + {globals_in_frame}
    .set FLOATS, STACK_BIAS + {floats_in_frame}
    .set FSR, FLOATS + 256
    .set GSR, FSR + 8
    .set FRAME_SIZE, (GSR + 8 - STACK_BIAS + 15) & -16

    .macro each_double instruction
    .irp n, 0,2,4,6,8,10,12,14,16,18,20,22,24,26,28,30,32,34,36,38,40,42,44,46,48,50,52,54,56,58,60,62
    \instruction \n
    .endr
    .endm
    .macro save_double n
    std %f\n, [%g7 + FLOATS + 4 * \n]
    .endm
    .macro load_double n
    ldd [%sp + FLOATS + 4 * \n], %f\n
    .endm

    .macro dispatch
    .type hotcore_dispatch, @function
hotcore_dispatch:
    ! With PEF on, it is the firmware that has turned the FPU off, in %fprs.
.Lfpu_disabled:
    rdpr %tstate, %g1
    sethi %hi(PSTATE_FPU << PSTATE_IN_TSTATE), %g2
    btst %g2, %g1
    bnz .Ldispatch
     nop
    wr %g0, FPRS_ENABLE, %fprs
    brz %g7, 1f
     wrpr %g1, %g2, %tstate
    each_double save_double
    stx %fsr, [%g7 + FSR]
    fmovs %f0, %f0                  ! that store clears FSR.ftt, but under QEMU only an FPop does
    rd %asr19, %g1
    stx %g1, [%g7 + GSR]
    sethi %hi(.Ltrap_table), %g1
    ldx [%g1 + 8], %fsr             ! zeros: Rust rounds to nearest and never traps
    clr %g7
1:  retry

    ! The emulator needs the stack, which may be wrecked, so `illtrap` and its format go past it.
.Lillegal:
    rdpr %tpc, %g1
    lduw [%g1], %g1
    srl %g1, 30, %g1
    brz %g1, .Ldispatch
     nop
    ! Instructions that the CPU leaves to software.
.Lemulated:
    sethi %hi(__emulator), %g6
    ba .Lread_trap
     or %g6, %lo(__emulator), %g6

    ! The traps that compiled Java takes on purpose.
.Lintercepted:
    wrpr %g0, TRAP_STATE, %pstate
    sethi %hi({interceptor}), %g6
    ba .Lread_trap
     lduw [%g6 + %lo({interceptor})], %g6

    ! Where every trap goes that has no assembly of its own. Any set of trap globals will do.
.Ldispatch:
    wrpr %g0, TRAP_STATE, %pstate
    clr %g6
    ! From here %g4 is the trap's type, %g5 its address, and %g6 its handler once that is known.
.Lread_trap:
    rdpr %tt, %g4
    mov FAULT_ADDRESS, %g1          ! read first, as a nested miss would replace it
    cmp %g4, 0x68
    move %xcc, TAG_ACCESS, %g1
    rdpr %tl, %g2
    cmp %g2, 1
    bne %xcc, .Lreport
     ldxa [%g1] ASI_DMMU, %g5
    brnz %g6, .Lhandler_is_known
     nop
    ! Interrupts are off in a trap's assembly, so they never nest in it. They have no address.
.Linterrupt:
    rdpr %tt, %g4
    sethi %hi({handlers}), %g1
    sllx %g4, 2, %g2
    add %g1, %g2, %g1
    lduw [%g1 + %lo({handlers})], %g6
    brz %g6, .Lreport
.Lhandler_is_known:
     rd %fprs, %g3
    save %sp, -FRAME_SIZE, %sp      ! after an overflow this frame faults, so no handler runs
    rdpr %tpc, %l0
    rdpr %tnpc, %l1
    rdpr %tstate, %l2               ! holds CCR, ASI and PSTATE
    rd %y, %l4
    stx %g4, [%sp + TRAP + {kind}]
    stx %l0, [%sp + TRAP + {pc}]
    stx %g5, [%sp + TRAP + {address}]
    stx %g3, [%sp + TRAP + {fprs}]
    movrz %g7, %sp, %g7
    mov %g7, %l5                    ! %sp, unless the trapped code is a handler with no floats yet
    mov %g6, %o1
    mov %i7, %l7
    mov %l0, %i7                    ! a backtrace from the handler shows the trapped instruction
    wrpr %g0, 0, %tl
    wrpr %g0, HANDLER_STATE, %pstate
    .irp n, 1, 2, 3, 4, 5, 6, 7
    stx %g\n, [%sp + GLOBALS + 8 * \n]
    .endr
    call {call_handler}
     add %sp, TRAP, %o0

    wrpr %g0, HANDLER_STATE, %pstate
    .irp n, 1, 2, 3, 4, 5, 6, 7
    ldx [%sp + GLOBALS + 8 * \n], %g\n
    .endr
    wrpr %g0, TRAP_STATE, %pstate
    cmp %g7, %sp
    bne %xcc, .Lfloats_were_used
     wr %l4, 0, %y
    clr %g7
.Lfloats_are_right:
    ldx [%sp + TRAP + {fprs}], %g1
    wr %g1, 0, %fprs
    wrpr %g0, 1, %tl
    wrpr %l0, 0, %tpc
    wrpr %l1, 0, %tnpc
    andn %l2, CWP_MASK, %g4
    mov %sp, %g3
    mov %l7, %i7
    restore %o0, 0, %g6
    rdpr %cwp, %g1                  ! after a switch of stacks, the frame is in another window
    brnz %g6, 1f
     wrpr %g4, %g1, %tstate
    retry
1:  cmp %g6, {skip}
    bne,a %xcc, 2f
     ldx [%g3 + TRAP + {kind}], %g4
    done
2:  ba .Lreport
     ldx [%g3 + TRAP + {address}], %g5

.Lfloats_were_used:
    cmp %l5, %sp
    bne %xcc, .Lfloats_are_right
     wr %g0, FPRS_ENABLE, %fprs
    brnz %g7, 1f                    ! the first load pays what another stack is owed
     nop
    wrpr %g0, TRAP_STATE + PSTATE_FPU, %pstate
1:  each_double load_double
    ldx [%sp + GSR], %g1
    wr %g1, 0, %asr19
    ba .Lfloats_are_right
     ldx [%sp + FSR], %fsr
    .size hotcore_dispatch, . - hotcore_dispatch
    .endm

    ! The emulator's address. A firmware that defines the symbol as 0 links none of it.
    .pushsection .text.hotcore_emulator, "ax", @progbits
    .balign 4
    .weak __emulator
__emulator:
    sethi %hi({finish}), %g1
    jmp %g1 + %lo({finish})
     nop
    .popsection
