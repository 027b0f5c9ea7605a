//! A device's registers, whose address start-up finds.

use super::amba::Device;
use core::ptr::{self, NonNull};
use core::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};
use volatile::VolatilePtr;

pub struct Registers {
    base: AtomicUsize,
    interrupt: AtomicU8,
}

impl Registers {
    pub const fn new() -> Self {
        Self { base: AtomicUsize::new(0), interrupt: AtomicU8::new(0) }
    }

    /// Uses this device, unless an earlier one has been found.
    #[inline(always)]
    pub fn offer(&self, device: Device) {
        if !self.is_found() {
            self.base.store(device.region(0).map_or(0, |region| region.address), Relaxed);
            self.interrupt.store(device.interrupt(), Relaxed);
        }
    }

    pub fn is_found(&self) -> bool {
        self.base.load(Relaxed) != 0
    }

    /// The device's first interrupt line.
    pub fn interrupt(&self) -> u8 {
        self.interrupt.load(Relaxed)
    }

    #[inline(always)]
    pub fn at(&self, offset: usize) -> VolatilePtr<'static, u32> {
        let address = ptr::with_exposed_provenance_mut(self.base.load(Relaxed) + offset);
        // SAFETY: start-up goes no further unless it has found the device, and registers are words.
        unsafe { VolatilePtr::new(NonNull::new_unchecked(address)) }
    }
}
