//! A device's registers, mapped and uncached.

use crate::memory::{ByteOrder, Scalar};
use crate::rt::cpu;
use core::fmt;
use core::ptr::{self, NonNull};
use core::sync::atomic::{Ordering::SeqCst, fence};
use volatile::VolatilePtr;

/// A block of a device's registers or memory.
///
/// ```no_run
/// use hotcore::{memory::ByteOrder, rt::device::Registers};
///
/// // SAFETY: on QEMU's sun4u these are the UART's, and the runtime never uses the last.
/// let uart = unsafe { Registers::map(0x1fe_0200_03f8, 8, ByteOrder::Little) }?;
/// uart.write(7, 0x5a_u8);
/// assert_eq!(uart.read::<u8>(7), 0x5a);
/// # Ok::<(), hotcore::rt::device::DeviceError>(())
/// ```
///
/// An access panics if it is misaligned or outside the block.
#[derive(Clone, Copy, Debug)]
pub struct Registers {
    start: usize,
    bytes: usize,
    order: ByteOrder,
}

impl Registers {
    /// Maps `bytes` from a physical address, for good. `order` is the device's.
    ///
    /// # Safety
    ///
    /// There is no RAM there, and the caller answers for all that the device is made to do, its DMA
    /// above all.
    pub unsafe fn map(physical: u64, bytes: usize, order: ByteOrder) -> Result<Self, DeviceError> {
        // SAFETY: the caller's promise.
        let start = unsafe { cpu::map_device(physical, bytes) };
        Ok(Self { start: start.ok_or(DeviceError::Unmappable(physical))?, bytes, order })
    }

    /// The size of the block in bytes.
    pub const fn size(self) -> usize {
        self.bytes
    }

    /// Reads a register. Later loads from RAM see what the device stored before it.
    pub fn read<T: Scalar + 'static>(self, offset: usize) -> T {
        let value = self.volatile::<T>(offset).read();
        fence(SeqCst);
        self.order.convert(value)
    }

    /// Writes a register, after all earlier stores to RAM.
    pub fn write<T: Scalar + 'static>(self, offset: usize, value: T) {
        fence(SeqCst);
        self.volatile(offset).write(self.order.convert(value));
    }

    /// The register itself, with no barrier and no change of byte order.
    pub fn volatile<T: Scalar + 'static>(self, offset: usize) -> VolatilePtr<'static, T> {
        let is_inside = offset < self.bytes && size_of::<T>() <= self.bytes - offset;
        let address = self.start.wrapping_add(offset);
        let is_sound = is_inside && address.is_multiple_of(size_of::<T>());
        let Some(register) =
            NonNull::new(ptr::with_exposed_provenance_mut(address)).filter(|_| is_sound)
        else {
            panic!(
                "no register of {} bytes at {offset:#x} in a block of {:#x}",
                T::SIZE,
                self.bytes
            )
        };
        // SAFETY: the register is aligned and mapped, and no Rust object lives there.
        unsafe { VolatilePtr::new(register) }
    }
}

/// Why a device cannot be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeviceError {
    /// The CPU can have no device at this physical address, or its table of mappings is full.
    Unmappable(u64),
    /// The PCI function has no base address register with this index.
    NoBar(u8),
    /// The PCI bridge has no room left for this many bytes.
    NoRoom(u64),
}

impl fmt::Display for DeviceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unmappable(at) => {
                write!(f, "cannot map {at:#x}: no device can be there, or the MMU's table is full")
            }
            Self::NoBar(index) => write!(f, "the PCI function has no BAR {index}"),
            Self::NoRoom(bytes) => {
                write!(f, "the PCI bridge has no room for {bytes:#x} more bytes")
            }
        }
    }
}

impl core::error::Error for DeviceError {}
