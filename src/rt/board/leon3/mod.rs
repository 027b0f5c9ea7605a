//! A LEON3 with GRLIB's devices, which it finds by their plug and play records.

pub mod amba;
mod gptimer;
mod irqmp;
mod parameters;
mod registers;
mod uart;

use super::interface::{Board, InterruptController};
use crate::rt::cpu;
use crate::rt::trap::{self, Action, Kind};
use {gptimer::GPTIMER, irqmp::IRQMP, uart::UART};

unsafe extern "C" {
    /// Its address is the value in `memory.x`, or 0.
    static __ram_end: u8;
}

/// A LEON3 with an APBUART, an IRQMP and a GPTIMER. It uses the first of each.
#[derive(Clone, Copy, Debug)]
pub struct Leon3;

impl Leon3 {
    /// The system's clock in hertz, by the prescaler that the boot loader has set.
    ///
    /// ```no_run
    /// let baud_scaler = hotcore::rt::board::BuiltIn.clock_rate() / (8 * 115_200) - 1;
    /// ```
    pub fn clock_rate(&self) -> u32 {
        gptimer::cycles_per_tick() * gptimer::ticks_per_second()
    }
}

// SAFETY: the end of RAM is the user's, the runner's or the boot loader's, and the runner loads
// the image below its parameters.
unsafe impl Board for Leon3 {
    unsafe fn init(&self) {
        for device in amba::devices().filter(|it| it.vendor() == amba::GAISLER) {
            let registers = match device.id() {
                uart::ID => &UART,
                irqmp::ID => &IRQMP,
                gptimer::ID => &GPTIMER,
                _ => continue,
            };
            registers.offer(device);
        }
        if !UART.is_found() {
            cpu::stop();
        }
        uart::init();
        if !IRQMP.is_found() || !gptimer::is_usable() {
            uart::send(b"no IRQMP, or no GPTIMER with 2 timers\n");
            cpu::stop();
        }
        irqmp::init();
        gptimer::init(self.has_runner());
        // Until the timer takes it over, the alarm only keeps the count of ticks going.
        trap::set_handler(self.alarm_trap(), |_| {
            gptimer::ticks();
            Action::RETRY
        });
    }

    fn ram_end(&self) -> usize {
        // The compiler takes an address to be other than 0.
        let given = core::hint::black_box(&raw const __ram_end).addr();
        match parameters::block() {
            // A runner's machine may be smaller or larger than the board.
            Some(block) => block.addr().get(),
            None if given != 0 => given,
            None => cpu::ram_end_by_loader(),
        }
    }

    fn power_off(&self) -> ! {
        cpu::stop()
    }

    fn send(&self, bytes: &[u8]) {
        uart::send(bytes);
    }

    fn flush(&self) {
        uart::flush();
    }

    fn try_receive(&self) -> Option<u8> {
        uart::try_receive()
    }

    #[inline(always)]
    fn ticks(&self) -> u64 {
        gptimer::ticks()
    }

    fn ticks_per_second(&self) -> u64 {
        gptimer::ticks_per_second().into()
    }

    fn alarm_trap(&self) -> Kind {
        Kind::of_level(irqmp::level_of(gptimer::alarm_source()))
    }

    fn set_alarm(&self, deadline: u64) {
        gptimer::set_alarm(deadline);
    }

    fn interrupt_controller(&self) -> Option<&dyn InterruptController> {
        Some(self)
    }

    fn interrupt_on_input(&self, is_on: bool) -> Option<u8> {
        uart::interrupt_on_input(is_on);
        Some(UART.interrupt())
    }

    fn has_runner(&self) -> bool {
        parameters::block().is_some()
    }

    fn parameter(&self, name: &str, buffer: &mut [u8]) -> Option<usize> {
        let value = parameters::get(name)?;
        buffer.iter_mut().zip(value).for_each(|(slot, &byte)| *slot = byte);
        Some(value.len())
    }
}

impl InterruptController for Leon3 {
    fn trap_of(&self, source: u8) -> Option<Kind> {
        // Nothing masks level 15, so its handler would break into critical sections.
        Some(irqmp::level_of(source)).filter(|level| (1..15).contains(level)).map(Kind::of_level)
    }

    fn set_enabled(&self, source: u8, is_on: bool) {
        if irqmp::level_of(source) != 0 {
            cpu::uninterrupted(|| irqmp::set_enabled(source, is_on));
        }
    }

    fn pending(&self, trap: Kind) -> Option<u8> {
        trap.level().map(irqmp::source_at)
    }

    fn force(&self, level: u8, is_on: bool) {
        irqmp::force(level, is_on);
    }
}
