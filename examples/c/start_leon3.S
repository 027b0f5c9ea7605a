/* This firmware's own start-up code and traps, for QEMU's leon3_generic. Nothing here comes from hotcore. */

#define WINDOWS 8
#define FRAME 96

	.global ram_start
	.set ram_start, 0x40000000

.macro fatal_until type
	.rept \type - (. - traps) / 16
	rd %tbr, %o0
	ba fatal
	 srl %o0, 4, %o0
	nop
	.endr
.endm

.macro window move
	.set slot, 0
	.irp name, l0, l2, l4, l6, i0, i2, i4, i6
	.ifc \move, spill
	std %\name, [%sp + slot]
	.else
	ldd [%sp + slot], %\name
	.endif
	.set slot, slot + 8
	.endr
.endm

/* A write to a state register may take three instructions to have its effect. */
.macro write from, register
	wr \from, \register
	nop; nop; nop
.endm

	.section .text.traps, "ax"
	.balign 4096
traps:
	fatal_until 5
	ba overflow
	 rd %wim, %l3
	.skip 8
	ba underflow
	 rd %wim, %l3
	.skip 8
	fatal_until 0x100

/* The window after the trap's own is stored, and becomes the invalid one. */
overflow:
	mov %g1, %l4
	srl %l3, 1, %g1
	sll %l3, WINDOWS - 1, %l3
	or %g1, %l3, %g1
	save
	write %g1, %wim
	window spill
	restore
	mov %l4, %g1
	jmp %l1
	 rett %l2

underflow:
	sll %l3, 1, %l4
	srl %l3, WINDOWS - 1, %l3
	or %l3, %l4, %l3
	write %l3, %wim
	restore
	restore
	window fill
	save
	save
	jmp %l1
	 rett %l2

	.text
	.global _start
_start:
	set 0x1fc0, %g1			/* privileged, with the FPU, in window 0, with interrupts masked */
	write %g1, %psr
	write 2, %wim
	set traps, %g1
	write %g1, %tbr
	set 0x1fe0, %g1			/* and with traps */
	write %g1, %psr
	set stack_top - FRAME, %sp
	set bss_start, %l0
	set bss_end, %l1
1:	st %g0, [%l0]
	add %l0, 4, %l0
	cmp %l0, %l1
	blu 1b
	 nop
	set constructors_start, %l0
	set constructors_end, %l1
2:	cmp %l0, %l1
	bgeu 3f
	 nop
	ld [%l0], %g1
	call %g1
	 add %l0, 4, %l0
	ba,a 2b
3:	call main
	 nop
	mov %o0, %l2
	set destructors_start, %l0
	set destructors_end, %l1
4:	cmp %l0, %l1
	bgeu 5f
	 sub %l1, 4, %l1
	ld [%l1], %g1
	call %g1
	 nop
	ba,a 4b
5:	call finish
	 mov %l2, %o0

/* Any other trap ends the run, with the trap's type as its status. */
fatal:
	mov %o0, %g2
	write %g0, %wim
	set 0x1fe0, %g1
	write %g1, %psr
	write 2, %wim
	set stack_top - FRAME, %sp
	call finish
	 and %g2, 0xff, %o0
