//! A board of one's own. It keeps the built-in board's timer and UART, but has 16 MB of free RAM, no
//! console input and a fixed command line.
//!
//! `cargo leon3 run --manifest-path examples/crates/own-board/Cargo.toml`, or `cargo sparc64 …`.
#![no_std]
#![no_main]

use core::hint::spin_loop;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use core::time::Duration;
use hotcore::println;
use hotcore::rt::board::{Board, BuiltIn};
use hotcore::rt::{self, interrupts, timer, trap::Kind};

const FREE_RAM: usize = 16 << 20;

struct Sensor;

// SAFETY: each built-in board has that much RAM after the firmware.
unsafe impl Board for Sensor {
    unsafe fn init(&self) {
        // SAFETY: start-up calls this once, and first.
        unsafe { BuiltIn.init() }
    }

    fn ram_end(&self) -> usize {
        unsafe extern "C" {
            static __firmware_end: u8;
        }
        (&raw const __firmware_end).addr() + FREE_RAM
    }

    fn power_off(&self) -> ! {
        BuiltIn.power_off()
    }

    fn send(&self, bytes: &[u8]) {
        BuiltIn.send(bytes);
    }

    fn try_receive(&self) -> Option<u8> {
        None
    }

    fn ticks(&self) -> u64 {
        BuiltIn.ticks()
    }

    fn ticks_per_second(&self) -> u64 {
        BuiltIn.ticks_per_second()
    }

    fn alarm_trap(&self) -> Kind {
        BuiltIn.alarm_trap()
    }

    fn set_alarm(&self, deadline: u64) {
        BuiltIn.set_alarm(deadline);
    }

    fn has_runner(&self) -> bool {
        BuiltIn.has_runner()
    }

    fn parameter(&self, name: &str, buffer: &mut [u8]) -> Option<usize> {
        let text = (name == "args").then_some(b"sensor\x1f7\x1f")?;
        buffer.iter_mut().zip(text).for_each(|(slot, byte)| *slot = *byte);
        Some(text.len())
    }
}

hotcore::board!(Sensor);
hotcore::entry!(main);

fn main() -> u8 {
    static HAS_RUNG: AtomicBool = AtomicBool::new(false);
    timer::once(Duration::from_millis(1), || HAS_RUNG.store(true, Relaxed));
    // SAFETY: this is not inside a critical section.
    unsafe { interrupts::enable() };
    while !HAS_RUNG.load(Relaxed) {
        spin_loop();
    }
    println!("{} has {} KB free", rt::command_line(), rt::take_free_memory().len() >> 10);
    0
}
