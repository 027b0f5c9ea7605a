//! What a VM is read through.

use super::Encoding;
use crate::config::Layout;
use crate::memory::Memory;

/// The type parameter of a [`Vm`](super::Vm): any [`Memory`], or a [`Fixed`](super::Fixed) build.
///
/// Write `M: Memory` in your own code, unless it must also take a `Fixed` build.
pub trait Backing {
    /// Where the bytes come from.
    type Memory: Memory;

    /// The layout and encoding, if they are known at compile time.
    const BUILD: Option<(&'static Layout, &'static Encoding)>;

    /// The memory. It is no method, so that it hides none of a memory's own.
    fn memory_of(this: &Self) -> &Self::Memory;
}

impl<M: Memory> Backing for M {
    type Memory = M;

    const BUILD: Option<(&'static Layout, &'static Encoding)> = None;

    #[inline(always)]
    fn memory_of(this: &M) -> &M {
        this
    }
}
