! The head of a packed firmware, which runs wherever the PROM or OpenBIOS put it. It copies the
! segments into RAM, maps the code and jumps to the entry. Only the packed file holds it in memory.
!
! The packer in hotcore-setup appends 64-bit words: the entry; for each segment its length, its
! offset from here and its address; and a zero. Copying goes downwards, so a segment may move up
! over itself.

    .if {is_client} == 0
    .pushsection .loader, "", @progbits
    .balign 8
.Lloader:
    .rept 8                         ! OpenBIOS enters at 0, and a power-on reset at 0x20
    nop
    .endr
1:  rd %pc, %o0
    sub %o0, 1b - .Lloader, %o0
    wrpr %g0, 15, %pil
    add %o0, .Lloader_end - .Lloader, %o1
    ldx [%o1], %o5
2:  ldx [%o1 + 8], %o2
    brz %o2, 4f
     nop
    ldx [%o1 + 16], %o3
    ldx [%o1 + 24], %o4
    add %o0, %o3, %o3
3:  sub %o2, 8, %o2
    ldx [%o3 + %o2], %g1
    brnz %o2, 3b
     stxa %g1, [%o4 + %o2] ASI_PHYSICAL
    ba 2b
     add %o1, 24, %o1
4:  sync                            ! a flush would trap while the data MMU is off
    large_page %o5, %o0
    enter_code
    .balign 8
.Lloader_end:
    .popsection
    .endif
