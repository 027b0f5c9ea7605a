//! QEMU's sun4u machine.

mod bridges;
mod clock;
mod fw_cfg;
mod registers;
mod uart;

use super::sabre::{self, Sabre};
use super::{Board, InterruptController, PciHost};
use crate::rt::cpu::{self, Region};
use crate::rt::trap::Kind;
use registers::{HOST_BRIDGE, PCI_IO, PCI_MEMORY, Register};

const POWER_CONTROL: Register<u32> = Register::at(PCI_IO + 0x7240);

/// QEMU's sun4u machine, with no PROM below the firmware.
#[derive(Clone, Copy, Debug)]
pub struct Sun4u;

struct HostBridge;

impl Sabre for HostBridge {
    fn base(&self) -> usize {
        HOST_BRIDGE
    }
}

// SAFETY: QEMU's RAM starts at 0 and has no hole, and the runner puts the image in it.
unsafe impl Board for Sun4u {
    unsafe fn init(&self) {
        #[unsafe(link_section = ".data.locked.devices")]
        static DEVICES: Region = Region::devices(registers::PAGES);
        // SAFETY: these are device pages, and the caller promises the rest.
        unsafe { DEVICES.publish() }
    }

    fn ram_end(&self) -> usize {
        fw_cfg::ram_size()
    }

    fn power_off(&self) -> ! {
        bridges::open_on_board_io();
        POWER_CONTROL.access().write(0x0100_0000);
        loop {
            core::hint::spin_loop();
        }
    }

    fn send(&self, bytes: &[u8]) {
        bytes.iter().copied().for_each(uart::send);
    }

    fn flush(&self) {
        uart::flush();
    }

    fn try_receive(&self) -> Option<u8> {
        uart::try_receive()
    }

    #[inline(always)]
    fn ticks(&self) -> u64 {
        crate::arch::tick()
    }

    fn ticks_per_second(&self) -> u64 {
        100_000_000
    }

    fn alarm_trap(&self) -> Kind {
        Kind::TICK
    }

    fn set_alarm(&self, deadline: u64) {
        cpu::set_tick_alarm(deadline);
    }

    fn interrupt_controller(&self) -> Option<&dyn InterruptController> {
        Some(&HostBridge)
    }

    fn interrupt_on_input(&self, is_on: bool) -> Option<u8> {
        uart::interrupt_on_input(is_on);
        Some(uart::SOURCE)
    }

    fn pci_host(&self) -> Option<PciHost> {
        bridges::open_all();
        Some(sabre::pci_host(HOST_BRIDGE as u64, PCI_MEMORY))
    }

    fn unix_seconds(&self) -> Option<u64> {
        Some(clock::unix_seconds())
    }

    fn has_runner(&self) -> bool {
        true
    }

    fn parameter(&self, name: &str, buffer: &mut [u8]) -> Option<usize> {
        if name == "seed" { fw_cfg::seed(buffer) } else { fw_cfg::read(name, buffer) }
    }
}
