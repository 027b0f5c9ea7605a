//! A VM whose layout and encoding are part of its type.

use core::marker::PhantomData;

use super::{Backing, Encoding, Vm};
use crate::config::Layout;
use crate::memory::{ByteOrder, RawMemory};

/// One build and one way of running it, known at compile time.
///
/// A `const` [`Vm`] folds only into code that is inlined where it is named. With a `Build` every
/// function is compiled for that build alone, and the code for other VMs is left out.
///
/// ```
/// use hotcore::config::{Layout, tables::SPARC_11};
/// use hotcore::oops::{Build, Encoding, Fixed, Vm};
///
/// struct Sparc11;
///
/// impl Build for Sparc11 {
///     const LAYOUT: &Layout = &Layout::from_const(&SPARC_11);
///     const ENCODING: Encoding = Encoding::ZERO_BASED;
/// }
///
/// // SAFETY: this program decodes only real objects of that VM.
/// const VM: Vm<Fixed<Sparc11>> = unsafe { Vm::fixed() };
/// assert_eq!(VM.header_size(), 12);
/// ```
pub trait Build: 'static {
    /// The build's offsets.
    const LAYOUT: &'static Layout;
    /// The run's encodings.
    const ENCODING: Encoding;
    /// The byte order of its memory.
    const BYTE_ORDER: ByteOrder = ByteOrder::NATIVE;
}

/// Raw pointers into the memory of a [`Build`].
#[derive(Debug)]
pub struct Fixed<B>(PhantomData<B>);

impl<B: Build> Vm<'static, Fixed<B>> {
    /// The VM of a [`Build`], in the reader's own address space.
    ///
    /// # Safety
    ///
    /// As for [`RawMemory::new`].
    pub const unsafe fn fixed() -> Self {
        // SAFETY: the caller's promise.
        Fixed::vm(&unsafe { RawMemory::new(B::BYTE_ORDER) })
    }
}

impl<B: Build> Fixed<B> {
    /// The memory stands for its maker's promise.
    pub(super) const fn vm(_: &RawMemory) -> Vm<'static, Self> {
        Vm::backed_by(&Self(PhantomData), B::LAYOUT, B::ENCODING)
    }
}

impl<B: Build> Backing for Fixed<B> {
    type Memory = RawMemory;

    const BUILD: Option<(&'static Layout, &'static Encoding)> = Some((B::LAYOUT, &B::ENCODING));

    #[inline(always)]
    fn memory_of(_: &Self) -> &RawMemory {
        // SAFETY: only `Fixed::vm` makes a `Fixed`, and it is shown a `RawMemory`.
        const { &unsafe { RawMemory::new(B::BYTE_ORDER) } }
    }
}
