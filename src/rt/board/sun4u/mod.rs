//! QEMU's sun4u machine.

mod clock;
mod fw_cfg;
mod registers;
mod uart;

use super::Board;
use crate::rt::cpu;
use crate::rt::trap::Kind;
use core::ops::Range;
use registers::{PCI_IO, Register};

const POWER_CONTROL: Register<u32> = Register::at(PCI_IO + 0x7240);

pub struct Sun4u;

impl Board for Sun4u {
    const INPUT_INTERRUPT: Kind = Kind::INTERRUPT_VECTOR;
    const ALARM_INTERRUPT: Kind = Kind::TICK;
    const NANOSECONDS_PER_TICK: u64 = 10;

    unsafe fn init() {
        // SAFETY: these are device pages, and the caller promises the rest.
        unsafe { cpu::map_devices(&registers::PAGES) }
    }

    fn ram_size() -> usize {
        fw_cfg::ram_size()
    }

    fn power_off() -> ! {
        registers::open_bridge();
        POWER_CONTROL.access().write(0x0100_0000);
        loop {
            core::hint::spin_loop();
        }
    }

    fn send(byte: u8) {
        uart::send(byte);
    }

    fn flush() {
        uart::flush();
    }

    fn try_receive() -> Option<u8> {
        uart::try_receive()
    }

    fn route_input_interrupt() {
        uart::route_interrupt();
    }

    fn interrupt_on_input(is_on: bool) {
        uart::interrupt_on_input(is_on);
    }

    fn acknowledge_input_interrupt() {
        uart::acknowledge_interrupt();
    }

    #[inline(always)]
    fn ticks() -> u64 {
        crate::arch::tick()
    }

    fn set_alarm(deadline: u64) {
        cpu::set_tick_alarm(deadline);
    }

    fn clock_seconds() -> u32 {
        clock::seconds()
    }

    fn unix_seconds() -> u64 {
        clock::unix_seconds()
    }

    fn boot_seed() -> Option<u64> {
        fw_cfg::seed()
    }

    fn read_arguments(buffer: &mut [u8]) -> Option<usize> {
        fw_cfg::read("opt/hotcore/args", buffer)
    }

    fn image() -> Option<Range<usize>> {
        fw_cfg::image()
    }

    fn is_terminal() -> bool {
        fw_cfg::has("opt/hotcore/terminal")
    }

    fn counts_instructions() -> bool {
        fw_cfg::has("opt/hotcore/icount")
    }

    fn is_debugged() -> bool {
        fw_cfg::has("opt/hotcore/debugger")
    }
}
