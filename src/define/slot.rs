//! Fields that are looked up once, and then set many times.

use super::error::require;
use super::space::MIRROR_FIELDS;
use super::{DefineError, Result, Space};
use crate::memory::{Address, MemoryMut, Span};
use crate::oops::{BasicType, Field, Value};

/// A field of one class in one space. Unlike a name, it still means that field where a subclass
/// hides it.
///
/// ```
/// use hotcore::define::{ClassSpec, Space};
/// use hotcore::memory::Buffer;
/// use hotcore::oops::{Encoding, Value};
///
/// let mut bytes = [0; 16 << 10];
/// let mut space = Space::in_buffer(Buffer::in_place(&mut bytes), 12 << 10, Encoding::WIDE)?;
/// let spec = |name| ClassSpec { fields: &[("age", "I")], ..ClassSpec::new(name) };
/// let bird = space.class(spec("Bird"))?;
/// let owl = space.class(ClassSpec { superclass: Some(bird), ..spec("Owl") })?;
/// let hedwig = space.instance(owl, &[("age", Value::Int(1))])?;
///
/// space.set_slot(hedwig, space.slot(bird, "age")?, Value::Int(2))?;
/// assert_eq!(space.vm().object(hedwig)?.get("age")?, Value::Int(1));
/// # Ok::<(), hotcore::define::DefineError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    space: u32,
    holder: Address,
    descriptor: Span,
    offset: u64,
    basic_type: BasicType,
    is_static: bool,
}

impl Slot {
    /// Where the field lies in an object, or in the mirror if it is static.
    pub const fn offset(&self) -> u64 {
        self.offset
    }

    /// The type of the field's values.
    pub const fn basic_type(&self) -> BasicType {
        self.basic_type
    }
}

impl<M: MemoryMut> Space<M> {
    /// The instance or static field that `klass` itself declares under `name`.
    pub fn slot(&self, klass: Address, name: &str) -> Result<Slot> {
        let vm = self.vm();
        self.require_settable(klass, name)?;
        let field = vm.klass(klass)?.declared_field(name)?;
        self.slot_of(&field.ok_or(DefineError::Invalid("the class declares no such field"))?)
    }

    pub(super) fn require_settable(&self, klass: Address, name: &str) -> Result<()> {
        let is_reserved = klass == self.vm().roots()?.class_klass
            && MIRROR_FIELDS.iter().any(|field| field.0 == name);
        require(!is_reserved, "a mirror's own fields cannot be set")
    }

    pub(super) fn slot_of(&self, field: &Field<'_, M>) -> Result<Slot> {
        Ok(Slot {
            space: self.identity,
            holder: field.holder().address(),
            descriptor: field.signature()?.body(),
            offset: field.offset(),
            basic_type: field.basic_type()?,
            is_static: field.is_static(),
        })
    }

    /// Sets a field of `object`, which for a static field is the class's mirror. The value must be
    /// of the field's type.
    pub fn set_slot(&mut self, object: Address, slot: Slot, value: Value) -> Result<()> {
        let at = self.place_for(object, slot, value)?;
        self.require_declared(value, slot.descriptor)?;
        self.store(at, value)
    }

    /// Where `object` has the field, if `value` is of its basic type.
    pub(super) fn place_for(&self, object: Address, slot: Slot, value: Value) -> Result<Address> {
        require(slot.space == self.identity, "the slot is of another space")?;
        let vm = self.vm();
        let has_field = match slot.is_static {
            true => self.mirror(slot.holder)? == object,
            false => vm.klass(self.klass_of(object)?)?.is_subtype_of(&vm.klass(slot.holder)?)?,
        };
        require(has_field, "the object has no such field")?;
        require(slot.basic_type == value.basic_type(), "the value is not of the field's type")?;
        Ok(object + slot.offset)
    }
}
