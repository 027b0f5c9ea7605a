/* This firmware's own start-up code and traps, for sun4u. Nothing here comes from hotcore. */

#define BIAS 2047
#define FRAME 192

.macro fatal_until type
	.rept \type - (. - traps) / 32
	rdpr %tt, %o0
	ba fatal
	 nop
	.skip 20
	.endr
.endm

.macro window move
	.set slot, 0
	.irp name, l0, l1, l2, l3, l4, l5, l6, l7, i0, i1, i2, i3, i4, i5, i6, i7
	.ifc \move, spill
	stx %\name, [%sp + BIAS + slot]
	.else
	ldx [%sp + BIAS + slot], %\name
	.endif
	.set slot, slot + 8
	.endr
.endm

	.section .text.traps, "ax"
	.balign 32768
traps:
	fatal_until 0x80
	window spill
	saved
	retry
	.skip 56
	fatal_until 0xc0
	window fill
	restored
	retry
	.skip 56
	fatal_until 0x400

	.text
	.global _start
_start:
	wrpr %g0, 0x14, %pstate		/* privileged, with the FPU */
	wrpr %g0, 0, %tl
	wr %g0, 4, %fprs
	set traps, %g1
	wrpr %g1, 0, %tba
	wrpr %g0, 0, %cwp
	rdpr %ver, %g1
	and %g1, 0x1f, %g1		/* the number of windows, less one */
	wrpr %g1, 0, %cleanwin
	dec %g1
	wrpr %g1, 0, %cansave
	wrpr %g0, 0, %canrestore
	wrpr %g0, 0, %otherwin
	wrpr %g0, 0, %wstate
	set stack_top - BIAS - FRAME, %sp
	set bss_start, %l0
	set bss_end, %l1
1:	stx %g0, [%l0]
	add %l0, 8, %l0
	cmp %l0, %l1
	blu %xcc, 1b
	 nop
	set constructors_start, %l0
	set constructors_end, %l1
2:	cmp %l0, %l1
	bgeu %xcc, 3f
	 nop
	ldx [%l0], %g1
	call %g1
	 add %l0, 8, %l0
	ba,a 2b
3:	call main
	 nop
	mov %o0, %l2
	set destructors_start, %l0
	set destructors_end, %l1
4:	cmp %l0, %l1
	bgeu %xcc, 5f
	 sub %l1, 8, %l1
	ldx [%l1], %g1
	call %g1
	 nop
	ba,a 4b
5:	call finish
	 mov %l2, %o0

/* Any other trap ends the run, with the trap's type as its status. */
fatal:
	wrpr %g0, 0, %tl
	call finish
	 nop
