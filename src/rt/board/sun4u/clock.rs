//! The real-time clock.

use super::registers::{PCI_IO, Register, open_bridge};

const SECONDS: Register<u8> = Register::at(PCI_IO + 0x3ff9);
const MINUTES: Register<u8> = Register::at(PCI_IO + 0x3ffa);

/// Seconds past the hour.
pub fn seconds() -> u32 {
    open_bridge();
    let read = |register: Register<u8>| {
        let bcd = u32::from(register.access().read() & 0x7f);
        (bcd >> 4) * 10 + (bcd & 0xf)
    };
    loop {
        let (minutes, seconds) = (read(MINUTES), read(SECONDS));
        if minutes == read(MINUTES) {
            return minutes * 60 + seconds;
        }
    }
}
