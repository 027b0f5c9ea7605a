//! Objects: size and instance fields.

use super::{Backing, Error, Field, Klass, Shape, Value, Vm};
use crate::memory::{Address, Memory, MemoryError};

/// An object whose header names a real klass.
pub struct Object<'v, M> {
    address: Address,
    klass: Klass<'v, M>,
}

super::handle!(Object, |object| object.address);

impl<M> PartialEq for Object<'_, M> {
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address
    }
}

impl<M> Eq for Object<'_, M> {}

impl<M: Backing> Vm<'_, M> {
    /// The object at `at`, after a check that its header leads to a klass.
    pub fn object(&self, at: Address) -> Result<Object<'_, M>, Error> {
        if at.is_null() {
            return Err(Error::NotAnObject(at));
        } else if !at.is_aligned(self.encoding().alignment) {
            return Err(MemoryError::Misaligned(at).into());
        }
        match self.klass(self.hub(at)?) {
            Ok(klass) => Ok(Object { address: at, klass }),
            Err(cut_off @ Error::Memory(MemoryError::CutOff(_))) => Err(cut_off),
            Err(_) => Err(Error::NotAnObject(at)),
        }
    }

    /// The object at `at`, or `None` for null.
    pub fn object_or_null(&self, at: Address) -> Result<Option<Object<'_, M>>, Error> {
        at.non_null().map(|at| self.object(at)).transpose()
    }
}

impl<'v, M: Backing> Object<'v, M> {
    /// Where it starts.
    #[inline(always)]
    pub const fn address(&self) -> Address {
        self.address
    }

    /// Its class.
    #[inline(always)]
    pub const fn klass(&self) -> Klass<'v, M> {
        self.klass
    }

    /// The VM that it is in.
    #[inline(always)]
    pub const fn vm(&self) -> &'v Vm<'v, M> {
        self.klass.vm()
    }

    /// Its size in bytes, with padding.
    pub fn size(&self) -> Result<u64, Error> {
        let (vm, no_object) = (self.vm(), Error::NotAnObject(self.address));
        let size = match self.klass.sizing()? {
            Sizing::Fixed(size) => return Ok(size.into()),
            Sizing::Counted { base, offset, shift } => {
                let count = vm.memory().load::<u32>(self.address + offset.into())?;
                let size = u64::from(base) + (u64::from(count) << shift);
                // A count is a Java int, and lies inside the object that it measures.
                (count.cast_signed() >= 0 && size > offset.into()).then_some(size)
            }
            Sizing::StackChunk(base) => {
                // The frames, then a bit for each place in them that could hold a reference.
                let word = vm.layout().word_size();
                u32::try_from(self.int("size")?).ok().map(|words| {
                    let frames = u64::from(words).wrapping_mul(word);
                    let bitmap = (frames / vm.reference_size().max(1)).div_ceil(64) * 8;
                    u64::from(base).wrapping_add(frames).wrapping_add(bitmap)
                })
            }
        };
        size.map(|size| vm.encoding().align(size)).ok_or(no_object)
    }

    /// The value of a field of its class. A static field is read from its holder's mirror.
    pub fn value_of(&self, field: &Field<'v, M>) -> Result<Value, Error> {
        if field.is_static() {
            return field.static_value();
        }
        Ok(self.vm().value(self.address + field.offset(), field.basic_type()?)?)
    }

    /// The value of the field called `name`. For a name that is not known at compile time, use
    /// [`Klass::field`] and [`value_of`](Self::value_of).
    pub fn get(&self, name: &'static str) -> Result<Value, Error> {
        self.value_of(&self.klass.field(name)?.ok_or(Error::NoField(name))?)
    }

    /// The value of the `int` field called `name`.
    pub fn int(&self, name: &'static str) -> Result<i32, Error> {
        let Value::Int(value) = self.get(name)? else { return Err(Error::BadField(name)) };
        Ok(value)
    }

    /// The object that the field called `name` refers to, or `None` for null.
    pub fn reference(&self, name: &'static str) -> Result<Option<Self>, Error> {
        let Value::Object(at) = self.get(name)? else { return Err(Error::BadField(name)) };
        self.vm().object_or_null(at)
    }

    /// The object that the field called `name` refers to. Null is an error.
    pub fn follow(&self, name: &'static str) -> Result<Self, Error> {
        self.reference(name)?.ok_or(Error::BadField(name))
    }
}

/// The rule for the sizes of one klass's objects.
#[derive(Clone, Copy)]
pub(crate) enum Sizing {
    Fixed(u32),
    /// `base + (count << shift)`, aligned, with a 32-bit count at `offset` in each object.
    Counted {
        base: u32,
        offset: u16,
        shift: u8,
    },
    /// A virtual thread's frames follow fields of this size.
    StackChunk(u32),
}

impl<M: Backing> Klass<'_, M> {
    #[inline(always)]
    pub(crate) fn sizing(&self) -> Result<Sizing, Error> {
        let (vm, mut room) = (self.vm(), None);
        let roots = self.roots(&mut room)?;
        let shape = self.layout_helper()?.shape(vm.layout(), vm.reference_size());
        Ok(match shape.ok_or(Error::NotAKlass(self.address()))? {
            Shape::Array { header, shift, .. } => {
                Sizing::Counted { base: header.into(), offset: vm.header_size() as u16, shift }
            }
            Shape::Instance { .. } if self.address() == roots.class_klass => {
                let shift = if vm.layout().word_size() == 4 { 2 } else { 3 };
                Sizing::Counted { base: 0, offset: roots.mirror_size_offset as u16, shift }
            }
            Shape::Instance { size } if self.is_stack_chunk()? => Sizing::StackChunk(size),
            Shape::Instance { size } => Sizing::Fixed(size),
        })
    }

    #[inline(always)]
    fn is_stack_chunk(&self) -> Result<bool, Error> {
        // The name is read only in a VM that has virtual threads.
        Ok(self.vm().layout().stack_chunk_klass_size().is_ok()
            && self.symbol()?.is("jdk/internal/vm/StackChunk")?)
    }
}
