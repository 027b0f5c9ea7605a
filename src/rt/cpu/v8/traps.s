! The trap table: 256 entries of 4 instructions. A LEON3 has no trap type from 0x40 to 0x7f, so the
! code that fits no entry lies there.
!
! A trap starts in the next window, with traps off and the trapped %pc and %npc in %l1 and %l2. That
! window may be the invalid one, so only its locals are free. A further trap would halt the CPU.

    .section .text.traps, "ax", @progbits

    ! Sends the entries from `first` up to `end` to `target`, with the PSR in %l0 and the address of
    ! the handler, or 0, in %l4.
    .macro entries first, end, target=.Ldispatch
    .org .Ltrap_table + 16 * (\first)
    .set .Ltype, \first
    .rept \end - (\first)
    rd %psr, %l0
    sethi %hi({handlers} + 4 * .Ltype), %l4
    ba \target
     ld [%l4 + %lo({handlers} + 4 * .Ltype)], %l4
    .set .Ltype, .Ltype + 1
    .endr
    .endm

    .macro load symbol, register
    sethi %hi(\symbol), \register
    ld [\register + %lo(\symbol)], \register
    .endm

    .balign 4096
.Ltrap_table:
    entries 0, 4
    entries 4, 5, .Lfpu_disabled

    rd %psr, %l0                    ! 5, window overflow
    sethi %hi({bounds}), %l6
    ba .Loverflow
     ld [%l6 + %lo({bounds})], %l6

.Lunderflow_entry:
    rd %wim, %l6                    ! 6, window underflow
    wr %g0, 0, %wim
    ba .Lunderflow
     rd %asr17, %l7

    entries 7, 8

    rd %psr, %l0                    ! 8, float exception
    sethi %hi({finish_deferred}), %l4
    ba .Ldispatch
     or %l4, %lo({finish_deferred}), %l4

    entries 9, 10, .Ldata_access
    entries 10, 0x40

    ! The second half, which start.s ends with.
    .macro software_entries
    entries 0x80, (0x80 + {flush_windows})

    rd %psr, %l0
    sethi %hi({bounds}), %l6
    ba .Lflush
     ld [%l6 + %lo({bounds})], %l6

    entries (0x81 + {flush_windows}), (0x80 + {mask_interrupts})

    rd %psr, %l0
    ba .Lskip
     or %l0, {level}, %l0
    nop

    entries (0x81 + {mask_interrupts}), 0x100
    .endm
