! From the entry to Rust.

    ! The default memory map. Being weak, it yields to a linker script in any position. A PROM reads
    ! the whole ELF file into the first 8 MB, and then moves its segments.
    .weak __ram_start, __stack_size, __trap_stack_size
    .set __ram_start, (4 + 8 * {is_client}) << 20
    .ifndef __stack_size            ! with LTO, a firmware's own assembly may come first
    .set __stack_size, 3 << 20
    .endif
    .set __trap_stack_size, 64 << 10

    ! Marks every line of a cache as empty. Its tags' addresses go from `first` up to %g2.
    .macro clear_tags asi, first
    mov \first, %g1
1:  stxa %g0, [%g1] \asi
    sync
    add %g1, 32, %g1
    cmp %g1, %g2
    blu %xcc, 1b
     nop
    .endm

    ! Empties both level-1 caches, and turns them and both MMUs on. The data cache writes through,
    ! so it loses nothing. The instruction cache is off, as an UltraSPARC III needs for this.
    .macro enable_caches
    compare_model %g1
    sethi %hi(64 << 10), %g2
    bge 2f
     mov 0x10, %g3
    sethi %hi(16 << 10), %g2
    clr %g3
2:  clear_tags ASI_DCACHE_TAG, 0
    clear_tags ASI_ICACHE_TAG, %g3
    ldxa [%g0] ASI_LSU_CONTROL, %g6
    or %g6, LSU_ICACHE + LSU_DCACHE + LSU_IMMU + LSU_DMMU, %g6
    stxa %g6, [%g0] ASI_LSU_CONTROL
    sync
    sethi %hi(__text_start), %g1
    flush %g1
    .endm

    .macro start_up
    .global _start
    .type _start, @function
_start:
    .if {is_client}
    ! On the PROM's stack, pages and trap table, Rust claims memory and copies the firmware there.
    ! It comes back through hotcore_enter_copy, with three physical pages in %o0 to %o2.
    wrpr %g0, 15, %pil
    wr %g0, FPRS_ENABLE, %fprs
    mov %o4, %o0
    call hotcore_move_in
     sub %sp, {minimal_frame}, %sp
.Lin_copy:
    mov PAGE_LOCKED, %g4
    mov -1, %g5
    sweep_tlbs
    .else
    ! Entered with the MMU off, or from loader.s with just the code mapped.
    wrpr %g0, PSTATE_PRIVILEGED + PSTATE_FPU, %pstate
    sethi %hi(__text_start), %o0
    sethi %hi(__read_only_end), %o1
    sethi %hi(__stack_top), %o2
    large_page %o2, %o2
    ldxa [%g0] ASI_LSU_CONTROL, %g6
    and %g6, LSU_IMMU, %g6
    clr %g4
    mov -1, %g5
    movrnz %g6, %o0, %g5
    sweep_tlbs
    brnz %g6, 4f
     nop
    lock_page %o0, %o0, PAGE_READ_ONLY, ASI_IMMU, ASI_ITLB_IN
4:
    .endif
    wrpr %g0, 0, %tl
    address_of .Ltrap_table, %g1
    wrpr %g1, 0, %tba
    sethi %hi(__text_start), %g2
    lock_page %g2, %o0, PAGE_READ_ONLY
    sethi %hi(__read_only_end), %g2
    lock_page %g2, %o1, PAGE_RAM
    address_of __stack_top, %g5     ! all of the trap stack, and by default of the stack
    mirror %g7
    add %g5, %g7, %g5
    large_page %g5, %g2
    lock_page %g2, %o2, PAGE_RAM
    enable_caches

    ! Free every window and empty the stack.
    wrpr %g0, 0, %cwp
    rdpr %ver, %g1
    and %g1, 0x1f, %g1              ! the number of windows, less one
    wrpr %g1, 0, %cleanwin
    sub %g1, 1, %g1
    wrpr %g1, 0, %cansave
    wrpr %g0, 0, %canrestore
    wrpr %g0, 0, %otherwin
    wrpr %g0, 0, %wstate
    sub %g5, STACK_BIAS + {minimal_frame} + 16, %sp
    clr %fp
    clr %g6                         ! no compiled Java is running
    wrpr %g0, PSTATE_PRIVILEGED + PSTATE_ALTERNATE_GLOBALS, %pstate
    clr %g7                         ! no floats are owed
    wrpr %g0, PSTATE_PRIVILEGED + PSTATE_FPU, %pstate
    wr %g0, FPRS_ENABLE, %fprs
    sethi %hi(.Ltrap_table), %g1
    ldx [%g1 + 8], %fsr             ! zeros: round to nearest, with no traps or flags
    wr %g0, 0, %asr19               ! GSR

    address_of __bss_start, %l0
    address_of __bss_end, %l1
    ba 6f
     nop
5:  stx %g0, [%l0 - 8]
6:  cmp %l0, %l1
    blu %xcc, 5b
     add %l0, 8, %l0

    address_of {stack_bounds}, %g1
    sethi %hi(__stack_guard_end), %g2
    add %g2, %g7, %g2
    stx %g2, [%g1]
    stx %g5, [%g1 + 8]

    ! A PROM leaves its timer running.
    mov 1, %g1
    sllx %g1, 63, %g1
    compare_model %g2
    bge,a 7f
     wr %g1, 0, %asr25              ! an UltraSPARC III has a second one
    ba,a 7f
    .balign 64                      ! see set_tick_compare
7:  wr %g1, 0, %asr23
    rd %asr23, %g0
    wr %g0, -1, %asr21              ! no interrupt is pending
    call hotcore_start
     wrpr %g0, 0, %pil
    .size _start, . - _start
    .endm

    .if {is_client}
    ! A PROM maps the data too, and so this runs from there while the code's page is replaced.
    .pushsection .data.locked.enter, "aw", @progbits
    .balign 512                     ! in one small page, so that no miss comes between two stores
    .global hotcore_enter_copy
hotcore_enter_copy:
    flushw
    address_of .Lin_copy, %o5
    enter_code
    .popsection
    .endif
