! The trap table: 512 entries of 8 instructions for traps from normal code, then 512 for traps
! from a trap's assembly. Code fills the entries that no trap can reach:
!
! - An UltraSPARC has no trap type above 0x17f.
! - A trap's assembly raises none above the window fill, so the second half ends there.
!
! rust-lld could not branch to another section anyway.

    .section .text.traps, "ax", @progbits

    ! Sends the entries from `first` up to `end` to a label.
    .macro entries half, first, end, label=.Ldispatch
    .org \half + 32 * \first
    .rept \end - \first
    ba,a \label
    .skip 28
    .endr
    .endm

    ! Both halves handle windows and TLB misses: dispatch can spill, and a spill can miss.
    .macro trap_entries half, data_access
    entries \half, 0, 0x10
    entries \half, 0x10, 0x11, .Lillegal
    entries \half, 0x11, 0x20
    entries \half, 0x20, 0x21, .Lfpu_disabled
    entries \half, 0x21, 0x23, .Lemulated
    entries \half, 0x23, 0x24

    .irp n, 0, 1, 2, 3, 4, 5, 6, 7  ! 0x24, clean window
    clr %l\n
    clr %o\n
    .endr
    rdpr %cleanwin, %g1
    add %g1, 1, %g1
    wrpr %g1, 0, %cleanwin
    retry

    entries \half, 0x28, 0x29, .Lintercepted
    entries \half, 0x29, 0x30
    entries \half, 0x30, 0x31, \data_access
    entries \half, 0x31, 0x41
    entries \half, 0x41, 0x50, .Linterrupt
    entries \half, 0x50, 0x60
    ba .Linterrupt                  ! 0x60, an interrupt vector, which has globals of its own
     wrpr %g0, PSTATE_PRIVILEGED + PSTATE_ALTERNATE_GLOBALS, %pstate
    entries \half, 0x61, 0x64
    entries \half, 0x64, 0x68, .Linstruction_tlb_miss

    mov TAG_ACCESS, %g1             ! 0x68, data TLB miss. The tag's low bits are its context
    ldxa [%g1] ASI_DMMU, %g1
    sllx %g1, 64 - SMALL_PAGE_BITS, %g2
    brz %g2, .Ldata_tlb_miss
     nop
    ba,a .Lsecondary_miss

    entries \half, 0x6c, 0x80
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7  ! 0x80, window spill
    stx %l\n, [%sp + STACK_BIAS + 8 * \n]
    stx %i\n, [%sp + STACK_BIAS + 64 + 8 * \n]
    .endr
    saved
    retry

    entries \half, 0x84, 0xc0
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7  ! 0xc0, window fill
    ldx [%sp + STACK_BIAS + 8 * \n], %l\n
    ldx [%sp + STACK_BIAS + 64 + 8 * \n], %i\n
    .endr
    restored
    retry
    .endm

    .balign 32768
.Ltrap_table:
    trap_entries .Ltrap_table, .Lsecondary_fault
    entries .Ltrap_table, 0xc4, {intercepted}
    ba,a .Lintercepted
    entries .Ltrap_table, ({intercepted} + 1), 0x180
    tlb_miss_handlers
    secondary_handlers
    dispatch
    report
    start_up
    .org .Ltrap_table + 32 * 512
.Lnested_traps:
    trap_entries .Lnested_traps, .Ldispatch

    .text
