/* The firmware's memory map. The addresses are virtual; src/rt/cpu/v9/ram.rs says what
 * backs them. Each part starts a 4 MB page, which is what the MMU protects:
 *
 *   nothing | stack, trap stack | code, constants | data, then free memory
 *
 * A memory.x may set __ram_start, __stack_size and __trap_stack_size; see docs/boot.md. Their
 * defaults are weak symbols in src/rt/cpu/v9/start.s: a PROVIDE here would win over a later script. */

ENTRY(_start)
EXTERN(_start)

/* Nothing below the stack is mapped, so no frame can jump the guard. */
__stack_guard_end = __ram_start;

/* LLVM calls f128's functions by C's names for long double; compiler_builtins has them by others. */
PROVIDE(ceill = ceilf128);
PROVIDE(floorl = floorf128);
PROVIDE(fmal = fmaf128);
PROVIDE(fmaxl = fmaxf128);
PROVIDE(fminl = fminf128);
PROVIDE(fmodl = fmodf128);
PROVIDE(rintl = rintf128);
PROVIDE(roundl = roundf128);
PROVIDE(truncl = truncf128);

/* A section that is not named here keeps its name, and lld puts it after the last one with its flags.
 * It skips symbols to get there, so a part's end is marked only after a later section or `. =`. */
SECTIONS
{
  ASSERT(. == 0, "hotcore: end your own SECTIONS with INSERT AFTER .text, .rodata, .data or .bss")
  /* lld always makes this, as writable code. A static link leaves it empty. */
  /DISCARD/ : { *(.plt) }
  /* These could not work. No input has this type, so lld refuses each by name. */
  "hotcore has no thread-local storage" (TYPE = 5) : { INPUT_SECTION_FLAGS(SHF_TLS) *(*) }
  "hotcore has no writable code" (TYPE = 5) : { INPUT_SECTION_FLAGS(SHF_WRITE & SHF_EXECINSTR) *(*) }
  "hotcore runs only .init_array and .fini_array" (TYPE = 5) : {
    *(.init .fini .ctors .ctors.* .dtors .dtors.*)
  }

  /* The stacks are no section, so no loader claims their room and `size` does not count it. */
  __stack_top = ABSOLUTE(__ram_start + __stack_size);
  __trap_stack_top = ABSOLUTE(__stack_top + __trap_stack_size);
  . = __trap_stack_top;

  /* Where a section's name and its flags disagree, the flags decide. */
  . = ALIGN(4M);
  .text : {
    __text_start = .;
    KEEP(*(.text.traps))
    /* src/exec/runtime/direct.rs knows these functions by their place. */
    __typed_natives_start = .;
    *(.text.hotcore_typed_natives)
    __typed_natives_end = .;
    INPUT_SECTION_FLAGS(SHF_EXECINSTR) *(.text .text.* .rodata .rodata.* .data .data.*)
    /* Compiled Java. To rustc it is a constant. */
    *(.java_code)
  }
  /* lld still drops an SHF_LINK_ORDER entry with its function, in spite of KEEP. */
  .fixups : ALIGN(8K) {
    __text_end = .;
    __fixups_start = .;
    KEEP(*(.fixups .fixups.*))
    __fixups_end = .;
  }
  .rodata : {
    INPUT_SECTION_FLAGS(!SHF_WRITE) *(.text .text.* .rodata .rodata.*)
  }
  .rel.dyn : { *(.rel.dyn .rela.dyn) }

  . = ALIGN(8);
  __constants_end = .;
  . = ALIGN(4M);
  __read_only_end = .;
  /* What the TLB miss handlers read. Start-up locks this page. */
  .locked : { *(.data.locked.*) }
  .got : { *(.got .got.*) }
  .data : ALIGN(8) {
    __constructors_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.preinit_array.*))) KEEP(*(.preinit_array))
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*))) KEEP(*(.init_array))
    __constructors_end = .;
    __destructors_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*))) KEEP(*(.fini_array))
    __destructors_end = .;
    *(.text .text.* .rodata .rodata.* .data .data.*)
  }
  .bss (NOLOAD) : ALIGN(8) { __bss_start = .; *(.bss .bss.* COMMON) }
  . = ALIGN(8);
  __bss_end = .;
  __firmware_end = ALIGN(8K);

  /* If no section followed .bss, lld would put those like it at the very end, in free memory. */
  .shstrtab 0 : { *(.shstrtab) }
  /* The packer reads these from the file. */
  .loader 0 : { KEEP(*(.loader)) }
  .openboot 0 : { KEEP(*(.openboot)) }
  /* A later script's section would lie there too, unless it says INSERT. Now it overlaps by name. */
  . = __text_start;

  /DISCARD/ : { *(.eh_frame .eh_frame_hdr .note.*) }
}

ASSERT(__ram_start >= 4M && __ram_start % 4M == 0,
  "hotcore: make __ram_start a multiple of 4M, and at least 4M so that null stays unmapped")
ASSERT(__stack_size >= 8K && __stack_size % 16 == 0,
  "hotcore: make __stack_size a multiple of 16, and at least 8K")
ASSERT(__trap_stack_size >= 8K && __trap_stack_size % 16 == 0,
  "hotcore: make __trap_stack_size a multiple of 16, and at least 8K")
ASSERT(__stack_top / 4M == (__trap_stack_top - 1) / 4M,
  "hotcore: the trap stack crosses a 4M boundary; make __stack_size a multiple of 4M, or lower __trap_stack_size")
ASSERT(__fixups_end - __text_start <= 4M,
  "hotcore: the code must fit in 4M; build with --release or opt-level = 's'")
ASSERT(__firmware_end <= 2048M,
  "hotcore: the firmware must end below 2 GB; lower __ram_start, or pass data with --image")
ASSERT(SIZEOF(.rel.dyn) == 0,
  "hotcore: nothing applies the relocations in .rel.dyn; call a plain function, not an IFUNC")
