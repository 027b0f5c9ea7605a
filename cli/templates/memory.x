/* The firmware's memory map. These are the defaults; uncomment a line to change it. */

/* __ram_start = {ram_start}; */
/* __stack_size = {stack_size}; */
/* __trap_stack_size = 64K; */
