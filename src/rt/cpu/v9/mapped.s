! Faults in the secondary context, where `Mapped` puts a VM's memory.
!
! Only the MMU's globals are free here, and another TLB miss would overwrite them, so the tables are
! read by their physical addresses.

    .set SMALL_PAGE_BITS, 13
    .set PAGE_SNAPSHOT, 0x34        ! cached, privileged, read-only
    .set RUN_BYTES, 24              ! start, end, and physical less virtual address

    .pushsection .bss.hotcore_runs, "aw", @nobits
    .balign 8
    .global __hotcore_runs
    .hidden __hotcore_runs
__hotcore_runs:                     ! the sorted runs of whole pages: address and count
    .skip 16
    .popsection

    ! A binary search for the run that holds the page in %g1.
.Lsecondary_miss:
    srlx %g1, SMALL_PAGE_BITS, %g1
    sllx %g1, SMALL_PAGE_BITS, %g1
    sethi %hi(__hotcore_runs), %g2
    or %g2, %lo(__hotcore_runs), %g2
    mov 8, %g7
    ldxa [%g2 + %g7] ASI_PHYSICAL, %g3
    ldxa [%g2] ASI_PHYSICAL, %g2
.Lhalve:
    brz %g3, .Lsecondary_fault
     srlx %g3, 1, %g4
    mulx %g4, RUN_BYTES, %g5
    add %g2, %g5, %g5
    ldxa [%g5] ASI_PHYSICAL, %g6
    cmp %g1, %g6
    blu,a %xcc, .Lhalve
     mov %g4, %g3
    ldxa [%g5 + %g7] ASI_PHYSICAL, %g6
    add %g5, RUN_BYTES, %g2
    sub %g3, %g4, %g3
    cmp %g1, %g6
    bgeu,a %xcc, .Lhalve
     sub %g3, 1, %g3

    sub %g2, 8, %g2
    ldxa [%g2] ASI_PHYSICAL, %g2
    add %g1, %g2, %g1
    mov 1, %g2
    sllx %g2, 63, %g2
    or %g1, PAGE_SNAPSHOT, %g1
    or %g1, %g2, %g1
    stxa %g1, [%g0] ASI_DTLB_IN
    retry

    ! A load that has a fix-up entry is skipped, and so leaves its register as it was.
.Lsecondary_fault:
    rdpr %tpc, %g1
    sethi %hi(__fixups_start), %g2
    or %g2, %lo(__fixups_start), %g2
    sethi %hi(__fixups_end), %g3
    or %g3, %lo(__fixups_end), %g3
.Lnext_fixup:
    cmp %g2, %g3
    bgeu %xcc, .Lfatal
     nop
    lduwa [%g2] ASI_PHYSICAL, %g4
    cmp %g4, %g1
    bne %xcc, .Lnext_fixup
     add %g2, 4, %g2
    done
