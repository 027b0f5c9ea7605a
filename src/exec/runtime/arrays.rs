//! Arrays that Rust code makes, borrows and changes.

use core::fmt;
use core::ops::Range;

use super::error::Error;
use super::fields::Class;
use super::machine::Machine;
use super::value::Handle;
use crate::define::LAYOUT;
use crate::exec::image::{ARRAY_DATA, address};
use crate::memory::{Address, ByteOrder, Scalar, saturated};
use crate::oops::{BasicType, LayoutHelper, Shape};

mod sealed {
    use super::{BasicType, Scalar};

    pub trait Sealed: Copy {
        const TYPE: BasicType;
        type Bits: Scalar;

        fn to_bits(self) -> Self::Bits;
        fn from_bits(bits: Self::Bits) -> Self;
    }
}

/// An element of a primitive array: `bool`, `i8` or `u8` for `byte`, `u16` for `char`, `i16`, `i32`,
/// `i64`, `f32` or `f64`.
pub trait Element: sealed::Sealed {}

macro_rules! elements {
    ($($type:ident $basic:ident $bits:ident, $to:expr, $from:expr;)*) => {$(
        impl Element for $type {}

        impl sealed::Sealed for $type {
            const TYPE: BasicType = BasicType::$basic;
            type Bits = $bits;

            #[inline(always)]
            fn to_bits(self) -> $bits {
                $to(self)
            }

            #[inline(always)]
            fn from_bits(bits: $bits) -> Self {
                $from(bits)
            }
        }
    )*};
}

elements! {
    bool Boolean u8, u8::from, |bits| bits != 0;
    u8 Byte u8, u8::from, u8::from;
    i8 Byte u8, i8::cast_unsigned, u8::cast_signed;
    u16 Char u16, u16::from, u16::from;
    i16 Short u16, i16::cast_unsigned, u16::cast_signed;
    i32 Int u32, i32::cast_unsigned, u32::cast_signed;
    i64 Long u64, i64::cast_unsigned, u64::cast_signed;
    f32 Float u32, f32::to_bits, f32::from_bits;
    f64 Double u64, f64::to_bits, f64::from_bits;
}

/// An element in the heap, which is big-endian on every CPU.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct BigEndian<T: Element>(T::Bits);

impl<T: Element> BigEndian<T> {
    /// Its value.
    #[inline(always)]
    pub fn get(&self) -> T {
        T::from_bits(ByteOrder::Big.convert(self.0))
    }

    /// Changes it.
    #[inline(always)]
    pub fn set(&mut self, value: T) {
        self.0 = ByteOrder::Big.convert(value.to_bits());
    }
}

impl<T: Element + fmt::Debug> fmt::Debug for BigEndian<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// A slice borrows the machine, so no collection can move its array.
impl Machine<'_> {
    /// A new array of a primitive type, with these elements.
    ///
    /// ```
    /// # use hotcore::exec::{Image, Limits, Machine};
    /// # let image = Image::parse(include_bytes!("../../../examples/java/primes.img"))?;
    /// # let limits = Limits { heap_bytes: 64 << 10, ..Limits::default() };
    /// # let mut memory = vec![0; Machine::words_needed(&image, &limits)];
    /// # let mut machine = Machine::load(image, limits, &[], &mut memory)?;
    /// let packet = machine.new_array_of(b"ping")?;
    /// machine.bytes_mut(packet)?[1] = b'o';
    /// assert_eq!(machine.bytes(packet)?, b"pong");
    ///
    /// let samples = machine.new_array_of(&[1, -2, 3])?;
    /// machine.elements_mut(samples)?[0].set(100);
    /// assert_eq!(machine.elements::<i32>(samples)?.iter().map(|it| it.get()).sum::<i32>(), 101);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn new_array_of<T: Element>(&mut self, elements: &[T]) -> Result<Handle, Error> {
        let array = self.new_zeroed_array::<T>(elements.len())?;
        let places = self.elements_mut::<T>(array)?;
        places.iter_mut().zip(elements).for_each(|(place, &element)| place.set(element));
        Ok(array)
    }

    /// A new array of a primitive type, full of zeros.
    pub fn new_zeroed_array<T: Element>(&mut self, length: usize) -> Result<Handle, Error> {
        let klass = match T::TYPE {
            BasicType::Byte => self.program.classes.byte_array,
            BasicType::Int => self.program.classes.int_array,
            other => self.primitive_array_klass(other)?,
        };
        let array = self.allocate_array(klass, length as u64).map_err(|it| self.noted(it))?;
        self.handle(array)
    }

    /// A new array of the class `element`, with these objects in it.
    pub fn new_object_array(
        &mut self,
        element: Class,
        objects: &[Option<Handle>],
    ) -> Result<Handle, Error> {
        let mirror = self.vm().klass(address(self.klass_for(element)?))?.mirror()?.address();
        let array = self.allocate_array(self.array_klass_of(mirror)?, objects.len() as u64);
        let array = array.map_err(|it| self.noted(it)).and_then(|it| self.handle(it))?;
        let mut objects = objects.iter().enumerate();
        let filled = objects.try_for_each(|(at, &it)| self.set_object_element(array, at, it));
        filled.map(|()| array).inspect_err(|_| self.release(array))
    }

    /// The elements of a `byte[]`.
    #[inline]
    pub fn bytes(&self, array: Handle) -> Result<&[u8], Error> {
        let range = self.range_of(array, BasicType::Byte)?;
        self.heap.bytes().0.get(range).ok_or(Error::Corrupt)
    }

    /// The same, to change.
    #[inline]
    pub fn bytes_mut(&mut self, array: Handle) -> Result<&mut [u8], Error> {
        let range = self.range_of(array, BasicType::Byte)?;
        bytemuck::cast_slice_mut(self.heap.words).get_mut(range).ok_or(Error::Corrupt)
    }

    /// The elements of any primitive array.
    #[inline]
    pub fn elements<T: Element>(&self, array: Handle) -> Result<&[BigEndian<T>], Error> {
        let bytes = self.heap.bytes().0.get(self.range_of(array, T::TYPE)?);
        // SAFETY: a `BigEndian` is an integer, for which any bytes are valid.
        Ok(unsafe { bytes.ok_or(Error::Corrupt)?.align_to() }.1)
    }

    /// The same, to change.
    #[inline]
    pub fn elements_mut<T: Element>(
        &mut self,
        array: Handle,
    ) -> Result<&mut [BigEndian<T>], Error> {
        let range = self.range_of(array, T::TYPE)?;
        let bytes = bytemuck::cast_slice_mut::<_, u8>(self.heap.words).get_mut(range);
        // SAFETY: as in `elements`, and an integer has no padding.
        Ok(unsafe { bytes.ok_or(Error::Corrupt)?.align_to_mut() }.1)
    }

    /// The length of any array.
    pub fn array_length(&self, array: Handle) -> Result<usize, Error> {
        let (klass, length) = self.heap.header(self.handles.get(array)?).ok_or(Error::Corrupt)?;
        match self.heap.shape(klass)? {
            Shape::Array { .. } => Ok(length as usize),
            Shape::Instance { .. } => Err(Error::NotAnArray(None)),
        }
    }

    /// An element of an array of references.
    pub fn object_element(&mut self, array: Handle, index: usize) -> Result<Option<Handle>, Error> {
        let object = self.heap.load_reference(self.reference_at(array, index)?)?;
        (object != 0).then(|| self.handle(object)).transpose()
    }

    /// Sets an element of an array of references, to null or to an object of the elements' class.
    pub fn set_object_element(
        &mut self,
        array: Handle,
        index: usize,
        object: Option<Handle>,
    ) -> Result<(), Error> {
        let at = self.reference_at(array, index)?;
        let object = object.map_or(Ok(0), |it| self.handles.get(it))?;
        match self.heap.can_store(self.handles.get(array)?, object) {
            true => Ok(self.heap.store_reference(at, object)?),
            false => Err(Error::WrongElement(index)),
        }
    }

    fn reference_at(&self, array: Handle, index: usize) -> Result<Address, Error> {
        let range = self.range_of(array, BasicType::Object)?;
        match range.len() / 4 {
            length if index >= length => Err(Error::OutOfBounds { index, length }),
            _ => Ok(Address::new((range.start + 4 * index) as u64)),
        }
    }

    /// Where in the heap's bytes lie the elements of an array of this type.
    #[inline(always)]
    fn range_of(&self, array: Handle, element: BasicType) -> Result<Range<usize>, Error> {
        let array = self.handles.get(array)?;
        let (klass, length) = self.heap.header(array).ok_or(Error::Corrupt)?;
        if self.heap.layout_helper(klass) != Some(helper_of(element)) {
            return Err(Error::NotAnArray(Some(element)));
        }
        let start = address(array).get() as usize + ARRAY_DATA;
        Ok(start..start.saturating_add(saturated(u64::from(length) << shift_of(element))))
    }

    /// The compressed klass of arrays of a primitive type.
    fn primitive_array_klass(&mut self, element: BasicType) -> Result<u32, Error> {
        if self.primitive_arrays[element as usize] == 0 {
            let mut klasses = self.pool.counted(self.klasses).0.iter().map(|&it| it as u32);
            let found = klasses.find(|&it| self.heap.layout_helper(it) == Some(helper_of(element)));
            self.primitive_arrays[element as usize] = found.ok_or(Error::NoArrayClass)?;
        }
        Ok(self.primitive_arrays[element as usize])
    }
}

#[inline(always)]
fn shift_of(element: BasicType) -> u8 {
    element.size().unwrap_or(4).ilog2() as u8
}

#[inline(always)]
fn helper_of(element: BasicType) -> LayoutHelper {
    let shape = Shape::Array { header: ARRAY_DATA as u8, shift: shift_of(element), element };
    LayoutHelper::of(shape, LAYOUT)
}
