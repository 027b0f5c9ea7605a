//! The types that entries and native methods declare. Each value from Rust is checked against one.
//!
//! Graphs take a declared type on trust: they test no class that a descriptor has promised.

use super::error::Error;
use super::heap::ManagedHeap;
use super::pool::{Pool, PoolWriter, halves, pair};
use crate::exec::image::{Image, Method, Name, address, compress, kind_of};
use crate::frame::FrameSlotKind;
use crate::oops::Klass;

/// A parameter's or a result's type.
#[derive(Clone, Copy, Debug)]
pub struct Declared {
    pub kind: FrameSlotKind,
    /// The descriptor's first letter, or 0 for a value that only goes from Java to Rust.
    letter: u8,
    /// For a reference, the compressed klass. If the image lacks it, it is 0 and only null fits.
    klass: u32,
}

impl Declared {
    const fn unchecked(kind: FrameSlotKind) -> Self {
        Self { kind, letter: 0, klass: 0 }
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
        Ok(Self { kind, letter, klass: klass.flatten().map_or(0, |it| compress(it.address())) })
    }

    const fn to_word(self) -> u64 {
        pair(u16::from_be_bytes([self.kind as u8, self.letter]) as u32, self.klass)
    }

    fn from_word(word: u64) -> Self {
        let (high, klass) = halves(word);
        let [kind, letter] = (high as u16).to_be_bytes();
        Self { kind: kind_of(kind).unwrap_or(FrameSlotKind::Illegal), letter, klass }
    }

    /// Whether what a slot of the type's kind holds is one of the type's values.
    pub fn admits(self, slot: u64, heap: &ManagedHeap<'_>) -> Result<bool, Error> {
        let int = slot as i32;
        Ok(match (self.kind, self.letter) {
            (FrameSlotKind::Int, b'Z') => matches!(int, 0 | 1),
            (FrameSlotKind::Int, b'B') => i8::try_from(int).is_ok(),
            (FrameSlotKind::Int, b'C') => u16::try_from(int).is_ok(),
            (FrameSlotKind::Int, b'S') => i16::try_from(int).is_ok(),
            (FrameSlotKind::Object, _) => slot == 0 || heap.is_instance(slot as u32, self.klass)?,
            _ => true,
        })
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
                pool.push(declared.to_word()).map(drop)
            };
            for kind in parameters {
                push(kind, method.is_entry.then(|| descriptors.next()).flatten())?;
            }
            let returned = descriptors.last().ok_or(invalid("a descriptor has a result"))?;
            push(result, method.is_native.then_some(returned))
        })
    }

    /// `None` for the record 0.
    pub fn read(pool: Pool<'a>, record: u32) -> Option<Self> {
        let (&result, parameters) = pool.counted(record).0.split_last()?;
        Some(Self { parameters, result: Declared::from_word(result) })
    }

    pub fn parameters(&self) -> impl Iterator<Item = Declared> + use<'a> {
        self.parameters.iter().map(|&word| Declared::from_word(word))
    }
}
