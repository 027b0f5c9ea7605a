! `memmove` and `memcpy`. They take a third of the room of the toolchain's, and fewer instructions.
!
! %o0 is the target and the result, %o1 the source and %o2 the count. A source that is aligned
! otherwise than the target is read in whole words, none of which is wholly outside it.

    .pushsection .text.hotcore_memmove, "ax", @progbits
    .balign 4
    .weak memmove, memcpy
    .type memmove, @function
    .type memcpy, @function
memmove:
    sub %o1, %o0, %g1
    cmp %g1, %o2
    blu,pn %xcc, .Lupwards
     nop

    ! From the last byte down, so that the count is also the index.
memcpy:
    cmp %o2, 16
    blu %xcc, .Lfew_bytes
     add %o0, %o2, %g1
    andcc %g1, 7, %g1
    be %xcc, .Lend_is_aligned
     add %o1, %o2, %o3
.Lalign_end:
    sub %o2, 1, %o2
    ldub [%o1 + %o2], %o3
    subcc %g1, 1, %g1
    bne %xcc, .Lalign_end
     stb %o3, [%o0 + %o2]
    add %o1, %o2, %o3
.Lend_is_aligned:
    andcc %o3, 7, %g1
    bne %xcc, .Lshifted_down
     cmp %o2, 40
    blu %xcc, .Lword_down
     add %o0, %o2, %o4
.Lfour_words_down:
    .irp offset, 8, 16, 24, 32
    ldx [%o3 - \offset], %o5
    stx %o5, [%o4 - \offset]
    .endr
    sub %o2, 32, %o2
    sub %o3, 32, %o3
    cmp %o2, 40
    bgeu %xcc, .Lfour_words_down
     sub %o4, 32, %o4
.Lword_down:                        ! at least eight bytes are left
    sub %o2, 8, %o2
    ldx [%o1 + %o2], %o5
    cmp %o2, 8
    bgeu %xcc, .Lword_down
     stx %o5, [%o0 + %o2]
    brz %o2, .Lmoved
.Lfew_bytes:
     sllx %o2, 3, %o2
    sethi %hi(.Lmoved), %g1
    sub %g1, %o2, %g1
    jmp %g1 + %lo(.Lmoved)
     nop
    .irp index, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0
    ldub [%o1 + \index], %o5
    stb %o5, [%o0 + \index]
    .endr
.Lmoved:
    retl
     nop

    ! Each word of the target is the end of one word of the source and the start of the next.
.Lshifted_down:
    sub %o1, %g1, %o3
    sllx %g1, 3, %g1
    neg %g1, %g4                    ! a shift takes its count modulo 64
    ldx [%o3 + %o2], %o4
.Lshifted_word_down:
    srlx %o4, %g4, %o5
    sub %o2, 8, %o2
    ldx [%o3 + %o2], %o4
    sllx %o4, %g1, %g5
    or %o5, %g5, %o5
    cmp %o2, 8
    bgeu %xcc, .Lshifted_word_down
     stx %o5, [%o0 + %o2]
    ba,a %xcc, .Lfew_bytes

    ! The source starts inside the target. The index rises to 0 from the two ends, %o1 and %o3.
.Lupwards:
    add %o1, %o2, %o1
    add %o0, %o2, %o3
    cmp %o2, 16
    blu %xcc, .Lrest_up
     neg %o2
    neg %o0, %g1
    andcc %g1, 7, %g1
    be %xcc, .Lstart_is_aligned
.Lalign_start:
     ldub [%o1 + %o2], %o5
    stb %o5, [%o3 + %o2]
    subcc %g1, 1, %g1
    bne %xcc, .Lalign_start
     add %o2, 1, %o2
.Lstart_is_aligned:
    add %o1, %o2, %g1
    andcc %g1, 7, %g1
    be %xcc, .Lword_up
     sub %o1, %g1, %o4
    ldx [%o4 + %o2], %o5
    add %o4, 8, %o4
    sllx %g1, 3, %g1
    neg %g1, %g4
.Lshifted_word_up:
    sllx %o5, %g1, %g5
    ldx [%o4 + %o2], %o5
    srlx %o5, %g4, %o1
    or %g5, %o1, %g5
    stx %g5, [%o3 + %o2]
    cmp %o2, -16
    ble %xcc, .Lshifted_word_up
     add %o2, 8, %o2
    srax %g4, 3, %g4                ! the source's end, from where its words were read
    sub %o4, %g4, %o1
    ba %xcc, .Lrest_up
     sub %o1, 8, %o1
.Lword_up:
    ldx [%o1 + %o2], %o5
    stx %o5, [%o3 + %o2]
    cmp %o2, -16
    ble %xcc, .Lword_up
     add %o2, 8, %o2
.Lrest_up:
    brz %o2, .Lmoved
     sub %o3, 1, %o3
.Lbyte_up:
    ldub [%o1 + %o2], %o5
    addcc %o2, 1, %o2
    bne %xcc, .Lbyte_up
     stb %o5, [%o3 + %o2]
    retl
     nop
    .size memmove, . - memmove
    .size memcpy, . - memcpy
    .popsection
