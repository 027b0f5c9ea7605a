/* The least that the firmware's linker script needs, and each sort of section that it refuses. */

	.macro entry name, flags, type
	.section \name, "\flags", @\type
	.balign 8
	.skip 8
	.endm

	.global _start, __ram_start, __stack_size, __trap_stack_size
	.set __ram_start, 4 << 20
	.set __stack_size, 8 << 10
	.set __trap_stack_size, 8 << 10
	.text
_start:	nop
	entry .rodata.some, aR, progbits

#if SECTIONS
	entry .tdata.seed, awTR, progbits
	entry .tbss.errno, awTR, nobits
	entry .patches, awxR, progbits
	entry .ctors, aw, progbits
	entry .ctors.65434, aw, progbits
	entry .dtors, aw, progbits
	entry .init, ax, progbits
	entry .fini, ax, progbits
#elif BUFFERS
	entry .buffers, awR, nobits
#elif INDIRECT
	.section .text.indirect, "axR"
	.type indirect, @gnu_indirect_function
indirect:
	call indirect
#endif
