//! From the CPU's start-up code to the firmware's `main`.

use super::board::{Board, board};
use super::halt::halt;
use super::{constructors, cpu};

unsafe extern "C" {
    safe fn hotcore_main() -> u8;
}

/// The CPU calls this once there is a stack and `.bss` is clear, with interrupts off.
#[unsafe(no_mangle)]
extern "C" fn hotcore_start() -> ! {
    // SAFETY: nothing has run yet, and the size is the board's own.
    unsafe {
        board().init();
        cpu::map_ram(board().ram_end());
    }
    constructors::construct();
    let status = hotcore_main();
    constructors::destruct();
    halt(status)
}
