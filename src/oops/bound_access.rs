//! Binding a klass or a field, and using what was bound.

use core::marker::PhantomData;

use super::{Backing, BasicType, BoundField, BoundKlass, Error, Field, Klass, Object, Value, Vm};
use crate::memory::{Address, Memory, MemoryError};

/// The Rust type of a [`BoundField`]'s values.
///
/// A `char` is a `u16`, a reference is an [`Address`], and a [`Value`] takes a field of any type.
pub trait FieldValue: Sized {
    /// The Java type that it holds, or `None` for all of them.
    const TYPE: Option<BasicType>;

    /// Reads a value of that type.
    fn load<M: Backing>(vm: &Vm<'_, M>, at: Address, of: BasicType) -> Result<Self, MemoryError>;
}

macro_rules! field_values {
    ($($rust:ty: $java:ident = |$vm:ident, $at:ident| $load:expr;)*) => {$(
        impl FieldValue for $rust {
            const TYPE: Option<BasicType> = Some(BasicType::$java);

            #[inline(always)]
            fn load<M: Backing>(
                $vm: &Vm<'_, M>,
                $at: Address,
                _: BasicType,
            ) -> Result<Self, MemoryError> {
                $load
            }
        }
    )*};
}

field_values! {
    bool: Boolean = |vm, at| vm.memory().load::<u8>(at).map(|byte| byte != 0);
    u16: Char = |vm, at| vm.memory().load(at);
    f32: Float = |vm, at| vm.memory().load(at).map(f32::from_bits);
    f64: Double = |vm, at| vm.memory().load(at).map(f64::from_bits);
    i8: Byte = |vm, at| vm.memory().load(at).map(u8::cast_signed);
    i16: Short = |vm, at| vm.memory().load(at).map(u16::cast_signed);
    i32: Int = |vm, at| vm.memory().load(at).map(u32::cast_signed);
    i64: Long = |vm, at| vm.memory().load(at).map(u64::cast_signed);
    Address: Object = |vm, at| vm.reference(at);
}

impl FieldValue for Value {
    const TYPE: Option<BasicType> = None;

    #[inline(always)]
    fn load<M: Backing>(vm: &Vm<'_, M>, at: Address, of: BasicType) -> Result<Self, MemoryError> {
        vm.value(at, of)
    }
}

impl<M: Backing> Klass<'_, M> {
    /// The klass as a handle for [`Object::is_a`].
    pub fn bind(&self) -> Result<BoundKlass, Error> {
        let (vm, address) = (self.vm(), self.address());
        let check_offset = vm.memory().load(address + vm.layout().super_check_offset())?;
        Ok(BoundKlass { address, check_offset })
    }

    /// Finds the field called `name`, as [`field`](Self::field) does, and binds it. For a name that
    /// is not known at compile time, use [`Field::bind`].
    pub fn bind_field<T: FieldValue>(&self, name: &'static str) -> Result<BoundField<T>, Error> {
        self.field(name)?.ok_or(Error::NoField(name))?.bind()?.ok_or(Error::BadField(name))
    }

    /// Whether its objects are instances of `other`, by the VM's own two-level test.
    #[inline(always)]
    pub fn extends(&self, other: &BoundKlass) -> Result<bool, Error> {
        let offset = other.check_offset.into();
        if offset == self.vm().layout().secondary_super_cache() {
            return self.has_secondary_super(other.address);
        }
        Ok(self.pointer(offset)? == other.address)
    }

    /// The same test, of a klass that is not bound.
    pub fn is_subtype_of(&self, other: &Self) -> Result<bool, Error> {
        self.extends(&other.bind()?)
    }

    fn has_secondary_super(&self, other: Address) -> Result<bool, Error> {
        let (vm, layout) = (self.vm(), self.vm().layout());
        if self.address() == other {
            return Ok(true);
        }
        let Some(list) = self.pointer(layout.secondary_supers())?.non_null() else {
            return Ok(false);
        };
        for index in 0..vm.metadata_length(list)? {
            if vm.pointer_in(list + layout.klass_array_data(), index.into())? == other {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl<M: Backing> Field<'_, M> {
    /// The field as a handle for [`Object::read`], or `None` if its values are not `T`s.
    pub fn bind<T: FieldValue>(&self) -> Result<Option<BoundField<T>>, Error> {
        let (holder, basic_type) = (self.holder().bind()?, self.basic_type()?);
        let (offset, is_static) = (self.offset() as u32, self.is_static());
        let field = BoundField { holder, offset, basic_type, is_static, values: PhantomData };
        Ok(T::TYPE.is_none_or(|it| it == basic_type).then_some(field))
    }
}

impl<M: Backing> Object<'_, M> {
    /// Java's `instanceof`.
    #[inline(always)]
    pub fn is_a(&self, klass: &BoundKlass) -> Result<bool, Error> {
        self.klass().extends(klass)
    }

    /// The value of a field. An object whose class lacks the field is an error.
    #[inline(always)]
    pub fn read<T: FieldValue>(&self, field: &BoundField<T>) -> Result<T, Error> {
        if !self.is_a(&field.holder)? {
            return Err(Error::Expected(self.address(), &"of the class that has this field"));
        }
        let base = if field.is_static { self.statics_of(&field.holder)? } else { self.address() };
        Ok(T::load(self.vm(), base + field.offset(), field.basic_type)?)
    }

    #[cold]
    fn statics_of(&self, holder: &BoundKlass) -> Result<Address, Error> {
        Ok(self.vm().klass(holder.address)?.mirror()?.address())
    }
}
