//! Where the devices are, and access to their registers.

use core::ops::Range;
use core::ptr::{self, NonNull};
use volatile::VolatilePtr;

/// The host bridge's own registers.
pub const HOST_BRIDGE: usize = 0x1fe_0000_0000;
/// PCI configuration space.
pub const PCI_CONFIG: usize = 0x1fe_0100_0000;
/// PCI I/O space.
pub const PCI_IO: usize = 0x1fe_0200_0000;
/// PCI memory space.
pub const PCI_MEMORY: u64 = 0x1ff_0000_0000;
/// What start-up maps.
pub const PAGES: Range<usize> = HOST_BRIDGE..PCI_IO + (4 << 20);

/// A device register that is as wide as a `T`.
pub struct Register<T>(NonNull<T>);

impl<T> Register<T> {
    pub const fn at(address: usize) -> Self {
        Self(NonNull::new(ptr::with_exposed_provenance_mut(address)).expect("a device's address"))
    }

    pub fn access(self) -> VolatilePtr<'static, T> {
        // SAFETY: each `Register` of this board is a device register of its width in
        // `PAGES`, and no Rust object lives there.
        unsafe { VolatilePtr::new(self.0) }
    }
}
