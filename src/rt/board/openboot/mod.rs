//! Any UltraSPARC with an IEEE 1275 PROM, of which the firmware stays a client.

mod bootargs;
mod client;
mod line;
mod memory;
mod survey;

use super::sabre::{self, Sabre};
use super::{Board, InterruptController, PciHost};
use crate::rt::cpu;
use crate::rt::trap::Kind;
use core::ops::Range;
use survey::machine;

/// A machine whose OpenBoot PROM has loaded the firmware, and serves as its console.
#[derive(Clone, Copy, Debug)]
pub struct OpenBoot;

struct HostBridge;

impl Sabre for HostBridge {
    fn base(&self) -> usize {
        machine().sabre.map_or(0, |it| it.registers as usize)
    }
}

// SAFETY: all the RAM, and the image in it, has been claimed from the PROM.
unsafe impl Board for OpenBoot {
    unsafe fn init(&self) {
        if let Some(sabre) = machine().sabre {
            // SAFETY: the PROM says that the bridge is there. A device is mapped at its own address.
            let base = unsafe { cpu::map_device(sabre.registers, sabre::REGISTERS_SIZE) };
            assert!(base.is_some(), "cannot map the PCI host bridge");
        }
    }

    fn ram_end(&self) -> usize {
        machine().ram_end
    }

    fn power_off(&self) -> ! {
        cpu::set_tick_alarm(super::NEVER);
        client::leave(self.has_runner())
    }

    fn send(&self, bytes: &[u8]) {
        line::send(bytes);
    }

    fn try_receive(&self) -> Option<u8> {
        line::try_receive()
    }

    #[inline(always)]
    fn ticks(&self) -> u64 {
        crate::arch::tick()
    }

    fn ticks_per_second(&self) -> u64 {
        machine().ticks_per_second
    }

    fn alarm_trap(&self) -> Kind {
        Kind::TICK
    }

    fn set_alarm(&self, deadline: u64) {
        cpu::set_tick_alarm(deadline);
    }

    fn interrupt_controller(&self) -> Option<&dyn InterruptController> {
        machine().sabre.and(Some(&HostBridge))
    }

    fn pci_host(&self) -> Option<PciHost> {
        machine().sabre.map(|it| sabre::pci_host(it.registers, it.memory))
    }

    fn has_runner(&self) -> bool {
        machine().has_runner
    }

    fn parameter(&self, name: &str, buffer: &mut [u8]) -> Option<usize> {
        let mut length = 0;
        let mut put = |byte| {
            buffer.get_mut(length).into_iter().for_each(|slot| *slot = byte);
            length += 1;
        };
        match name {
            "args" => machine().bootargs().arguments().for_each(put),
            _ => machine().bootargs().value(name)?.iter().for_each(|&byte| put(byte)),
        }
        Some(length)
    }

    fn image(&self) -> Option<Range<usize>> {
        machine().image.clone()
    }
}
