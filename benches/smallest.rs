//! The firmware whose size the `runtime` benchmark gives: it prints a line, and then traps.
#![no_std]
#![no_main]

use core::hint::black_box;
use core::ptr;

hotcore::entry!(main);

fn main() -> u8 {
    hotcore::println!("Hello from SPARC!");
    // SAFETY: the address is outside every allocation, and the trap ends the firmware.
    unsafe { black_box(ptr::null::<u8>()).read_volatile() }
}
