/* Physical addresses: the MMU stays off. The stack lies below the code, so that a section which is
 * not named here, and which the linker puts after one like it, cannot land in the stack. */
ENTRY(_start)
PROVIDE(ram_start = 0);

PHDRS { code PT_LOAD FLAGS(5); data PT_LOAD FLAGS(6); }

SECTIONS
{
  . = ram_start + 4M;
  stack_top = .;
  .text : { KEEP(*(.text.traps)) *(.text .text.*) } :code
  .init : { KEEP(*(.init .fini)) }
  .rodata : { *(.rodata .rodata.*) }
  .data : ALIGN(8K) { *(.data .data.*) } :data
  /* GNU ld reverses .ctors and .dtors in sections of these two names, as their order needs. */
  .init_array : ALIGN(8) {
    constructors_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.preinit_array.*))) KEEP(*(.preinit_array))
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) SORT_BY_INIT_PRIORITY(.ctors.*)))
    KEEP(*(.init_array .ctors))
    constructors_end = .;
  }
  .fini_array : ALIGN(8) {
    destructors_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) SORT_BY_INIT_PRIORITY(.dtors.*)))
    KEEP(*(.fini_array .dtors))
    destructors_end = .;
  }
  .tdata : { *(.tdata .tdata.*) }
  .tbss : { *(.tbss .tbss.* .tcommon) }
  .bss : ALIGN(8) { bss_start = .; *(.bss .bss.* COMMON) }
  /* A section of its own, so that other zero-filled ones come before it. */
  .bss_end : { . = ALIGN(16); bss_end = .; }
  /DISCARD/ : { *(.eh_frame .note.*) }
}

ASSERT(SIZEOF(.init) == 0, "nothing runs .init or .fini; use .init_array and .fini_array")
ASSERT(SIZEOF(.tdata) + SIZEOF(.tbss) == 0, "nothing sets up the thread-local .tdata and .tbss")
