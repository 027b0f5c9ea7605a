//! What the runtime needs of a board.

use crate::rt::trap::Kind;
use core::ops::Range;

/// A deadline that never comes. So is every later one.
pub const NEVER: u64 = 1 << 63;
/// The byte that ends each word of the parameter `args`.
pub const ARGUMENT_END: u8 = 0x1f;

/// A board: its RAM, a console and a timer, and whatever else it has.
///
/// The [module](super) shows how to write one. The runtime calls the console's and the alarm's
/// methods with interrupts off.
///
/// # Safety
///
/// The runtime hands out the memory that [`ram_end`](Self::ram_end) and [`image`](Self::image) name.
/// It must be RAM that nothing else uses.
pub unsafe trait Board: Sync {
    /// Finds and sets up the devices.
    ///
    /// # Safety
    ///
    /// Only start-up calls it, once, before anything else here.
    unsafe fn init(&self) {}

    /// The address at which the RAM that holds the firmware ends. Start-up asks once.
    fn ram_end(&self) -> usize;

    /// Stops the machine, or gives it back to its PROM.
    fn power_off(&self) -> !;

    /// Sends bytes to the console, and waits for room if it must.
    fn send(&self, bytes: &[u8]);

    /// Waits until every byte has been sent.
    fn flush(&self) {}

    /// A byte from the console, if one has arrived.
    fn try_receive(&self) -> Option<u8>;

    /// A count that never wraps, in the low 63 bits. The top bit never changes.
    fn ticks(&self) -> u64;

    /// How fast [`ticks`](Self::ticks) counts.
    fn ticks_per_second(&self) -> u64;

    /// The trap that the alarm raises.
    fn alarm_trap(&self) -> Kind;

    /// Withdraws the alarm's trap, and raises it once the ticks reach `deadline`: at once if they
    /// have. It may also come early.
    fn set_alarm(&self, deadline: u64);

    /// What brings devices' interrupts to the CPU.
    fn interrupt_controller(&self) -> Option<&dyn InterruptController> {
        None
    }

    /// Has input on the console raise an interrupt, or not, and returns its source. With `None`,
    /// the runtime polls the console from the timer.
    fn interrupt_on_input(&self, _is_on: bool) -> Option<u8> {
        None
    }

    /// The host bridge of the PCI bus.
    fn pci_host(&self) -> Option<PciHost> {
        None
    }

    /// Seconds since 1970 began in UTC, by a clock that keeps real time.
    fn unix_seconds(&self) -> Option<u64> {
        None
    }

    /// Whether `hotcore qemu` is at the console's other end. Otherwise the console is plain text.
    fn has_runner(&self) -> bool {
        false
    }

    /// Copies as much of a parameter's text as fits, and returns its whole length.
    ///
    /// | Name | Text |
    /// |---|---|
    /// | `args` | The command line, with [`ARGUMENT_END`] after each word |
    /// | `image` | The address and length of the firmware's input file, as 16 hex digits each |
    /// | `seed` | Random bits that last until the next boot, as 16 hex digits |
    /// | `time` | The Unix time at boot, in seconds, likewise |
    /// | `terminal` | Any, if the console's input is typed |
    /// | `icount` | Any, if an emulator moves the ticks on by the same time for each instruction |
    /// | `debugger` | Any, if a debugger may stop the machine for any length of time |
    fn parameter(&self, _name: &str, _buffer: &mut [u8]) -> Option<usize> {
        None
    }

    /// Where the firmware's input file lies: at the top of RAM, or straight after the firmware.
    fn image(&self) -> Option<Range<usize>> {
        let [start, length] = numbers(self, "image")?.map(usize::try_from);
        Some(start.ok()?..start.ok()?.checked_add(length.ok()?)?)
    }
}

/// The one or two numbers in a parameter.
pub(in crate::rt) fn numbers<const N: usize>(
    board: &(impl Board + ?Sized),
    name: &str,
) -> Option<[u64; N]> {
    let (mut texts, mut numbers) = ([[0; 16]; N], [0; N]);
    board.parameter(name, texts.as_flattened_mut())?;
    for (number, text) in numbers.iter_mut().zip(&texts) {
        let digit = |&byte| char::from(byte).to_digit(16).map(u64::from);
        *number = text.iter().try_fold(0, |upper, byte| Some(upper << 4 | digit(byte)?))?;
    }
    Some(numbers)
}

/// Brings interrupts from their sources, numbered from 0 to 63, to the CPU.
pub trait InterruptController {
    /// The trap that a source raises. `None` if there is no such source.
    fn trap_of(&self, source: u8) -> Option<Kind>;

    /// Lets a source's interrupts through, or stops them.
    fn set_enabled(&self, source: u8, is_on: bool);

    /// The source behind a trap that has just been taken.
    fn pending(&self, trap: Kind) -> Option<u8>;

    /// Lets the source interrupt again, after its handler.
    fn finish(&self, _source: u8) {}

    /// Raises the interrupt of a level from 1 to 15, or withdraws it. Only V8 needs this, since a
    /// V9 CPU does it itself.
    fn force(&self, _level: u8, _is_on: bool) {}
}

/// Where a PCI bus appears to the CPU. The addresses are physical.
#[derive(Clone, Copy, Debug)]
pub struct PciHost {
    /// Configuration space, with 256 bytes for each function.
    pub configuration: u64,
    /// Address 0 of I/O space.
    pub io: u64,
    /// Address 0 of memory space.
    pub memory: u64,
    /// The interrupt source of a pin, from 0 for INTA, of the device in a slot. The first argument
    /// is the slot and function of the bridge on bus 0 that the device is behind, as one byte.
    pub source_of: fn(bridge: u8, slot: u8, pin: u8) -> Option<u8>,
}
