//! Finding the field that a node names by its class and its name.

use core::cell::Cell;

use crate::exec::image::bytes::compress;
use crate::exec::image::error::{Result, VerifyError};
use crate::exec::image::file::Image;
use crate::exec::image::name::{Name, hash_of_symbol};
use crate::exec::image::program::Program;
use crate::memory::Address;
use crate::oops::{self, BasicType, Klass};

const REMEMBERED: usize = 128;
/// A class's first fields are left out of the index, since a search finds them as soon.
const SEARCHED: usize = 4;

#[derive(Clone, Copy)]
pub struct Field {
    pub offset: u16,
    pub basic_type: BasicType,
    pub is_static: bool,
}

impl Field {
    fn of(field: &oops::Field<'_, Image<'_>>) -> Result<Self> {
        let (basic_type, offset) = (field.basic_type()?, u16::try_from(field.offset()).ok());
        let size = basic_type.size().unwrap_or(field.holder().vm().reference_size());
        let offset = offset.filter(|&it| u64::from(it).is_multiple_of(size));
        let rule = "a field is aligned, and within 64 KB";
        let offset = offset.ok_or(VerifyError::Invalid(field.holder().address(), rule))?;
        Ok(Self { offset, basic_type, is_static: field.is_static() })
    }

    const fn to_bits(self) -> u32 {
        let [high, low] = self.offset.to_be_bytes();
        u32::from_be_bytes([high, low, self.basic_type as u8, self.is_static as u8])
    }

    fn from_bits(bits: u32) -> Option<Self> {
        let [high, low, code, is_static] = bits.to_be_bytes();
        let (offset, basic_type) = (u16::from_be_bytes([high, low]), BasicType::from_code(code)?);
        Some(Self { offset, basic_type, is_static: is_static != 0 })
    }
}

/// The compressed references to a field's `Class` and name. An image has one string for each text.
type Key = (u32, u32);
/// A field's klass and the hash of its name, then where its name's text is and the [`Field`].
type Entry = [u64; 2];

pub struct Fields<'p> {
    /// The fields that have been bound. A program may have any number, so one can displace another.
    remembered: [Cell<Option<(Key, Field)>>; REMEMBERED],
    /// Sorted. Any field may be missing, and is then searched for among all those of its class.
    index: &'p [Entry],
}

impl<'p> Fields<'p> {
    pub const fn new() -> Self {
        Self { remembered: [const { Cell::new(None) }; REMEMBERED], index: &[] }
    }

    /// Makes an index at the start of `memory`, and returns the rest.
    pub fn index<'m: 'p>(&mut self, image: &Image<'_>, memory: &'m mut [u64]) -> &'m mut [u64] {
        let (vm, mut count) = (image.vm(), 0);
        let klasses = vm.klasses().flatten();
        let fields = klasses.flat_map(|it| it.fields().into_iter().flatten().skip(SEARCHED));
        let entries = fields.filter_map(|field| entry_of(&field.ok()?).ok());
        for (entry, place) in entries.zip(memory.as_chunks_mut().0) {
            (*place, count) = (entry, count + 1);
        }
        let (index, rest) = memory.split_at_mut(2 * count);
        let index = index.as_chunks_mut().0;
        index.sort_unstable_by_key(|it| it[0]);
        self.index = index;
        rest
    }

    #[inline]
    pub fn find(&self, program: &Program<'_>, holder: Address, name: Address) -> Result<Field> {
        let key = (compress(holder), compress(name));
        let place = &self.remembered[(key.0.wrapping_mul(31) ^ key.1) as usize % REMEMBERED];
        match place.get() {
            Some((known, field)) if known == key => Ok(field),
            _ => self.bind(program, holder, name).inspect(|&field| place.set(Some((key, field)))),
        }
    }

    fn bind(&self, program: &Program<'_>, holder: Address, name: Address) -> Result<Field> {
        let (vm, bytes) = (program.image().vm(), program.bytes());
        let klass = program.klass_of(&vm, program.own_object(holder)?)?;
        let name = program.classes.string.text(bytes, name)?;
        if let Some(field) = self.indexed(&klass, name)? {
            return Ok(field);
        }
        let field = name.find(bytes.0, klass.fields()?, |it| it.name())?;
        Field::of(
            &field.ok_or(VerifyError::Invalid(holder, "a class has the fields that code uses"))?,
        )
    }

    fn indexed(&self, klass: &Klass<'_, Image<'_>>, name: Name<'_>) -> Result<Option<Field>> {
        let (vm, key) = (klass.vm(), key_of(klass.address(), name.hash()));
        let from_key = &self.index[self.index.partition_point(|it| it[0] < key)..];
        let candidates = from_key.iter().take_while(|it| it[0] == key).map(|it| Ok(it[1]));
        let symbol_of = |word: &u64| {
            vm.symbol(Address::new((word >> 32).wrapping_sub(vm.layout().symbol_body())))
        };
        Ok(name
            .find(vm.memory().bytes(), candidates, symbol_of)?
            .and_then(|word| Field::from_bits(word as u32)))
    }
}

const fn key_of(klass: Address, hash: u32) -> u64 {
    (compress(klass) as u64) << 32 | hash as u64
}

fn entry_of(field: &oops::Field<'_, Image<'_>>) -> Result<Entry> {
    let (holder, name) = (field.holder(), field.name()?);
    let key = key_of(holder.address(), hash_of_symbol(holder.vm().memory().bytes(), &name)?);
    Ok([key, name.body().start.get() << 32 | u64::from(Field::of(field)?.to_bits())])
}
