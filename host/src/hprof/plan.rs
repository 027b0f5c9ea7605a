//! How the objects of one klass are written, decoded once.

use hotcore::memory::{Address, Segments};
use hotcore::oops::{BasicType, Error, Klass, Shape};

use super::classes::java_fields;

pub struct Plan {
    /// The identifier of their class.
    pub class: Address,
    pub body: Body,
}

pub enum Body {
    /// `fields` are offsets and types, the class's own first, and take `bytes` in the file.
    Fields { fields: Vec<(u32, BasicType)>, bytes: u32, is_mirror: bool, has_frames: bool },
    /// The elements start at the offset `first`.
    Array { first: u8, element: BasicType },
}

impl Plan {
    pub fn of(klass: Klass<'_, Segments<'_>>) -> Result<Self, Error> {
        let (vm, class) = (klass.vm(), klass.mirror()?.address());
        if let Shape::Array { header, element, .. } = klass.shape()? {
            return Ok(Self { class, body: Body::Array { first: header, element } });
        }
        let mut fields = Vec::new();
        for holder in klass.supers() {
            fields
                .extend(java_fields(holder?, false)?.iter().map(|it| (it.0.offset() as u32, it.1)));
        }
        let sizes = fields.iter().map(|it| it.1.size().unwrap_or(vm.layout().word_size()));
        let bytes = sizes.sum::<u64>() as u32;
        let is_mirror = klass.address() == vm.roots()?.class_klass;
        let has_frames = klass.references()?.has_frames();
        Ok(Self { class, body: Body::Fields { fields, bytes, is_mirror, has_frames } })
    }
}
