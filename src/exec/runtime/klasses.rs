//! What every firmware needs to know of a klass, read straight from the heap.
//!
//! The decoder would give the same, but it is ready for any JVM's klasses, and so is several times
//! the size.

use core::fmt;

use super::error::Error;
use super::heap::ManagedHeap;
use super::machine::Machine;
use crate::exec::image::{address, compress};
use crate::memory::{Address, Memory};
use crate::oops::{Klass, Shape, write_escaped};

/// Displays a klass's name as `Class.getName` gives it.
pub struct ClassName<'h>(&'h ManagedHeap<'h>, u32);

impl fmt::Display for ClassName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let vm = self.0.vm();
        let name = Klass::unverified(&vm, address(self.1)).symbol().and_then(|it| it.text());
        let dotted = |unit| if unit == u16::from(b'/') { b'.'.into() } else { unit };
        write_escaped(f, name.map_err(|_| fmt::Error)?.units().map(dotted))
    }
}

impl Machine<'_> {
    /// The name of an object's class.
    pub(super) fn class_name_of(&self, object: u32) -> Result<ClassName<'_>, Error> {
        Ok(ClassName(&self.heap, self.heap.klass_of(object)?))
    }

    /// The name of the class that a `Class` mirrors.
    pub(super) fn mirrored_name(&self, mirror: u32) -> Result<ClassName<'_>, Error> {
        Ok(ClassName(&self.heap, self.mirrored(mirror)?.ok_or(Error::Corrupt)?))
    }

    /// The compressed klass that a `Class` mirrors, unless it is a primitive type.
    pub(super) fn mirrored(&self, mirror: u32) -> Result<Option<u32>, Error> {
        let at = address(mirror) + self.image().contents().roots.mirror_klass_offset;
        Ok(Address::new(self.heap.load(at)?).non_null().map(compress))
    }

    /// The size of an instance of a klass.
    pub(super) fn instance_size(&self, klass: u32) -> Result<u64, Error> {
        match self.heap.shape(klass)? {
            Shape::Instance { size } => Ok(size.into()),
            Shape::Array { .. } => Err(Error::Corrupt),
        }
    }
}
