//! QEMU's firmware configuration device, through which the runner passes named items.
//!
//! It has one read position, which a handler could move, so after start-up each read is a critical
//! section.

use super::registers::{PCI_IO, Register};
use crate::rt::interrupts;
use core::ops::Range;

const SELECTOR: Register<u16> = Register::at(PCI_IO + 0x510);
const DATA: Register<u8> = Register::at(PCI_IO + 0x511);

const UUID: u16 = 0x02;
const RAM_SIZE: u16 = 0x03;
const FILE_DIRECTORY: u16 = 0x19;

pub fn ram_size() -> usize {
    select(RAM_SIZE);
    usize::from_le_bytes(bytes())
}

/// The start of the machine's UUID, which the runner draws for each boot. QEMU's default is 0.
pub fn seed() -> Option<u64> {
    interrupts::free(|| {
        select(UUID);
        Some(u64::from_be_bytes(bytes())).filter(|&bits| bits != 0)
    })
}

pub fn has(name: &str) -> bool {
    interrupts::free(|| open(name).is_some())
}

/// Copies an item, and returns its length. One that is missing is empty. `None` if it does not fit.
pub fn read(name: &str, buffer: &mut [u8]) -> Option<usize> {
    interrupts::free(|| {
        let length = open(name).unwrap_or(0);
        fill(buffer.get_mut(..length)?);
        Some(length)
    })
}

/// Where the image lies. The runner gives its address and length, as 16 hex digits each.
pub fn image() -> Option<Range<usize>> {
    interrupts::free(|| {
        open("opt/hotcore/image")?;
        let number = || usize::from_str_radix(str::from_utf8(&bytes::<16>()).ok()?, 16).ok();
        let start = number()?;
        Some(start..start.checked_add(number()?)?)
    })
}

/// Selects a named item, and returns its length.
fn open(name: &str) -> Option<usize> {
    select(FILE_DIRECTORY);
    for _ in 0..u32::from_be_bytes(bytes()) {
        let (length, key) = (u32::from_be_bytes(bytes()), u16::from_be_bytes(bytes()));
        let (_reserved, padded_name) = (bytes::<2>(), bytes::<56>());
        if let Some([0, ..]) = padded_name.strip_prefix(name.as_bytes()) {
            select(key);
            return Some(length as usize);
        }
    }
    None
}

fn select(key: u16) {
    SELECTOR.access().write(key.to_le());
}

fn bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    fill(&mut bytes);
    bytes
}

/// Reads on in the selected item.
#[inline(never)]
fn fill(buffer: &mut [u8]) {
    buffer.fill_with(|| DATA.access().read());
}
