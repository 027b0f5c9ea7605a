//! Instances, arrays and strings, and writing to them.

use super::error::require;
use super::{DefineError, LAYOUT, Result, SPARC_11, Space, Units};
use crate::memory::{Address, MemoryMut, Span};
use crate::oops::{BasicType, Coder, Compression, Error, KlassEncoding, Shape, Value};

const UNLOCKED: u64 = SPARC_11.constant("markOopDesc::unlocked_value") as u64;

fn narrow(compression: Compression, at: Address) -> Result<u32> {
    compression.encode(at).ok_or(DefineError::OutOfReach(at))
}

impl<M: MemoryMut> Space<M> {
    /// A new instance of `klass` with these fields set, and the others zero.
    pub fn instance(
        &mut self,
        klass: Address,
        fields: &[(&'static str, Value)],
    ) -> Result<Address> {
        let (true, Shape::Instance { size }) =
            (self.is_plain(klass)?, self.vm().klass(klass)?.shape()?)
        else {
            return Err(DefineError::Invalid("an interface, array or mirror is no plain instance"));
        };
        let object = self.allocate(klass, size.into())?;
        fields.iter().try_for_each(|&(name, value)| self.set(object, name, value))?;
        Ok(object)
    }

    /// A new array of zeros, of the array klass `klass`.
    pub fn array(&mut self, klass: Address, length: u32) -> Result<Address> {
        let Shape::Array { header, shift, .. } = self.vm().klass(klass)?.shape()? else {
            return Err(DefineError::Invalid("an array needs an array klass"));
        };
        require(length.cast_signed() >= 0, "an array has at most 2147483647 elements")?;
        let array = self.allocate(klass, u64::from(header) + (u64::from(length) << shift))?;
        self.memory.store(array + self.vm().header_size(), length)?;
        Ok(array)
    }

    /// A new `java.lang.String`: Latin-1 if it can be, as in JDK 11.
    pub fn string(&mut self, text: &str) -> Result<Address> {
        self.string_of(text.encode_utf16())
    }

    pub(super) fn string_of(&mut self, units: impl Units) -> Result<Address> {
        let (coder, size) = Coder::fitting(units.clone());
        let bytes = self.primitive_array_klass(BasicType::Byte)?;
        let value = self.array(bytes, u32::try_from(size).unwrap_or(u32::MAX))?;
        let start = value + self.array_header();
        coder.store(&mut self.memory, start, units)?;
        let (string, [value_offset, coder_offset]) =
            (self.instance(self.string_klass(), &[])?, self.string_offsets);
        self.store(string + value_offset, Value::Object(value))?;
        self.memory.store(string + coder_offset, coder as u8)?;
        Ok(string)
    }

    /// Sets a field of `object`. The value must be of the field's type.
    pub fn set(&mut self, object: Address, name: &'static str, value: Value) -> Result<()> {
        let klass = self.klass_of(object)?;
        self.set_field(klass, Some(object), name, value)
    }

    /// Sets a static field of `klass`.
    pub fn set_static(&mut self, klass: Address, name: &'static str, value: Value) -> Result<()> {
        self.set_field(klass, None, name, value)
    }

    fn set_field(
        &mut self,
        klass: Address,
        object: Option<Address>,
        name: &'static str,
        value: Value,
    ) -> Result<()> {
        let vm = self.vm();
        let field = vm.klass(klass)?.field(name)?.ok_or(Error::NoField(name))?;
        if field.basic_type()? != value.basic_type() {
            return Err(Error::BadField(name).into());
        }
        self.require_settable(klass, name)?;
        let base = match field.is_static() {
            true => field.holder().mirror()?.address(),
            false => object.ok_or(Error::NoField(name))?,
        };
        self.set_slot(base, self.slot_of(&field)?, value)
    }

    /// Sets an element of `array`. The value must be of the elements' type.
    pub fn set_element(&mut self, array: Address, index: u32, value: Value) -> Result<()> {
        let vm = self.vm();
        if let Some(element) = vm.klass(self.klass_of(array)?)?.element_klass()? {
            self.require_named(value, element.symbol()?.body())?;
        }
        self.store_element(array, index, value)
    }

    /// The same, with no check of an object's class.
    pub(super) fn store_element(&mut self, array: Address, index: u32, value: Value) -> Result<()> {
        let (at, basic_type) = self.element(array, index)?;
        require(basic_type == value.basic_type(), "the value is not of the array's type")?;
        self.store(at, value)
    }

    /// The klass of one of this space's objects. A klass pointer alone makes no header: a mirror
    /// has one among its fields.
    pub(super) fn klass_of(&self, at: Address) -> Result<Address> {
        let vm = self.vm();
        let object = vm.object(at)?;
        let below_hash = (1 << LAYOUT.mark_hash_shift()) - 1;
        let is_own = self.objects().contains(at)
            && object.size()? <= Span::new(at, self.objects().end).len()
            && self.memory.load::<u64>(at + LAYOUT.mark())? & below_hash == UNLOCKED;
        is_own.then_some(object.klass().address()).ok_or(Error::NotAnObject(at).into())
    }

    pub(super) fn element(&self, array: Address, index: u32) -> Result<(Address, BasicType)> {
        let vm = self.vm();
        let array = vm.object(array)?.as_array()?.ok_or(Error::Expected(array, &"an array"))?;
        Ok((array.address_of(index)?, array.element_type()))
    }

    /// Gives `object` an identity hash.
    pub fn set_hash(&mut self, object: Address, hash: u32) -> Result<()> {
        self.klass_of(object)?;
        let hash = u64::from(hash);
        require(hash >> LAYOUT.mark_hash_bits() == 0, "an identity hash has 31 bits")?;
        Ok(self
            .memory
            .store(object + LAYOUT.mark(), hash << LAYOUT.mark_hash_shift() | UNLOCKED)?)
    }

    /// The caller has checked that `value` belongs there.
    pub(super) fn store(&mut self, at: Address, value: Value) -> Result<()> {
        let memory = &mut self.memory;
        Ok(match (value, self.encoding.oops) {
            (Value::Boolean(it), _) => memory.store(at, u8::from(it)),
            (Value::Byte(it), _) => memory.store(at, it.cast_unsigned()),
            (Value::Char(it), _) => memory.store(at, it),
            (Value::Short(it), _) => memory.store(at, it.cast_unsigned()),
            (Value::Int(it), _) => memory.store(at, it.cast_unsigned()),
            (Value::Float(it), _) => memory.store(at, it.to_bits()),
            (Value::Long(it), _) => memory.store(at, it.cast_unsigned()),
            (Value::Double(it), _) => memory.store(at, it.to_bits()),
            (Value::Object(it), Some(oops)) => memory.store(at, narrow(oops, it)?),
            (Value::Object(it), None) => memory.store(at, it.get()),
        }?)
    }

    /// Takes a cleared object and writes its header. A failure leaves the heap walkable.
    pub(super) fn allocate(&mut self, klass: Address, bytes: u64) -> Result<Address> {
        let narrow_klass = match self.encoding.klass {
            KlassEncoding::Wide => None,
            KlassEncoding::Narrow(compression) => Some(narrow(compression, klass)?),
            KlassEncoding::Compact(_) => {
                return Err(DefineError::Invalid("hotcore's layout has no compact headers"));
            }
        };
        let object = self.objects.take(&mut self.memory, self.encoding.align(bytes))?;
        self.memory.store(object + LAYOUT.mark(), UNLOCKED)?;
        match narrow_klass {
            Some(narrow) => self.memory.store(object + LAYOUT.narrow_klass(), narrow)?,
            None => self.set_pointer(object + LAYOUT.wide_klass(), klass)?,
        }
        Ok(object)
    }
}
