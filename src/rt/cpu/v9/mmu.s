! The MMU: constants, and the macros that fill the TLBs. Every page is 4 MB, belongs to context 0
! alone, and maps to itself or, from the mirror that stack.rs describes, to RAM. Only code is
! ever in the instruction TLB. code.rs locks any that is in RAM into both TLBs.

    .set ASI_PHYSICAL, 0x14
    .set ASI_IMMU, 0x50
    .set ASI_ITLB_ACCESS, 0x55
    .set ASI_DMMU, 0x58
    .set ASI_DTLB_IN, 0x5c
    .set ASI_DTLB_ACCESS, 0x5d
    .set PRIMARY_CONTEXT, 0x08
    .set TAG_ACCESS, 0x30
    .set TAG_CONTEXT_BITS, 13
    .set TLB_SLOTS, 64
    .set LARGE_PAGE_BITS, 22
    .set PAGE_WRITABLE, 0x02
    .set PAGE_READ_ONLY, 0x34       ! cached, privileged
    .set PAGE_RAM, PAGE_READ_ONLY + PAGE_WRITABLE
    .set PAGE_LOCKED, 0x40

    ! Turns the address of a 4 MB page into a valid TLB entry.
    .macro tlb_entry page, flags, scratch
    mov 7, \scratch
    sllx \scratch, 61, \scratch
    or \page, \scratch, \page
    or \page, \flags, \page
    .endm

    ! Puts the mirror's address in a register.
    .macro mirror register
    mov {mirror_gb}, \register
    sllx \register, 30, \register
    .endm

    ! Maps RAM from __ram_start up. Code and constants are read-only.
    .macro data_tlb_miss unmapped
    mov TAG_ACCESS, %g1
    ldxa [%g1] ASI_DMMU, %g1
    sllx %g1, 64 - TAG_CONTEXT_BITS, %g2
    brnz %g2, .Lsecondary_miss
     sethi %hi({ram_end}), %g2
    or %g2, %lo({ram_end}), %g2
    ldxa [%g2] ASI_PHYSICAL, %g2
    mirror %g3
    subcc %g1, %g3, %g3
    movgeu %xcc, %g3, %g1
    cmp %g1, %g2
    bgeu %xcc, \unmapped
     sethi %hi(__stack_guard_end), %g2
    cmp %g1, %g2
    blu %xcc, \unmapped
     sethi %hi(__text_start), %g2
    sethi %hi(__read_only_end), %g3
    sub %g3, %g2, %g3
    sub %g1, %g2, %g2
    cmp %g2, %g3
    mov PAGE_RAM, %g3
    movlu %xcc, PAGE_READ_ONLY, %g3
    srlx %g1, LARGE_PAGE_BITS, %g1
    sllx %g1, LARGE_PAGE_BITS, %g1
    tlb_entry %g1, %g3, %g2
    stxa %g1, [%g0] ASI_DTLB_IN
    retry
    .endm

    ! Empties both TLBs, locked slots too.
    .macro clear_tlbs
    mov 8 * (TLB_SLOTS - 1), %g1
1:  stxa %g0, [%g1] ASI_ITLB_ACCESS
    stxa %g0, [%g1] ASI_DTLB_ACCESS
    membar #Sync
    brnz %g1, 1b
     sub %g1, 8, %g1
    .endm

    ! Maps the page whose number is in %g1 for good, in one slot of one TLB. Its virtual address
    ! is higher by the register `offset`.
    .macro lock_page flags, slot, mmu=ASI_DMMU, tlb=ASI_DTLB_ACCESS, offset
    sllx %g1, LARGE_PAGE_BITS, %g1
    mov TAG_ACCESS, %g2
    .ifb \offset
    stxa %g1, [%g2] \mmu
    .else
    add %g1, \offset, %g3
    stxa %g3, [%g2] \mmu
    .endif
    tlb_entry %g1, \flags + PAGE_LOCKED, %g2
    mov 8 * \slot, %g2
    stxa %g1, [%g2] \tlb
    membar #Sync
    .endm
