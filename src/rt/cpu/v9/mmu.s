! The MMU: constants, and what start-up needs to take it over. tlb_miss.s fills it from then on.
!
! Everything here is in context 0. Four entries are locked: the code's page in both TLBs, the first
! page of data, and the page with the top of the stack. The hardware picks their slots, so a PROM's
! locked entries stay, and so do most of the 16 that an UltraSPARC III has for large pages.

    .set ASI_PHYSICAL, 0x14
    .set ASI_LSU_CONTROL, 0x45
    .set ASI_DCACHE_TAG, 0x47
    .set ASI_IMMU, 0x50
    .set ASI_ITLB_IN, 0x54
    .set ASI_ITLB_ACCESS, 0x55
    .set ASI_ITLB_TAG, 0x56
    .set ASI_IMMU_DEMAP, 0x57
    .set ASI_DMMU, 0x58
    .set ASI_DTLB_IN, 0x5c
    .set ASI_DTLB_ACCESS, 0x5d
    .set ASI_DTLB_TAG, 0x5e
    .set ASI_DMMU_DEMAP, 0x5f
    .set ASI_ICACHE_TAG, 0x67
    .set PRIMARY_CONTEXT, 0x08
    .set FAULT_ADDRESS, 0x20
    .set TAG_ACCESS, 0x30
    .set DEMAP_ALL, 0x80
    .set LSU_ICACHE, 1
    .set LSU_DCACHE, 2
    .set LSU_IMMU, 4
    .set LSU_DMMU, 8
    .set SMALL_PAGE_BITS, 13
    .set LARGE_PAGE_BITS, 22
    .set PAGE_WRITABLE, 0x02
    .set PAGE_IN_DCACHE, 0x10
    .set PAGE_READ_ONLY, 0x34       ! cached, privileged
    .set PAGE_RAM, PAGE_READ_ONLY + PAGE_WRITABLE
    .set PAGE_LOCKED, 0x40
    .set ULTRASPARC_III, 0x14       ! in %ver; later models have higher numbers

    .set PSTATE_ALTERNATE_GLOBALS, 0x01
    .set PSTATE_PRIVILEGED, 0x04
    .set PSTATE_FPU, 0x10
    .set PSTATE_IN_TSTATE, 8
    .set FPRS_ENABLE, 4
    .set STACK_BIAS, 2047

    .macro address_of symbol, register
    sethi %hi(\symbol), \register
    or \register, %lo(\symbol), \register
    .endm

    ! Completes a store to an internal register. An UltraSPARC I or II can hang on a membar that
    ! closely follows a mispredicted branch, so this one follows a branch that is never so.
    .macro sync
    ba,pt %xcc, 8f
     membar #Sync
8:
    .endm

    ! Rounds an address down to its 4 MB page.
    .macro large_page address, page
    srlx \address, LARGE_PAGE_BITS, \page
    sllx \page, LARGE_PAGE_BITS, \page
    .endm

    ! Adds the bits of a valid 4 MB page.
    .macro large_entry flags, entry
    mov 7, \entry
    sllx \entry, 61, \entry
    or \entry, \flags, \entry
    .endm

    ! Puts the mirror's address in a register.
    .macro mirror register
    mov {mirror_gb}, \register
    sllx \register, 30, \register
    .endm

    ! Sets the condition codes to "less" on an UltraSPARC I or II.
    .macro compare_model scratch
    rdpr %ver, \scratch
    srlx \scratch, 32, \scratch
    and \scratch, 0xff, \scratch
    cmp \scratch, ULTRASPARC_III
    .endm

    ! Reads a TLB's slot %g1. An UltraSPARC I may read wrongly unless a store to the context has just
    ! come, which also picks context 0. An UltraSPARC III may unless it reads twice.
    .macro read_slot asi, register
    mov PRIMARY_CONTEXT, \register
    stxa %g0, [\register] ASI_DMMU
    sync
    ldxa [%g1] \asi, %g0
    ldxa [%g1] \asi, \register
    .endm

    ! Empties one MMU, but for entries that have a bit of %g4 or the tag in %g5.
    .macro sweep_tlb access, tags, demap
    compare_model %g1
    bl 1f
     mov 8 * 63, %g1
    ! From the UltraSPARC III on, this TLB has 16 slots, and others beside it hold nothing locked.
    mov DEMAP_ALL, %g1
    stxa %g0, [%g1] \demap
    sync
    mov 8 * 15, %g1
1:  read_slot \access, %g2
    read_slot \tags, %g3
    and %g2, %g4, %g2
    cmp %g3, %g5
    move %xcc, 1, %g2
    brnz %g2, 2f
     nop
    stxa %g0, [%g1] \access
    sync
2:  brnz %g1, 1b
     sub %g1, 8, %g1
    .endm

    .macro sweep_tlbs
    sweep_tlb ASI_ITLB_ACCESS, ASI_ITLB_TAG, ASI_IMMU_DEMAP
    mov -1, %g5
    sweep_tlb ASI_DTLB_ACCESS, ASI_DTLB_TAG, ASI_DMMU_DEMAP
    .endm

    ! Maps a 4 MB page for good.
    .macro lock_page virtual, physical, flags, mmu=ASI_DMMU, tlb=ASI_DTLB_IN
    mov TAG_ACCESS, %g1
    stxa \virtual, [%g1] \mmu
    large_entry (\flags + PAGE_LOCKED), %g1
    or %g1, \physical, %g1
    stxa %g1, [%g0] \tlb
    sync
    .endm

    ! Maps the code's page to the physical address in %o0, and goes on at %o5 in it with the
    ! instruction MMU on. It must run from outside that page. It keeps %o0 to %o4.
    !
    ! Code that was just copied may still be in the external cache alone, and with the MMU off a
    ! fetch would go past that. The instruction cache has not seen the copy, so it goes off.
    .macro enter_code
    ldxa [%g0] ASI_LSU_CONTROL, %g6
    btst LSU_IMMU, %g6              ! then a PROM's locked pages still serve this code's misses
    mov PAGE_LOCKED, %g4
    move %xcc, 0, %g4
    mov -1, %g5
    sweep_tlbs
    wrpr %g0, 1, %tl
    wrpr %o5, 0, %tpc
    add %o5, 4, %g1
    wrpr %g1, 0, %tnpc
    rdpr %cwp, %g1
    sethi %hi((PSTATE_PRIVILEGED + PSTATE_FPU) << PSTATE_IN_TSTATE), %g2
    wrpr %g1, %g2, %tstate
    large_page %o5, %g2
    lock_page %g2, %o0, PAGE_READ_ONLY, ASI_IMMU, ASI_ITLB_IN
    or %g6, LSU_IMMU, %g6
    andn %g6, LSU_ICACHE, %g6
    stxa %g6, [%g0] ASI_LSU_CONTROL ! after a reset, RED state holds it off until the retry
    retry
    .endm
