//! The types that entries, native methods and fields declare. Each value from Rust is checked against one.
//!
//! Graphs take a declared type on trust: they test no class that a descriptor has promised.

use super::error::Error;
use super::handles::Handles;
use super::heap::ManagedHeap;
use super::pool::{Pool, PoolWriter, halves, pair};
use super::value::Value;
use crate::exec::image::{Bytes, Image, Method, Name, address, compress};
use crate::frame::FrameSlotKind;
use crate::oops::{BasicType, Field, Klass, Symbol};

/// The type of a parameter, a result or a field, in one word.
#[derive(Clone, Copy, Debug)]
pub struct Declared(u64);

impl Declared {
    /// `letter` is the descriptor's first, or 0 for a value that only goes from Java to Rust. `klass`
    /// is a reference's compressed klass. If the image lacks it, it is 0 and only null fits.
    const fn new(kind: FrameSlotKind, letter: u8, klass: u32) -> Self {
        Self(pair(klass, u16::from_be_bytes([letter, kind as u8]) as u32))
    }

    /// The primitive type, or `void`, with this letter.
    #[cfg(all(cpu = "v9", feature = "rt-base"))]
    #[inline(always)]
    pub const fn primitive(letter: u8) -> Self {
        let kind = match letter {
            b'V' => FrameSlotKind::Illegal,
            b'J' => FrameSlotKind::Long,
            b'F' => FrameSlotKind::Float,
            b'D' => FrameSlotKind::Double,
            _ => FrameSlotKind::Int,
        };
        Self::new(kind, letter, 0)
    }

    const fn unchecked(kind: FrameSlotKind) -> Self {
        Self::new(kind, 0, 0)
    }

    /// The type with this descriptor, such as `I` or `[Ljava/lang/String;`, among `klasses`.
    fn find(
        image: &Image<'_>,
        klasses: &[u64],
        (kind, descriptor): (FrameSlotKind, Name<'_>),
    ) -> Result<Self, Error> {
        let letter = descriptor.units().next().and_then(|unit| unit.try_into().ok()).unwrap_or(0);
        let inner = || Some(descriptor.split_at(descriptor.units().count() - 1)?.0.split_at(1)?.1);
        let name = match letter {
            b'L' => inner(),
            b'[' => Some(descriptor),
            _ => None,
        };
        let vm = image.vm();
        let klasses = name.map_or(klasses, |it| it.candidates(klasses));
        let klasses = klasses.iter().map(|&it| Ok(Klass::unverified(&vm, address(it as u32))));
        let klass = name.map(|it| it.find(image.bytes(), klasses, Klass::symbol)).transpose()?;
        Ok(Self::new(kind, letter, klass.flatten().map_or(0, |it| compress(it.address()))))
    }

    /// The type of a field.
    pub fn of_field(
        image: &Image<'_>,
        klasses: &[u64],
        field: &Field<'_, Image<'_>>,
    ) -> Result<Self, Error> {
        let (vm, basic_type) = (image.vm(), field.basic_type()?);
        let text = |symbol: Symbol<'_, _>| {
            Bytes(image.bytes()).slice(symbol.body().start, symbol.body().len())
        };
        let name = match text(field.signature()?)? {
            [b'L', name @ .., b';'] => name,
            array_or_primitive => array_or_primitive,
        };
        let is_named = |&klass: &u32| {
            Klass::unverified(&vm, address(klass)).symbol().is_ok_and(|it| text(it) == Ok(name))
        };
        let kind = match basic_type {
            BasicType::Object => FrameSlotKind::Object,
            BasicType::Long => FrameSlotKind::Long,
            BasicType::Float => FrameSlotKind::Float,
            BasicType::Double => FrameSlotKind::Double,
            _ => FrameSlotKind::Int,
        };
        let klass = klasses.iter().map(|&it| it as u32).find(is_named).unwrap_or(0);
        Ok(Self::new(kind, basic_type.descriptor(), klass))
    }

    #[inline(always)]
    pub const fn kind(self) -> FrameSlotKind {
        const OBJECT: u8 = FrameSlotKind::Object as u8;
        const LONG: u8 = FrameSlotKind::Long as u8;
        const INT: u8 = FrameSlotKind::Int as u8;
        const DOUBLE: u8 = FrameSlotKind::Double as u8;
        const FLOAT: u8 = FrameSlotKind::Float as u8;
        // Unlike a table, this folds into the caller's own `match`.
        match self.0 as u8 {
            OBJECT => FrameSlotKind::Object,
            LONG => FrameSlotKind::Long,
            INT => FrameSlotKind::Int,
            DOUBLE => FrameSlotKind::Double,
            FLOAT => FrameSlotKind::Float,
            _ => FrameSlotKind::Illegal,
        }
    }

    /// The first letter of its descriptor, or 0.
    #[inline(always)]
    pub const fn letter(self) -> u8 {
        (self.0 >> 8) as u8
    }

    /// Whether a value is of the type's kind.
    #[inline(always)]
    pub const fn is_kind_of(self, value: Value) -> bool {
        value.kind() as u8 == self.0 as u8
    }

    /// Whether a value of the type's kind is one of the type's values.
    #[inline(always)]
    pub fn admits(
        self,
        value: Value,
        handles: &Handles<'_>,
        heap: &ManagedHeap<'_>,
    ) -> Result<bool, Error> {
        Ok(match value {
            Value::Object(Some(handle)) => {
                let (object, klass) = (handles.get(handle)?, halves(self.0).0);
                heap.header(object).is_some_and(|it| it.0 == klass && klass != 0)
                    || heap.is_instance(object, klass)?
            }
            _ => self.is_in_range(value),
        })
    }

    /// The same for a primitive.
    #[inline(always)]
    pub fn is_in_range(self, value: Value) -> bool {
        let Value::Int(int) = value else { return true };
        match self.letter() {
            b'I' => true,
            b'Z' => matches!(int, 0 | 1),
            b'B' => i8::try_from(int).is_ok(),
            b'C' => u16::try_from(int).is_ok(),
            b'S' => i16::try_from(int).is_ok(),
            _ => true,
        }
    }
}

/// The types of a method that Rust calls, or that calls Rust.
#[derive(Clone, Copy, Debug)]
pub struct Types<'a> {
    parameters: &'a [u64],
    pub result: Declared,
}

impl<'a> Types<'a> {
    /// Writes the record of an entry or a native method. `klasses` is the record of the klasses that
    /// code can reach.
    pub fn write(
        pool: &mut PoolWriter<'_>,
        image: &Image<'_>,
        klasses: u32,
        method: &Method<'_>,
    ) -> Result<u32, Error> {
        let (parameters, result) = (method.signature.parameters(), method.signature.result());
        let invalid = |rule| Error::Invalid(method.address, rule);
        if method.is_entry && method.types().count() != parameters.len() + 1 {
            return Err(invalid("a descriptor has each parameter"));
        }
        let mut descriptors = method.types();
        pool.counted(0, |pool| {
            let mut push = |kind, descriptor: Option<_>| {
                let find = |it| Declared::find(image, pool.pool().counted(klasses).0, (kind, it));
                let declared = descriptor.map_or(Ok(Declared::unchecked(kind)), find)?;
                pool.push(declared.0).map(drop)
            };
            for kind in parameters {
                push(kind, method.is_entry.then(|| descriptors.next()).flatten())?;
            }
            let returned = descriptors.last().ok_or(invalid("a descriptor has a result"))?;
            push(result, method.is_native.then_some(returned))
        })
    }

    /// `None` for the record 0.
    #[inline(always)]
    pub fn read(pool: Pool<'a>, record: u32) -> Option<Self> {
        let (&result, parameters) = pool.counted(record).0.split_last()?;
        Some(Self { parameters, result: Declared(result) })
    }

    #[inline(always)]
    pub fn parameter(&self, index: usize) -> Option<Declared> {
        self.parameters.get(index).map(|&word| Declared(word))
    }

    pub const fn parameter_count(&self) -> usize {
        self.parameters.len()
    }

    #[inline(always)]
    pub fn parameters(&self) -> impl Iterator<Item = Declared> + use<'a> {
        self.parameters.iter().map(|&word| Declared(word))
    }
}
