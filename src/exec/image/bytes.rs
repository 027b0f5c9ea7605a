//! Objects in a run of bytes that starts at address 0, as an image and a machine's heap both do.

use crate::define::LAYOUT;
use crate::memory::{Address, ByteOrder, Memory, MemoryError, Scalar, Span};
use crate::oops::{BasicType, Error, LayoutHelper, Shape};

/// The offset of an object's compressed klass.
pub const KLASS: usize = LAYOUT.narrow_klass() as usize;
/// The offset of an array's length.
pub const ARRAY_LENGTH: usize = KLASS + 4;
/// The offset of an array's first element.
pub const ARRAY_DATA: usize = ARRAY_LENGTH + 4;
/// An offset in a klass.
pub const LAYOUT_HELPER: usize = LAYOUT.layout_helper() as usize;

/// The address of a compressed reference or klass.
pub const fn address(compressed: u32) -> Address {
    Address::new(compressed as u64 * 8)
}

/// The compressed form of an address in the image or the heap.
pub const fn compress(address: Address) -> u32 {
    (address.get() / 8) as u32
}

/// Big-endian memory whose addresses are offsets.
#[derive(Clone, Copy)]
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    #[inline]
    pub fn slice(self, start: Address, length: u64) -> Result<&'a [u8], MemoryError> {
        let find = || self.0.get(start.get().try_into().ok()?..)?.get(..length.try_into().ok()?);
        find().ok_or(MemoryError::Unmapped(start))
    }

    /// As [`Memory::window`].
    pub fn words(self, span: Span) -> &'a [u32] {
        let rest = usize::try_from(span.start.get()).ok().and_then(|start| self.0.get(start..));
        crate::memory::leading_words(rest.unwrap_or_default(), span.len())
    }

    #[inline]
    pub fn reference(self, at: Address) -> Result<Address, MemoryError> {
        self.load(at).map(address)
    }

    /// The compressed klass in an object's header.
    #[inline]
    pub fn klass(self, object: Address) -> Result<u32, Error> {
        let object = object.non_null().ok_or(Error::NotAnObject(object))?;
        Ok(self.load(object + KLASS as u64)?)
    }

    /// The elements of an array of `element`s, which are each `N` bytes.
    pub fn elements<const N: usize>(
        self,
        array: Address,
        element: BasicType,
    ) -> Result<&'a [[u8; N]], Error> {
        let shape = Shape::Array { header: ARRAY_DATA as u8, shift: N.ilog2() as u8, element };
        let helper = self.load(address(self.klass(array)?) + LAYOUT_HELPER as u64)?;
        if LayoutHelper(helper) != LayoutHelper::of(shape, LAYOUT) {
            return Err(Error::Expected(array, &"an array of the right type"));
        }
        let length = u64::from(self.load::<u32>(array + ARRAY_LENGTH as u64)?);
        Ok(self.slice(array + ARRAY_DATA as u64, length * N as u64)?.as_chunks().0)
    }

    /// The elements of the `byte[]` that the field at `at` refers to.
    pub fn bytes_in(self, at: Address) -> Result<&'a [u8], Error> {
        Ok(self.elements::<1>(self.reference(at)?, BasicType::Byte)?.as_flattened())
    }

    /// The elements of the array of references that the field at `at` refers to.
    pub fn list_in(self, at: Address) -> Result<List<'a>, Error> {
        self.elements(self.reference(at)?, BasicType::Object).map(List)
    }
}

impl Memory for Bytes<'_> {
    type Window<'a>
        = &'a [u32]
    where
        Self: 'a;

    fn byte_order(&self) -> ByteOrder {
        ByteOrder::Big
    }

    #[inline(always)]
    fn load<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        if !at.is_aligned(T::SIZE) {
            return Err(MemoryError::Misaligned(at));
        }
        let find = || {
            let start = usize::try_from(at.get()).ok()?;
            read(self.0.get(start..start.checked_add(T::SIZE as usize)?)?)
        };
        find().ok_or(MemoryError::Unmapped(at))
    }

    fn window(&self, span: Span) -> &[u32] {
        self.words(span)
    }
}

/// The big-endian number at the start of `bytes`.
#[inline(always)]
pub fn read<T: Scalar>(bytes: &[u8]) -> Option<T> {
    let number = bytes.get(..T::SIZE as usize)?.as_ptr().cast::<T>();
    // SPARC takes ten instructions for an `int` that is not known to be aligned.
    let is_sparc = cfg!(any(target_arch = "sparc", target_arch = "sparc64"));
    let stored = match is_sparc && number.is_aligned() {
        // SAFETY: it is aligned and in the slice, and any bytes are a `T`. The read is volatile only
        // so that the compiler does not merge the two arms.
        true => unsafe { number.read_volatile() },
        false => T::read(bytes)?,
    };
    Some(ByteOrder::Big.convert(stored))
}

/// The elements of an array of references.
#[derive(Clone, Copy, Debug, Default)]
pub struct List<'a>(&'a [[u8; 4]]);

impl<'a> List<'a> {
    pub const fn len(self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<Address> {
        read(self.0.get(index)?).map(address)
    }

    /// Its first `count` elements, if it has so many.
    pub fn first(self, count: usize) -> Option<Self> {
        self.0.get(..count).map(Self)
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = Address> + Clone + use<'a> {
        self.0.iter().map(|&bytes| address(u32::from_be_bytes(bytes)))
    }
}
