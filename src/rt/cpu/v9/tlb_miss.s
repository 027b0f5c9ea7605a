! TLB misses. Their handlers read only the locked pages, since a second miss would overwrite the
! MMU's globals. regions.rs has the same search in Rust.

    .set REGION_EXECUTABLE, {executable}

    ! Turns an address in RAM into a physical one.
    .macro to_physical address, scratch
    .if {is_client}
    srlx \address, 32, \scratch
    brnz \scratch, 9f
     srlx \address, LARGE_PAGE_BITS, \scratch
    sllx \scratch, 2, \scratch
    address_of {page_distances}, %g7
    ldsw [%g7 + \scratch], \scratch
    sllx \scratch, LARGE_PAGE_BITS, \scratch
    add \address, \scratch, \address
9:
    .endif
    .endm

    ! Searches the regions for %g1. It moves %g1 to the region's target and puts its flags in %g3.
    .macro find_region none
    sethi %hi({regions}), %g2
    ldx [%g2 + %lo({regions})], %g2
1:  brz %g2, \none
     nop
    ldx [%g2 + {region_start}], %g3
    ldx [%g2 + {region_size}], %g6
    sub %g1, %g3, %g3
    cmp %g3, %g6
    bgeu,a %xcc, 1b
     ldx [%g2 + {region_next}], %g2
    ldx [%g2 + {region_target}], %g1
    add %g1, %g3, %g1
    ldx [%g2 + {region_flags}], %g3
    .endm

    ! Enters the page of %g1 with the flags in %g3. A large page's low address bits are ignored.
    .macro fill tlb
    to_physical %g1, %g2
    or %g1, %g3, %g1
    stxa %g1, [%g0] \tlb
    retry
    .endm

    .macro tlb_miss_handlers
    ! Outside the regions, RAM is mapped from __ram_start up. Code and constants are read-only.
.Ldata_tlb_miss:
    mirror %g3
    sub %g1, %g3, %g3
    srlx %g3, {mirror_bits}, %g2
    movrz %g2, %g3, %g1
    find_region .Lram
    fill ASI_DTLB_IN
.Lram:
    sethi %hi({ram_end}), %g2
    ldx [%g2 + %lo({ram_end})], %g2
    cmp %g1, %g2
    bgeu %xcc, .Lunmapped
     sethi %hi(__stack_guard_end), %g2
    cmp %g1, %g2
    blu %xcc, .Lunmapped
     sethi %hi(__text_start), %g2
    sethi %hi(__read_only_end), %g3
    sub %g3, %g2, %g3
    sub %g1, %g2, %g2
    cmp %g2, %g3
    large_entry PAGE_READ_ONLY, %g3
    or %g3, PAGE_WRITABLE, %g2
    movgeu %xcc, %g2, %g3
    fill ASI_DTLB_IN

    ! When a debugger reads memory, QEMU looks in the instruction TLB and then in the data TLB, and
    ! raises the last miss once the firmware resumes. Only such a read leaves its page in both MMUs.
    ! Retrying is always safe, as a real miss comes back.
.Lunmapped:
    mov TAG_ACCESS, %g4
    ldxa [%g4] ASI_DMMU, %g5
    ldxa [%g4] ASI_IMMU, %g6
    cmp %g5, %g6
    bne %xcc, .Lintercepted
     not %g5
    stxa %g5, [%g4] ASI_IMMU        ! so that a real miss is retried only once
    retry

    ! The firmware's own code is locked, so a miss there is a debugger's too. That case keeps to
    ! globals that the data handler leaves alone.
.Linstruction_tlb_miss:
    rdpr %tpc, %g4
    sethi %hi(__text_start), %g5
    xor %g4, %g5, %g5
    srlx %g5, LARGE_PAGE_BITS, %g5
    brnz %g5, 2f
     srlx %g4, SMALL_PAGE_BITS, %g4
    retry
2:  sllx %g4, SMALL_PAGE_BITS, %g1
    mov TAG_ACCESS, %g2
    stxa %g1, [%g2] ASI_IMMU
    sync
    find_region .Ldispatch
    btst REGION_EXECUTABLE, %g3
    bz .Ldispatch
     nop
    fill ASI_ITLB_IN
    .endm
