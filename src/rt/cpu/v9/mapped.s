! Faults in the secondary context, where `Mapped` puts a VM's memory.
!
! Only the MMU's globals are free here, and another TLB miss would overwrite them, so the runs are
! read by their physical addresses. The rest is in locked pages.

    .set RUN_BYTES, 24              ! start, end, and address in RAM less address in the VM

    .macro secondary_handlers
    ! A binary search for the run that holds the page in %g1.
.Lsecondary_miss:
    srlx %g1, SMALL_PAGE_BITS, %g1
    sllx %g1, SMALL_PAGE_BITS, %g1
    address_of {runs}, %g2
    mov 8, %g7
    ldx [%g2 + 8], %g3
    ldx [%g2], %g2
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
    ! The data cache is indexed by virtual address, so a page may be in it only under addresses that
    ! agree in bit 13.
    add %g1, %g2, %g1
    srlx %g2, SMALL_PAGE_BITS - 4, %g2
    and %g2, PAGE_IN_DCACHE, %g2
    xor %g2, PAGE_READ_ONLY, %g2
    mov 1, %g3
    sllx %g3, 63, %g3
    or %g3, %g2, %g3
    fill ASI_DTLB_IN

    ! A load that has a fix-up entry is skipped, and so leaves its register as it was.
.Lsecondary_fault:
    rdpr %tpc, %g1
    address_of __fixups_start, %g2
    address_of __fixups_end, %g3
.Lnext_fixup:
    cmp %g2, %g3
    bgeu %xcc, .Ldispatch
     nop
    lduw [%g2], %g4
    cmp %g4, %g1
    bne %xcc, .Lnext_fixup
     add %g2, 4, %g2
    done
    .endm
