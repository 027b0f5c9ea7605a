//! Listing the references that an object holds.

use super::{Backing, BasicType, Error, Klass, Mirrored, Shape, Vm};
use crate::memory::{Address, Memory};

/// Where the objects of one klass hold references. Make it once with [`Klass::references`], and use
/// it for each of them.
///
/// ```
/// # let jvm = &hotcore_fixtures::SPARCV9_JDK8;
/// # jvm.open(|vm, _| {
/// let owl = vm.object(jvm.address_of("owl"))?;
/// let references = owl.klass().references()?;
///
/// let mut targets = Vec::new();
/// references.for_each(vm, owl.address(), |reference| targets.push(reference.target))?;
/// assert_eq!(targets, ["bird", "latin1", "ints"].map(|label| jvm.address_of(label)));
/// # Ok::<(), hotcore::oops::Error>(()) }).unwrap();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct References {
    klass: Address,
    /// A bit for each of an object's first reference-sized slots: whether a field there is one.
    slots: u128,
    /// Some fields lie beyond those slots. They are rare, and are decoded for each object.
    has_far_fields: bool,
    tail: Tail,
}

/// What follows an object's fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tail {
    Nothing,
    Elements { first: u8 },
    Statics,
    Frames,
}

/// A field or element that is not null.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    /// Its offset in the object that holds it.
    pub offset: u64,
    /// The address in it. A dead object's may lead to anything.
    pub target: Address,
}

impl<M: Backing> Klass<'_, M> {
    /// Calls `each` with the offset of every static, or every instance, field that this class itself
    /// declares to hold a reference.
    pub(crate) fn reference_fields<E: From<Error>>(
        &self,
        statics: bool,
        mut each: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<(), E> {
        for field in self.fields()? {
            let field = field?;
            if field.is_static() == statics && field.basic_type()? == BasicType::Object {
                each(field.offset())?;
            }
        }
        Ok(())
    }

    /// Decodes where its objects hold references.
    pub fn references(&self) -> Result<References, Error> {
        let tail = match self.shape()? {
            Shape::Array { element: BasicType::Object, header, .. } => {
                Tail::Elements { first: header }
            }
            Shape::Array { .. } => Tail::Nothing,
            _ if self.address() == self.vm().roots()?.class_klass => Tail::Statics,
            _ if self.symbol()?.is("jdk/internal/vm/StackChunk")? => Tail::Frames,
            Shape::Instance { .. } => Tail::Nothing,
        };
        let mut found = References { klass: self.address(), slots: 0, has_far_fields: false, tail };
        instance_fields(self, |offset| {
            match slot_bit(self.vm(), offset) {
                Some(bit) => found.slots |= bit,
                None => found.has_far_fields = true,
            }
            Ok(())
        })?;
        Ok(found)
    }
}

impl References {
    /// Calls `each` with every reference in the object at `object`, which must be of this klass.
    ///
    /// These are its fields, the VM's injected ones and a weak reference's referent among them, then
    /// an array's elements or the static fields in a mirror.
    #[inline]
    pub fn for_each<M: Backing>(
        &self,
        vm: &Vm<'_, M>,
        object: Address,
        mut each: impl FnMut(Reference),
    ) -> Result<(), Error> {
        let mut read = |offset| {
            if let Some(target) = vm.reference(object + offset)?.non_null() {
                each(Reference { offset, target });
            }
            Ok(())
        };
        let (size, mut slots) = (vm.reference_size(), self.slots);
        while slots != 0 {
            read(u64::from(slots.trailing_zeros()).wrapping_mul(size))?;
            slots &= slots - 1;
        }
        if self.has_far_fields {
            instance_fields(&vm.klass(self.klass)?, |offset| match slot_bit(vm, offset) {
                Some(_) => Ok(()),
                None => read(offset),
            })?;
        }
        match self.tail {
            Tail::Nothing | Tail::Frames => Ok(()),
            Tail::Elements { first } => {
                let length = vm.memory().load::<u32>(object + vm.header_size())?;
                if length.cast_signed() < 0 {
                    return Err(Error::NotAnObject(object));
                }
                (0..u64::from(length)).try_for_each(|index| read(u64::from(first) + index * size))
            }
            Tail::Statics => match vm.object(object)?.mirrored()? {
                Some(Mirrored::Klass(mirrored)) => mirrored.reference_fields(true, read),
                _ => Ok(()),
            },
        }
    }

    /// Whether its objects are stack chunks. Those also hold a virtual thread's frames, whose
    /// references [`for_each`](Self::for_each) does not list.
    pub fn has_frames(&self) -> bool {
        self.tail == Tail::Frames
    }
}

/// The bit in [`References::slots`] for a field at `offset`, if there is one.
fn slot_bit<M: Backing>(vm: &Vm<'_, M>, offset: u64) -> Option<u128> {
    let size = vm.reference_size();
    let slot = offset.checked_div(size).filter(|_| offset.is_multiple_of(size))?;
    1_u128.checked_shl(slot.try_into().ok()?)
}

/// Calls `each` with the offset of every reference field that objects of `klass` have.
fn instance_fields<M: Backing>(
    klass: &Klass<'_, M>,
    mut each: impl FnMut(u64) -> Result<(), Error>,
) -> Result<(), Error> {
    klass.supers().try_for_each(|holder| holder?.reference_fields(false, &mut each))
}
