//! Finding the field that a node names by its class and its name.

use core::cell::Cell;

use crate::exec::image::bytes::compress;
use crate::exec::image::error::{Result, VerifyError};
use crate::exec::image::program::Program;
use crate::memory::Address;
use crate::oops::BasicType;

const REMEMBERED: usize = 128;

#[derive(Clone, Copy)]
pub struct Field {
    pub offset: u16,
    pub basic_type: BasicType,
    pub is_static: bool,
}

/// The compressed references to a field's `Class` and name. An image has one string for each text.
type Key = (u32, u32);

/// The fields that have been bound. A program may have any number, so a new one can displace another.
pub struct Fields([Cell<Option<(Key, Field)>>; REMEMBERED]);

impl Fields {
    pub const fn new() -> Self {
        Self([const { Cell::new(None) }; REMEMBERED])
    }

    pub fn find(&self, program: &Program<'_>, holder: Address, name: Address) -> Result<Field> {
        let key = (compress(holder), compress(name));
        let place = &self.0[(key.0.wrapping_mul(31) ^ key.1) as usize % REMEMBERED];
        match place.get() {
            Some((known, field)) if known == key => Ok(field),
            _ => bind(program, holder, name).inspect(|&field| place.set(Some((key, field)))),
        }
    }
}

fn bind(program: &Program<'_>, holder: Address, name: Address) -> Result<Field> {
    let (vm, bytes) = (program.image().vm(), program.bytes());
    let declared = program.klass_of(&vm, program.own_object(holder)?)?.fields()?;
    let field =
        program.classes.string.text(bytes, name)?.find(bytes.0, declared, |it| it.name())?;
    let field =
        field.ok_or(VerifyError::Invalid(holder, "a class has the fields that code uses"))?;
    let (basic_type, offset) = (field.basic_type()?, u16::try_from(field.offset()).ok());
    let size = basic_type.size().unwrap_or(vm.reference_size());
    let offset = offset.filter(|&it| u64::from(it).is_multiple_of(size));
    let offset =
        offset.ok_or(VerifyError::Invalid(holder, "a field is aligned, and within 64 KB"))?;
    Ok(Field { offset, basic_type, is_static: field.is_static() })
}
