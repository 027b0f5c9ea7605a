//! QEMU's sun4u machine: every device address, and all access to the devices.

use core::ptr::{self, NonNull};
use volatile::VolatilePtr;

/// The host bridge's own registers. Start-up maps 4 MB from here.
pub const HOST_BRIDGE: usize = 0x1fe_0000_0000;
/// PCI configuration space. Start-up maps 4 MB from here.
pub const PCI_CONFIG: usize = 0x1fe_0100_0000;
/// PCI I/O space. Start-up maps 4 MB from here.
pub const PCI_IO: usize = 0x1fe_0200_0000;

const BRIDGE_IO_LIMIT: Register<u8> = Register::at(PCI_CONFIG + 0x91d);
const POWER_CONTROL: Register<u32> = Register::at(PCI_IO + 0x7240);
const UART_DATA: Register<u8> = Register::at(PCI_IO + 0x3f8);
const UART_INTERRUPTS: Register<u8> = Register::at(PCI_IO + 0x3f9);
const UART_STATUS: Register<u8> = Register::at(PCI_IO + 0x3fd);
const CONFIG_SELECTOR: Register<u16> = Register::at(PCI_IO + 0x510);
const CONFIG_DATA: Register<u8> = Register::at(PCI_IO + 0x511);

// The UART is the host bridge's on-board interrupt 0x2b. These are its registers' low halves.
const UART_INTERRUPT_MAP: Register<u32> = Register::at(HOST_BRIDGE + 0x105c);
const UART_INTERRUPT_CLEAR: Register<u32> = Register::at(HOST_BRIDGE + 0x185c);

const INTERRUPT_MAP_VALID: u32 = 1 << 31;
const UART_HAS_INPUT: u8 = 0x01;
const UART_HAS_ROOM: u8 = 0x20;
const UART_IS_IDLE: u8 = 0x40;

const HOST: &str = "hotcore::rt runs on bare-metal sparc64 only";

struct Register<T>(*mut T);

impl<T> Register<T> {
    const fn at(address: usize) -> Self {
        Self(ptr::with_exposed_provenance_mut(address))
    }

    fn access(self) -> VolatilePtr<'static, T> {
        let pointer = NonNull::new(self.0).filter(|_| cfg!(bare_metal)).expect(HOST);
        // SAFETY: each `Register` above is a device register of its width, in a page that
        // start-up maps uncached, and no Rust object lives there.
        unsafe { VolatilePtr::new(pointer) }
    }
}

fn wait_for_uart(condition: u8) {
    while UART_STATUS.access().read() & condition == 0 {}
}

pub fn send(byte: u8) {
    wait_for_uart(UART_HAS_ROOM);
    UART_DATA.access().write(byte);
}

/// Waits until the UART has sent everything.
pub fn flush() {
    wait_for_uart(UART_IS_IDLE);
}

pub fn try_receive() -> Option<u8> {
    (UART_STATUS.access().read() & UART_HAS_INPUT != 0).then(|| UART_DATA.access().read())
}

pub fn interrupt_on_input(is_on: bool) {
    UART_INTERRUPTS.access().write(is_on.into());
}

/// Has the host bridge pass the UART's interrupt to the CPU.
pub fn route_uart_interrupt() {
    UART_INTERRUPT_MAP.access().update(|map| map | INTERRUPT_MAP_VALID);
}

/// Lets the next interrupt through.
pub fn acknowledge_uart_interrupt() {
    super::cpu::finish_interrupt_vector();
    UART_INTERRUPT_CLEAR.access().write(0);
}

/// QEMU's firmware configuration device. It has one read position, which a handler could move.
pub struct ConfigDevice(());

impl ConfigDevice {
    /// Lends the device, in a critical section.
    pub fn with<T>(read: impl FnOnce(&Self) -> T) -> T {
        super::interrupts::free(|| read(&Self(())))
    }

    /// Starts reading an item.
    pub fn select(&self, key: u16) {
        CONFIG_SELECTOR.access().write(key.to_le());
    }

    /// The next byte of the selected item.
    pub fn byte(&self) -> u8 {
        CONFIG_DATA.access().read()
    }

    pub fn bytes<const N: usize>(&self) -> [u8; N] {
        core::array::from_fn(|_| self.byte())
    }
}

/// The clock and the power device are behind a bridge that passes nothing until it is opened.
fn open_bridge() {
    BRIDGE_IO_LIMIT.access().write(0xf0);
}

pub fn power_off() -> ! {
    flush();
    open_bridge();
    POWER_CONTROL.access().write(0x0100_0000);
    loop {
        core::hint::spin_loop();
    }
}

#[cfg(bare_metal)]
pub use crate::arch::tick;

#[cfg(not(bare_metal))]
pub fn tick() -> u64 {
    panic!("{HOST}")
}

/// The period of `%tick`.
pub const NANOSECONDS_PER_TICK: u64 = 10;

/// Seconds past the hour on the real-time clock, which keeps real time even under `-icount`.
#[cfg(bare_metal)]
pub fn clock_seconds() -> u32 {
    open_bridge();
    let read = |register: Register<u8>| {
        let bcd = u32::from(register.access().read() & 0x7f);
        (bcd >> 4) * 10 + (bcd & 0xf)
    };
    loop {
        let (minutes, seconds) = (read(CLOCK_MINUTES), read(CLOCK_SECONDS));
        if minutes == read(CLOCK_MINUTES) {
            return minutes * 60 + seconds;
        }
    }
}

#[cfg(bare_metal)]
const CLOCK_SECONDS: Register<u8> = Register::at(PCI_IO + 0x3ff9);
#[cfg(bare_metal)]
const CLOCK_MINUTES: Register<u8> = Register::at(PCI_IO + 0x3ffa);

/// Under `-icount shift=10` an instruction takes 1024 ns, and a tick is 10 ns.
pub fn instructions_in(ticks: u64) -> u64 {
    (ticks * 10 + 512) / 1024
}
