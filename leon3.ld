/* A LEON3 firmware's memory map, for GNU ld. Each part starts a 4 KB page, which is what the MMU
 * protects:
 *
 *   guard | stack, trap stack | code, constants | data, then free memory
 *
 * A memory.x may set any of these four symbols; see docs/leon3.md. */

PROVIDE(__ram_start = 0x40000000);
/* 0 leaves it to the boot loader, which puts the end of RAM in %sp. */
PROVIDE(__ram_end = 0);
PROVIDE(__stack_size = 1M);
PROVIDE(__trap_stack_size = 64K);

OUTPUT_ARCH(sparc)
ENTRY(_start)
EXTERN(_start)

/* No RAM lies below the stack, so no frame can jump the guard. The stacks are no section, so that
 * a loader need not clear them. */
__stack_guard_end = __ram_start + 4K;
__stack_top = __stack_guard_end + __stack_size;
__trap_stack_top = __stack_top + __trap_stack_size;

PHDRS { code PT_LOAD; data PT_LOAD; }

/* A section that is not named here keeps its name, and ld puts it after the last one with its flags.
 * So a part's end is marked only in a later section, or after `. =`. */
SECTIONS
{
  /* Where a section's name and its flags disagree, the flags decide. */
  . = ALIGN(__trap_stack_top, 4K);
  .text : {
    __text_start = .;
    KEEP(*(.text.traps))
    INPUT_SECTION_FLAGS(SHF_EXECINSTR & !SHF_WRITE) *(.text .text.* .rodata .rodata.* .data .data.*)
  } :code
  .rodata : ALIGN(8) {
    __text_end = .;
    INPUT_SECTION_FLAGS(!SHF_WRITE) *(.text .text.* .rodata .rodata.*)
  }
  /* The runner writes the address of its parameters here, in its copy of the file. */
  .parameters : ALIGN(4) { __parameters = .; LONG(0) }

  . = ALIGN(4K);
  __read_only_end = .;
  .data : ALIGN(8) {
    __constructors_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.preinit_array.*))) KEEP(*(.preinit_array))
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*))) KEEP(*(.init_array))
    __constructors_end = .;
    __destructors_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*))) KEEP(*(.fini_array))
    __destructors_end = .;
    *(.got .got.*)
    INPUT_SECTION_FLAGS(!SHF_EXECINSTR) *(.text .text.* .rodata .rodata.* .data .data.*)
  } :data
  .bss (NOLOAD) : ALIGN(8) { __bss_start = .; *(.bss .bss.* COMMON) }
  . = ALIGN(8);
  __bss_end = .;
  __firmware_end = ALIGN(8K);

  /* These could not work. */
  .thread_local : { INPUT_SECTION_FLAGS(SHF_TLS) *(*) }
  .writable_code : { INPUT_SECTION_FLAGS(SHF_WRITE & SHF_EXECINSTR) *(*) }
  .old_constructors : { KEEP(*(.init .fini .ctors .ctors.* .dtors .dtors.*)) }
  .relocations : { *(.rela.iplt .rela.dyn) }

  /* A later script's section would lie in free memory, unless it says INSERT. Now it overlaps by name. */
  . = __text_start;

  /DISCARD/ : { *(.eh_frame .eh_frame_hdr .note.*) }
}

ASSERT(__ram_start % 4K == 0, "hotcore: make __ram_start a multiple of 4K")
ASSERT(__stack_size >= 8K && __stack_size % 16 == 0,
  "hotcore: make __stack_size a multiple of 16, and at least 8K")
ASSERT(__trap_stack_size >= 8K && __trap_stack_size % 16 == 0,
  "hotcore: make __trap_stack_size a multiple of 16, and at least 8K")
ASSERT(__firmware_end <= 2048M && __ram_end <= 2048M,
  "hotcore: RAM must end below 2 GB, where the devices start; lower __ram_start or __ram_end")
ASSERT(__ram_end == 0 || __firmware_end <= __ram_end,
  "hotcore: the firmware does not fit below __ram_end; lower __stack_size, or build with --release")
ASSERT(SIZEOF(.thread_local) == 0, "hotcore has no thread-local storage")
ASSERT(SIZEOF(.writable_code) == 0, "hotcore has no writable code")
ASSERT(SIZEOF(.old_constructors) == 0,
  "hotcore runs only .init_array and .fini_array, not .init, .fini, .ctors or .dtors")
ASSERT(SIZEOF(.relocations) == 0,
  "hotcore: nothing applies relocations; call a plain function, not an IFUNC")
