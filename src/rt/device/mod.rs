//! Reaching devices: their registers, the PCI bus, and addresses for DMA.
//!
//! [`Source`](super::interrupts::Source) has their interrupts.

pub mod pci;
mod registers;

pub use registers::{DeviceError, Registers};

use super::cpu;

/// Physical memory can have a hole only between pages of this size.
const PAGE: usize = 4 << 20;

/// The physical address of a buffer, which may be on a stack. `None` unless it lies in one piece of
/// RAM, as any does that crosses no multiple of 4 MB.
///
/// ```no_run
/// let sector = [0_u8; 512];
/// let address = hotcore::rt::device::physical_address(&sector).expect("one piece of RAM");
/// ```
///
/// The compiler does not see a device's accesses. Keep the buffer in an `UnsafeCell` or behind a raw
/// pointer while the device has it. A write to [`Registers`] comes after all earlier stores.
pub fn physical_address<T: ?Sized>(buffer: &T) -> Option<u64> {
    let (start, bytes) = ((&raw const *buffer).expose_provenance(), size_of_val(buffer));
    let first = cpu::physical_address(start)?;
    let follows = |offset| cpu::physical_address(start + offset) == Some(first + offset as u64);
    (0..bytes).step_by(PAGE).chain(bytes.checked_sub(1)).all(follows).then_some(first)
}
