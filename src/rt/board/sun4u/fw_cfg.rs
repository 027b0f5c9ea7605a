//! QEMU's firmware configuration device, through which the runner passes named items.
//!
//! It has one read position, which a handler could move, so after start-up each read is a critical
//! section.

use super::registers::{PCI_IO, Register};
use crate::rt::cpu::without_interrupts;

const SELECTOR: Register<u16> = Register::at(PCI_IO + 0x510);
const DATA: Register<u8> = Register::at(PCI_IO + 0x511);

const UUID: u16 = 0x02;
const RAM_SIZE: u16 = 0x03;
const FILE_DIRECTORY: u16 = 0x19;

pub fn ram_size() -> usize {
    select(RAM_SIZE);
    usize::from_le_bytes(bytes())
}

/// The start of the machine's UUID in hex. The runner draws it for each boot, and QEMU's default is 0.
pub fn seed(buffer: &mut [u8]) -> Option<usize> {
    let bits = without_interrupts(|| {
        select(UUID);
        u64::from_be_bytes(bytes())
    });
    for (digit, shift) in buffer.iter_mut().zip((0..64).step_by(4).rev()) {
        *digit = b"0123456789abcdef"[(bits >> shift) as usize % 16];
    }
    (bits != 0).then_some(16)
}

/// Copies as much of the runner's item as fits, and returns its length.
pub fn read(name: &str, buffer: &mut [u8]) -> Option<usize> {
    without_interrupts(|| {
        let length = open(name)?;
        let room = buffer.len();
        fill(&mut buffer[..length.min(room)]);
        Some(length)
    })
}

/// Selects a named item, and returns its length.
fn open(name: &str) -> Option<usize> {
    select(FILE_DIRECTORY);
    for _ in 0..u32::from_be_bytes(bytes()) {
        let (length, key) = (u32::from_be_bytes(bytes()), u16::from_be_bytes(bytes()));
        let (_reserved, padded_name) = (bytes::<2>(), bytes::<56>());
        let rest = padded_name.strip_prefix(b"opt/hotcore/");
        if let Some([0, ..]) = rest.and_then(|rest| rest.strip_prefix(name.as_bytes())) {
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
