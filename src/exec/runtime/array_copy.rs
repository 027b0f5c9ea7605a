//! `System.arraycopy`, with the JVM's checks and messages.

use core::fmt;

use super::error::Error;
use super::heap::ManagedHeap;
use super::machine::Machine;
use crate::define::LAYOUT;
use crate::exec::image::{ARRAY_DATA, Exception, address};
use crate::memory::Address;
use crate::oops::{BasicType, Shape};

/// The source or the destination of a copy.
#[derive(Clone, Copy)]
struct Side {
    role: &'static str,
    array: u32,
    klass: u32,
    element: BasicType,
    length: u32,
    start: i32,
}

impl Side {
    /// `None` if the object is no array.
    #[inline]
    fn of(
        heap: &ManagedHeap<'_>,
        role: &'static str,
        (array, start): (u32, i32),
    ) -> Result<Option<Self>, Error> {
        let (klass, length) = heap.header(array).ok_or(Error::Corrupt)?;
        Ok(match heap.shape(klass)? {
            Shape::Array { element, .. } => {
                Some(Self { role, array, klass, element, length, start })
            }
            Shape::Instance { .. } => None,
        })
    }

    /// The index after the last of `count` elements, if neither number is negative.
    const fn end(&self, count: i32) -> u32 {
        self.start.cast_unsigned().wrapping_add(count.cast_unsigned())
    }

    fn first(&self, size: u64) -> Address {
        address(self.array) + ARRAY_DATA as u64 + size * self.start as u64
    }

    const fn type_name(&self) -> &'static str {
        match self.element {
            BasicType::Object => "object array",
            primitive => primitive.name(),
        }
    }
}

impl Machine<'_> {
    /// Copies `count` elements. Each side is an object and the index at which to start.
    #[inline]
    pub(super) fn copy_array(
        &mut self,
        source: (u32, i32),
        target: (u32, i32),
        count: i32,
    ) -> Result<(), Error> {
        // Nearly every copy lies within two arrays of one class.
        if let Some((klass, source_length)) = self.heap.header(source.0)
            && let Some((target_klass, target_length)) = self.heap.header(target.0)
            && klass == target_klass
            && let Some(helper) = self.heap.layout_helper(klass).filter(|it| it.is_array())
            && (source.1 | target.1 | count) >= 0
            && source.1.cast_unsigned() + count.cast_unsigned() <= source_length
            && target.1.cast_unsigned() + count.cast_unsigned() <= target_length
        {
            let bytes = |elements: i32| (elements as u64) << (helper.element_shift(LAYOUT) & 3);
            let first = |(array, start)| address(array) + ARRAY_DATA as u64 + bytes(start);
            return self.heap.copy(first(source), first(target), bytes(count));
        }
        self.copy_any(source, target, count)
    }

    #[inline(never)]
    fn copy_any(
        &mut self,
        source: (u32, i32),
        target: (u32, i32),
        count: i32,
    ) -> Result<(), Error> {
        let side = |machine: &mut Self, role, side: (u32, i32)| {
            Side::of(&machine.heap, role, side)?.ok_or_else(|| machine.no_array(role, side.0))
        };
        let (source, target) = (side(self, "source", source)?, side(self, "destination", target)?);
        if source.element != target.element {
            return Err(self.type_mismatch(&source.type_name(), &target.type_name()));
        }
        if (source.start | target.start | count) < 0
            || source.end(count) > source.length
            || target.end(count) > target.length
        {
            return Err(self.out_of_bounds([source, target], count));
        }
        let size = source.element.size().unwrap_or(4);
        let (from, to) = (source.first(size), target.first(size));
        if self.heap.is_subtype(source.klass, target.klass) {
            return self.heap.copy(from, to, size * count as u64);
        }
        // Arrays of different classes cannot overlap. What comes before a misfit is copied.
        for offset in (0..count as u64).map(|index| 4 * index) {
            let value = self.heap.load_reference(from + offset)?;
            if !self.heap.can_store(target.array, value) {
                return Err(self.misfit(source.klass, target.klass)?);
            }
            self.heap.store_reference(to + offset, value)?;
        }
        Ok(())
    }

    fn refuse_copy(&mut self, exception: Exception, reason: fmt::Arguments<'_>) -> Error {
        self.throw(exception, Some(format_args!("arraycopy: {reason}")))
    }

    #[cold]
    fn no_array(&mut self, role: &str, object: u32) -> Error {
        let image = *self.image();
        let mut throw = || {
            let vm = image.vm();
            let name = vm.klass(address(self.heap.klass_of(object)?))?.name()?;
            let reason = format_args!("{role} type {name} is not an array");
            Ok(self.refuse_copy(Exception::ArrayStore, reason))
        };
        throw().unwrap_or_else(|error| error)
    }

    #[cold]
    fn type_mismatch(&mut self, from: &dyn fmt::Display, to: &dyn fmt::Display) -> Error {
        let reason = format_args!("type mismatch: can not copy {from}[] into {to}[]");
        self.refuse_copy(Exception::ArrayStore, reason)
    }

    #[cold]
    fn out_of_bounds(&mut self, sides: [Side; 2], count: i32) -> Error {
        let (side, which, index) = match sides.iter().find(|side| side.start < 0) {
            Some(side) => (side, "", i64::from(side.start)),
            None if count < 0 => {
                let reason = format_args!("length {count} is negative");
                return self.refuse_copy(Exception::IndexOutOfBounds, reason);
            }
            None => {
                let side = &sides[usize::from(sides[0].end(count) <= sides[0].length)];
                (side, "last ", side.end(count).into())
            }
        };
        let (role, name, length) = (side.role, side.type_name(), side.length);
        let reason = format_args!("{which}{role} index {index} out of bounds for {name}[{length}]");
        self.refuse_copy(Exception::IndexOutOfBounds, reason)
    }

    /// The exception for an element that an array of the klass `target` cannot hold.
    #[cold]
    fn misfit(&mut self, source: u32, target: u32) -> Result<Error, Error> {
        let image = *self.image();
        let vm = image.vm();
        let element = |klass| vm.klass(address(klass))?.element_klass()?.ok_or(Error::Corrupt);
        let (source, target) = (element(source)?, element(target)?);
        let (from, to) = (source.name()?, target.name()?);
        if !target.is_subtype_of(&source)? {
            return Ok(self.type_mismatch(&from, &to));
        }
        let reason = format_args!(
            "element type mismatch: can not cast one of the elements of {from}[] to the type of \
             the destination array, {to}"
        );
        Ok(self.refuse_copy(Exception::ArrayStore, reason))
    }
}
