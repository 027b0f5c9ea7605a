! TLB misses that never happened. When a debugger reads memory, QEMU looks in the instruction TLB
! and then in the data TLB, and raises the last miss once the firmware resumes. Retrying is always
! safe, as a real miss comes back.

    ! Fills the room of traps 0x64 to 0x67. It keeps to globals that data_tlb_miss leaves alone.
    .macro instruction_tlb_miss
    rdpr %tpc, %g4                  ! each page of code is locked, so it cannot miss
    srlx %g4, LARGE_PAGE_BITS, %g4
    sethi %hi(__text_start), %g5
    srlx %g5, LARGE_PAGE_BITS, %g5
    sethi %hi({code_pages}), %g6
    or %g6, %lo({code_pages}), %g6
1:  brz %g5, .Lfatal
     cmp %g4, %g5
    lduha [%g6] ASI_PHYSICAL, %g5
    bne %xcc, 1b
     add %g6, 2, %g6
    retry
    .endm

    ! A miss that is not in RAM. Only a debugger's read leaves its page in both MMUs.
    .macro unmapped_data
    mov TAG_ACCESS, %g4
    ldxa [%g4] ASI_DMMU, %g5
    ldxa [%g4] ASI_IMMU, %g6
    cmp %g5, %g6
    bne %xcc, .Lintercepted
     not %g5
    stxa %g5, [%g4] ASI_IMMU        ! so that a real miss is retried only once
    retry
    .endm
