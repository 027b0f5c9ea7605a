//! The real-time clock.

use super::bridges::open_on_board_io;
use super::registers::{PCI_IO, Register};

const SECONDS: Register<u8> = Register::at(PCI_IO + 0x3ff9);
const MINUTES: Register<u8> = Register::at(PCI_IO + 0x3ffa);
const HOURS: Register<u8> = Register::at(PCI_IO + 0x3ffb);
const DAY: Register<u8> = Register::at(PCI_IO + 0x3ffd);
const MONTH: Register<u8> = Register::at(PCI_IO + 0x3ffe);
const YEAR: Register<u8> = Register::at(PCI_IO + 0x3fff);

/// Sun's machines count years from this leap year. Every fourth of the next hundred is one too.
const FIRST_YEAR: u32 = 1968;
const DAYS_BEFORE_MONTH: [u32; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];

/// Seconds past the hour.
fn seconds() -> u32 {
    open_on_board_io();
    loop {
        let (minutes, seconds) = (read(MINUTES, 0x7f), read(SECONDS, 0x7f));
        if minutes == read(MINUTES, 0x7f) {
            return minutes * 60 + seconds;
        }
    }
}

/// Seconds since 1970 began.
pub fn unix_seconds() -> u64 {
    loop {
        let (before, day, hours) = (seconds(), read(DAY, 0x3f), read(HOURS, 0x3f));
        let days = days_before(read(YEAR, 0xff), read(MONTH, 0x1f)) + day;
        let days = days.saturating_sub(days_before(1970 - FIRST_YEAR, 1) + 1);
        // Otherwise a new hour began between the reads.
        if seconds() >= before {
            return u64::from(days * 24 + hours) * 3600 + u64::from(before);
        }
    }
}

/// The days from the start of [`FIRST_YEAR`] to that of a month, counted from 1, so many years later.
fn days_before(years: u32, month: u32) -> u32 {
    let leap_days = (years + u32::from(month > 2)).div_ceil(4);
    365 * years + leap_days + DAYS_BEFORE_MONTH[month.clamp(1, 12) as usize - 1]
}

/// The two decimal digits under `mask`.
fn read(register: Register<u8>, mask: u8) -> u32 {
    let digits = u32::from(register.access().read() & mask);
    (digits >> 4) * 10 + (digits & 0xf)
}
