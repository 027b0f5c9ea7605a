! The trap table: 512 entries of 8 instructions for traps from normal code, then 512 for traps
! from a handler. It shares a section with start.s, as rust-lld cannot branch between sections.
!
! An UltraSPARC has no trap type above 0x17f, so the handlers that fit no entry lie in the last 128.

    .section .text.traps, "ax", @progbits
    .set STACK_BIAS, 2047

    ! Sends the entries from `first` up to `end` to dispatch.s.
    .macro generic_entries half, first, end
    .org \half + 32 * \first
    .rept \end - \first
    ba,a .Lfatal
    .skip 28
    .endr
    .endm

    ! Both halves handle windows and TLB misses: dispatch can spill, and a spill can miss.
    .macro trap_entries half, data_access
    generic_entries \half, 0, 0x24

    .irp n, 0, 1, 2, 3, 4, 5, 6, 7  ! 0x24, clean window
    clr %l\n
    clr %o\n
    .endr
    rdpr %cleanwin, %g1
    add %g1, 1, %g1
    wrpr %g1, 0, %cleanwin
    retry

    .org \half + 32 * 0x28
    ba,a .Lintercepted              ! 0x28, division by zero
    generic_entries \half, 0x29, 0x30
    ba,a \data_access               ! 0x30, data access exception

    generic_entries \half, 0x31, 0x64
    instruction_tlb_miss            ! 0x64
.Lunmapped\@:
    unmapped_data
    .org \half + 32 * 0x68
    data_tlb_miss .Lunmapped\@      ! 0x68

    generic_entries \half, 0x6c, 0x80
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7  ! 0x80, window spill
    stx %l\n, [%sp + STACK_BIAS + 8 * \n]
    stx %i\n, [%sp + STACK_BIAS + 64 + 8 * \n]
    .endr
    saved
    retry

    generic_entries \half, 0x84, 0xc0
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7  ! 0xc0, window fill
    ldx [%sp + STACK_BIAS + 8 * \n], %l\n
    ldx [%sp + STACK_BIAS + 64 + 8 * \n], %i\n
    .endr
    restored
    retry

    generic_entries \half, 0xc4, {intercepted}
    ba,a .Lintercepted
    generic_entries \half, ({intercepted} + 1), 0x180
    .endm

    .balign 32768
.Ltrap_table:
    trap_entries .Ltrap_table, .Lsecondary_fault
    .org .Ltrap_table + 32 * 512
.Lnested_traps:
    trap_entries .Lnested_traps, .Lfatal

    ! The traps that compiled Java takes on purpose. A TLB miss here would lose the fault's address.
.Lintercepted:
    sethi %hi({interceptor}), %g1
    or %g1, %lo({interceptor}), %g1
    lduwa [%g1] ASI_PHYSICAL, %g1
    brz %g1, .Lfatal
     nop
    jmp %g1
     nop

    ! Where every trap goes that has no assembly of its own. Any set of trap globals will do.
.Lfatal:
    sethi %hi(hotcore_dispatch), %g1
    jmp %g1 + %lo(hotcore_dispatch)
     nop
