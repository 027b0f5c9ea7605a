//! The PCI bus: finding functions, their configuration, their registers and their interrupts.
//!
//! ```no_run
//! use hotcore::rt::device::pci;
//!
//! for function in pci::functions() {
//!     hotcore::println!("{function}");
//! }
//! let card = pci::find(0x8086, 0x100e).expect("an e1000 network card");
//! // SAFETY: nothing else drives the card, and this starts no DMA.
//! let registers = unsafe { card.map_bar(0) }?;
//! hotcore::println!("status {:#x}", registers.read::<u32>(8));
//! # Ok::<(), hotcore::rt::device::DeviceError>(())
//! ```

mod bars;

use super::{DeviceError, Registers};
use crate::memory::ByteOrder;
use crate::rt::board::{Board, PciHost, board};
use crate::rt::interrupts::{self, Source};
use core::fmt;

// Offsets in a function's configuration space.
const VENDOR: usize = 0;
const DEVICE: usize = 2;
const COMMAND: usize = 4;
const CLASS: usize = 8;
const HEADER_TYPE: usize = 0x0e;
const SECONDARY_BUS: usize = 0x19;
const SUBORDINATE_BUS: usize = 0x1a;
const INTERRUPT_PIN: usize = 0x3d;

const ABSENT: u16 = 0xffff;
const BRIDGE_HEADER: u8 = 1;
const HAS_MANY_FUNCTIONS: u8 = 0x80;
const BUS_MASTER: u16 = 4;

/// Every function on the board's PCI buses, in order. A board with no PCI has none.
pub fn functions() -> impl Iterator<Item = Function> {
    board().pci_host().into_iter().flat_map(|host| {
        let bridges = on_bus(host, 0).filter(Function::is_bridge);
        let last_bus = bridges.map(|it| it.config.read(SUBORDINATE_BUS)).max().unwrap_or(0);
        (0..=last_bus).flat_map(move |bus| on_bus(host, bus))
    })
}

/// The first function with these identifiers.
pub fn find(vendor: u16, device: u16) -> Option<Function> {
    functions().find(|it| (it.vendor(), it.device()) == (vendor, device))
}

fn on_bus(host: PciHost, bus: u8) -> impl Iterator<Item = Function> {
    let slots = (0..32).filter_map(move |slot| Function::at(host, bus, slot << 3));
    slots.flat_map(move |first| {
        let has_many = first.config.read::<u8>(HEADER_TYPE) & HAS_MANY_FUNCTIONS != 0;
        let numbers = 0..if has_many { 8 } else { 1 };
        numbers.filter_map(move |number| Function::at(host, bus, first.place | number))
    })
}

/// One function of a PCI device. It prints as `BUS:SLOT.FUNCTION VENDOR:DEVICE`.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    host: PciHost,
    bus: u8,
    /// The slot, and in the low three bits the function's number.
    place: u8,
    config: Registers,
}

impl Function {
    fn at(host: PciHost, bus: u8, place: u8) -> Option<Self> {
        let physical = host.configuration + (u64::from(bus) << 16 | u64::from(place) << 8);
        // SAFETY: the board says that configuration space is there, and no safe method writes to it.
        let config = unsafe { Registers::map(physical, 256, ByteOrder::Little) }
            .unwrap_or_else(|error| panic!("{error}"));
        Some(Self { host, bus, place, config }).filter(|it| it.vendor() != ABSENT)
    }

    /// Its maker's identifier.
    pub fn vendor(&self) -> u16 {
        self.config.read(VENDOR)
    }

    /// The identifier that its maker gave it.
    pub fn device(&self) -> u16 {
        self.config.read(DEVICE)
    }

    /// Its class, subclass and programming interface: 0x01018f is a native IDE controller.
    pub fn class(&self) -> u32 {
        self.config.read::<u32>(CLASS) >> 8
    }

    /// The source that its interrupt pin is wired to, if it has a pin.
    pub fn interrupt(&self) -> Option<Source> {
        let (mut function, mut pin) =
            (*self, self.config.read::<u8>(INTERRUPT_PIN).checked_sub(1)?);
        loop {
            let (bridge, slot) = (function.bridge()?, function.place >> 3);
            if bridge.bus == 0 {
                return (self.host.source_of)(bridge.place, slot, pin).map(Source::new);
            }
            // A bridge on a card turns the pins by the slot.
            (function, pin) = (bridge, (pin % 4 + slot) % 4);
        }
    }

    /// Its configuration space.
    ///
    /// # Safety
    ///
    /// As for [`Registers::map`].
    pub unsafe fn config(&self) -> Registers {
        self.config
    }

    /// Maps the registers that a base address register points to, in memory or I/O space.
    ///
    /// If no PROM has given the function its addresses, it first gets some from its bridge.
    ///
    /// # Safety
    ///
    /// As for [`Registers::map`].
    pub unsafe fn map_bar(&self, index: u8) -> Result<Registers, DeviceError> {
        let (physical, bytes) = interrupts::free(|| self.open_bar(index))?;
        let bytes = usize::try_from(bytes).or(Err(DeviceError::Unmappable(physical)))?;
        // SAFETY: it is PCI space, and the caller promises the rest.
        unsafe { Registers::map(physical, bytes, ByteOrder::Little) }
    }

    /// Lets it read and write RAM, at a buffer's [`physical_address`](super::physical_address).
    ///
    /// # Safety
    ///
    /// It must be given only buffers that nothing else uses meanwhile.
    pub unsafe fn enable_dma(&self) {
        for function in core::iter::successors(Some(*self), Self::bridge) {
            let command: u16 = function.config.read(COMMAND);
            function.config.write(COMMAND, command | BUS_MASTER);
        }
    }

    fn is_bridge(&self) -> bool {
        self.config.read::<u8>(HEADER_TYPE) & !HAS_MANY_FUNCTIONS == BRIDGE_HEADER
    }

    /// The bridge that it is behind.
    fn bridge(&self) -> Option<Self> {
        let mut nearer = (0..self.bus).flat_map(|bus| on_bus(self.host, bus));
        nearer.find(|it| it.is_bridge() && it.config.read::<u8>(SECONDARY_BUS) == self.bus)
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (slot, number) = (self.place >> 3, self.place & 7);
        write!(
            f,
            "{:02x}:{slot:02x}.{number} {:04x}:{:04x}",
            self.bus,
            self.vendor(),
            self.device()
        )
    }
}
