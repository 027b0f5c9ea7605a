! From reset to Rust. Continues traps.s.

    .org .Ltrap_table + 32768

    .set PSTATE_PRIVILEGED_FPU, 0x14
    .set FPRS_ENABLE, 4
    .set ASI_LSU_CONTROL, 0x45
    .set BOTH_MMUS, 0xc
    .set MINIMAL_FRAME, 192

    ! The default memory map. Being weak, it yields to a linker script in any position.
    .weak __ram_start, __stack_size, __trap_stack_size
    .set __ram_start, 4 << 20
    .ifndef __stack_size            ! with LTO, a firmware's own assembly may come first
    .set __stack_size, 3 << 20
    .endif
    .set __trap_stack_size, 64 << 10

    .macro address_of symbol, register
    sethi %hi(\symbol), \register
    or \register, %lo(\symbol), \register
    .endm

    ! Frees every window and empties the stack. Leaves the mirror's address in %g4.
    .macro reset_stack
    wrpr %g0, 0, %cwp
    rdpr %ver, %g1
    and %g1, 0x1f, %g1              ! the number of windows, less one
    wrpr %g1, 0, %cleanwin
    sub %g1, 1, %g1
    wrpr %g1, 0, %cansave
    wrpr %g0, 0, %canrestore
    wrpr %g0, 0, %otherwin
    wrpr %g0, 0, %wstate
    address_of __stack_top, %g1
    mirror %g4
    add %g1, %g4, %g1
    sub %g1, STACK_BIAS + MINIMAL_FRAME, %sp
    clr %fp
    .endm

    ! Puts the number of the 4 MB page that holds `address` in %g1.
    .macro page_of address
    sethi %hi(\address), %g1
    srlx %g1, LARGE_PAGE_BITS, %g1
    .endm

    ! Entered with the MMU off, from reset or from loader.s.
    .global _start
    .type _start, @function
_start:
    wrpr %g0, PSTATE_PRIVILEGED_FPU, %pstate
    wrpr %g0, 0, %tl
    wr %g0, FPRS_ENABLE, %fprs
    address_of .Ltrap_table, %g1
    wrpr %g1, 0, %tba
    reset_stack
    clr %g6                         ! no compiled Java is running

    ! OpenBIOS leaves its timer running, and its pages in the TLBs.
    mov 1, %g1
    sllx %g1, 63, %g1
    wr %g1, 0, %asr23               ! no tick interrupt
    wr %g0, -1, %asr21              ! none pending
    wrpr %g0, 0, %pil
    clear_tlbs
    mov PRIMARY_CONTEXT, %g1
    stxa %g0, [%g1] ASI_DMMU

    page_of __text_start
    lock_page PAGE_READ_ONLY, 63, ASI_IMMU, ASI_ITLB_ACCESS
    page_of __stack_top             ! all of the trap stack, and by default of the stack
    lock_page PAGE_RAM, 63, offset=%g4
    mov BOTH_MMUS, %g1
    stxa %g1, [%g0] ASI_LSU_CONTROL
    membar #Sync

    address_of __bss_start, %l0
    address_of __bss_end, %l1
    ba .Lbss_left
     nop
.Lclear_bss:
    stx %g0, [%l0 - 8]
.Lbss_left:
    cmp %l0, %l1
    blu %xcc, .Lclear_bss
     add %l0, 8, %l0

    stx %g0, [%sp + STACK_BIAS]     ! round to nearest, with no traps or flags
    ldx [%sp + STACK_BIAS], %fsr
    wr %g0, 0, %asr19               ! GSR

    call hotcore_start
     nop
    .size _start, . - _start

    .text
