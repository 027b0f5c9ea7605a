//! A device's registers, whose address start-up finds.

use super::amba::Device;
use core::cell::Cell;
use core::ptr::{self, NonNull};
use volatile::VolatilePtr;

pub struct Registers {
    base: Cell<usize>,
    interrupt: Cell<u8>,
}

// SAFETY: only start-up writes them, before anything can interrupt it.
unsafe impl Sync for Registers {}

impl Registers {
    pub const fn new() -> Self {
        Self { base: Cell::new(0), interrupt: Cell::new(0) }
    }

    /// Uses this device, unless an earlier one has been found.
    #[inline(always)]
    pub fn offer(&self, device: Device) {
        if !self.is_found() {
            self.base.set(device.region(0).map_or(0, |region| region.address));
            self.interrupt.set(device.interrupt());
        }
    }

    pub fn is_found(&self) -> bool {
        self.base.get() != 0
    }

    /// The device's first interrupt line.
    pub fn interrupt(&self) -> u8 {
        self.interrupt.get()
    }

    #[inline(always)]
    pub fn at(&self, offset: usize) -> VolatilePtr<'static, u32> {
        let address = ptr::with_exposed_provenance_mut(self.base.get() + offset);
        // SAFETY: start-up goes no further unless it has found the device, and registers are words.
        unsafe { VolatilePtr::new(NonNull::new_unchecked(address)) }
    }
}
