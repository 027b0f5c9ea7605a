//! Klasses and fields that were found by name once, and are then used without it.

use core::marker::PhantomData;

use super::BasicType;
use crate::memory::Address;

/// A class or interface, ready for [`Object::is_a`](super::Object::is_a).
///
/// It borrows nothing, so it can be kept beside a [`Binding`](super::Binding). It holds for as long
/// as the class stays loaded. [`BoundField`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoundKlass {
    pub(super) address: Address,
    /// Where each subclass's klass holds `address`, unless this is the secondary cache.
    pub(super) check_offset: u32,
}

impl BoundKlass {
    /// Where the klass is.
    pub const fn address(&self) -> Address {
        self.address
    }
}

/// A field whose values are `T`s, ready for [`Object::read`](super::Object::read).
///
/// [`Object::get`](super::Object::get) compares names at each call. This is for loops: a read is one
/// subtype test and one load. Unlike a name, it still means that field where a subclass hides it.
///
/// ```
/// # hotcore_fixtures::SPARCV9_JDK8.open(|vm, _| {
/// # let owl = vm.object(hotcore::memory::Address::new(0x7bf592d78))?;
/// let klass = vm.find_klass("Zoo$Owl")?.expect("the class is loaded");
/// let (owls, span) = (klass.bind()?, klass.bind_field::<f32>("span")?);
///
/// assert!(owl.is_a(&owls)?);
/// assert_eq!(owl.read(&span)?, 1.5);
/// # Ok::<(), hotcore::oops::Error>(()) }).unwrap();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoundField<T> {
    pub(super) holder: BoundKlass,
    pub(super) offset: u32,
    pub(super) basic_type: BasicType,
    pub(super) is_static: bool,
    pub(super) values: PhantomData<fn() -> T>,
}

impl<T> BoundField<T> {
    /// The class that declares it.
    pub const fn holder(&self) -> BoundKlass {
        self.holder
    }

    /// Its offset in an instance or, if it is static, in its holder's mirror.
    pub const fn offset(&self) -> u64 {
        self.offset as u64
    }
}
