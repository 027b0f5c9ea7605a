! Spilling and filling register windows, for any count from 3 to 32. Continues traps.s.
!
! The WIM has one bit set, for the invalid window. The low five bits of %asr17 are the count less
! one, and a shift uses no others, so two shifts rotate the WIM. A write to it or to the PSR may
! take three instructions to have its effect, so no save, restore or rett comes that soon.

    .macro move_window operation
    .irp n, 0, 2, 4, 6
    .ifc \operation, store
    std %l\n, [%sp + 4 * \n]
    std %i\n, [%sp + 32 + 4 * \n]
    .else
    ldd [%sp + 4 * \n], %l\n
    ldd [%sp + 32 + 4 * \n], %i\n
    .endif
    .endr
    .endm

    ! Reports an overflow if `pointer` is below the stack's bottom, which is in %l6. A spill into
    ! the guard would halt the CPU. Older frames lie higher, so only the newest needs the check.
    .macro check_stack pointer
    subcc \pointer, %l6, %l5
    bneg,a .Lbelow_stack
     mov .Lchecked\@ - .Ltrap_table, %l7
.Lchecked\@:
    .endm

    ! Frees the invalid window, which is the current one, by spilling the oldest.
    .macro spill_oldest
    rd %wim, %l6
    rd %asr17, %l7
    sll %l6, %l7, %l7
    srl %l6, 1, %l6
    mov %g1, %l5
    save %l6, %l7, %g1
    wr %g1, 0, %wim
    move_window store
    restore
    mov %l5, %g1
    .endm

.Loverflow:
    check_stack %fp
    wr %l0, 0, %psr                 ! the condition codes
    spill_oldest
    jmp %l1
     rett %l2

    ! With three windows the trap's own becomes the invalid one, so the WIM is written last.
.Lunderflow:
    srl %l6, %l7, %l7
    sll %l6, 1, %l6
    restore
    restore
    move_window load
    save
    save
    wr %l6, %l7, %wim
    nop
    nop
    jmp %l1
     rett %l2

    ! Spills the trapped code's window and all older ones. Its caller's becomes the invalid one.
.Lflush:
    check_stack %fp
    mov %g1, %l3
    mov %g2, %l4
    rd %wim, %g1
    wr %g0, 0, %wim
    mov %g3, %l5
    mov %l0, %g3
    nop
    restore
1:  move_window store
    restore
    rd %psr, %g2
    srl %g1, %g2, %g2
    btst 1, %g2
    be 1b
     mov 1, %g2
    wr %g3, 0, %psr                 ! back to the trap's window
    nop
    nop
    nop
    restore
    restore
    rd %psr, %g1
    save
    save
    sll %g2, %g1, %g2
    wr %g2, 0, %wim
    mov %l3, %g1
    mov %l4, %g2
    ba .Lskip
     mov %l5, %g3

    ! Without an MMU, the trap stack lies below any further stack, and is no overflow of it.
.Lbelow_stack:
    add %l5, %l6, %l5
    set __stack_top, %l6
    cmp %l5, %l6
    blu 1f
     sethi %hi(__trap_stack_top), %l6
    or %l6, %lo(__trap_stack_top), %l6
    cmp %l5, %l6
    bgu 1f
     sethi %hi(.Ltrap_table), %l6
    jmp %l6 + %l7
1:   nop
    ba .Lreport
     mov {window_overflow} << 4, %l3
