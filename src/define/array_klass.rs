//! Array klasses, each made once when it is first needed.

use super::error::require;
use super::klass::Outline;
use super::{LAYOUT, Result, SPARC_11, Space, WORD};
use crate::memory::{Address, MemoryMut};
use crate::oops::{BasicType, Shape};

const ARRAY_KLASSES: u64 = SPARC_11.offset("InstanceKlass::_array_klasses");
const HIGHER_DIMENSION: u64 = SPARC_11.offset("ArrayKlass::_higher_dimension");
const DIMENSION: u64 = SPARC_11.offset("ArrayKlass::_dimension");
const OBJECT_KLASS_SIZE: u64 = SPARC_11.size("ObjArrayKlass");
const PRIMITIVE_KLASS_SIZE: u64 = SPARC_11.size("TypeArrayKlass");

impl<M: MemoryMut> Space<M> {
    /// The klass of arrays of a primitive type.
    pub fn primitive_array_klass(&mut self, element: BasicType) -> Result<Address> {
        require(element != BasicType::Object, "a reference is no primitive")?;
        let index = element as usize - BasicType::Boolean as usize;
        if self.primitive_arrays[index].is_null() {
            let name = self.symbol_of([b'[', element.descriptor()].into_iter().map(u16::from))?;
            let klass = self.begin_array_klass(name, element, self.object_klass(), false, 1)?;
            self.primitive_arrays[index] = self.finish_klass(klass, self.mirror_header()?)?;
        }
        Ok(self.primitive_arrays[index])
    }

    /// The klass of arrays whose elements have the klass `element`.
    pub fn array_klass(&mut self, element: Address) -> Result<Address> {
        let (link, dimension) = match self.vm().klass(element)?.shape()? {
            Shape::Instance { .. } => (element + ARRAY_KLASSES, 1),
            Shape::Array { .. } => {
                (element + HIGHER_DIMENSION, self.memory.load::<u32>(element + DIMENSION)? + 1)
            }
        };
        if let Some(known) = self.pointer(link)?.non_null() {
            return Ok(known);
        }
        require(dimension <= 255, "an array has at most 255 dimensions")?;
        // Arrays are covariant: the array of each of the element's supertypes comes first.
        let superclass = match self.pointer(element + LAYOUT.klass_super())?.non_null() {
            Some(parent) => self.array_klass(parent)?,
            None => self.object_klass(),
        };
        let secondaries = 0..self.secondary_count(element)?;
        for index in secondaries.clone() {
            self.array_klass(self.secondary(element, index)?)?;
        }
        let (name, is_secondary) =
            (self.array_name(element, dimension)?, self.is_secondary(element)?);
        let klass =
            self.begin_array_klass(name, BasicType::Object, superclass, is_secondary, dimension)?;
        for index in secondaries {
            let parent = self.array_klass(self.secondary(element, index)?)?;
            self.inherit(klass, parent)?;
        }
        self.set_pointer(klass + LAYOUT.element_klass(), element)?;
        self.finish_klass(klass, self.mirror_header()?)?;
        self.set_pointer(link, klass)?;
        let offset = self.vm().roots()?.mirror_array_klass_offset;
        self.set_pointer(self.mirror(element)? + offset, klass)?;
        Ok(klass)
    }

    /// Where the elements of every array start.
    pub(super) fn array_header(&self) -> u64 {
        (self.vm().header_size() + 4).next_multiple_of(WORD)
    }

    fn begin_array_klass(
        &mut self,
        name: Address,
        element: BasicType,
        superclass: Address,
        is_secondary: bool,
        dimension: u32,
    ) -> Result<Address> {
        let (bytes, size) = match element.size() {
            Some(size) => (PRIMITIVE_KLASS_SIZE, size),
            None => (OBJECT_KLASS_SIZE, self.vm().reference_size()),
        };
        let (header, shift) = (self.array_header() as u8, size.ilog2() as u8);
        let shape = Shape::Array { header, shift, element };
        let klass = self.begin_klass(Outline { bytes, name, shape, superclass, is_secondary })?;
        let [_, serializable, _, cloneable, ..] = self.built_in;
        self.inherit(klass, cloneable)?;
        self.inherit(klass, serializable)?;
        self.memory.store(klass + DIMENSION, dimension)?;
        Ok(klass)
    }

    fn array_name(&mut self, element: Address, dimension: u32) -> Result<Address> {
        let (before, after): (&[u8], &[u8]) =
            if dimension == 1 { (b"[L", b";") } else { (b"[", b"") };
        let inner = self.vm().klass(element)?.symbol()?.body();
        let name = self.blank_symbol((before.len() + after.len()) as u64 + inner.len())?;
        let body = name + LAYOUT.symbol_body();
        let middle = body + before.len() as u64;
        for index in 0..inner.len() {
            self.memory.store(middle + index, self.memory.load::<u8>(inner.start + index)?)?;
        }
        for (start, bytes) in [(body, before), (middle + inner.len(), after)] {
            bytes
                .iter()
                .zip(0..)
                .try_for_each(|(&byte, at)| self.memory.store(start + at, byte))?;
        }
        Ok(name)
    }
}
