//! The runtime's tables of a program. Loading writes them, or for an embedded program its build does.

use super::bindings::bind;
use super::dispatch::Selectors;
use super::error::Error;
use super::heap::ManagedHeap;
use super::machine::Native;
use super::pool::{Pool, PoolWriter};
use super::references::{PrimitiveMirrors, map_klasses, map_objects, map_strings};
use crate::exec::image::{Exception, Program, compress, numbers};

/// Where the tables are in their pool, and the objects that the runtime must know.
#[derive(Clone, Copy, Debug)]
pub struct Tables {
    /// The record of the compressed klasses that code can reach.
    pub klasses: u32,
    /// The record of the references in the image's objects, but for those in strings.
    pub image_roots: u32,
    /// The record of those in strings, which only compiled code needs.
    pub strings: u32,
    pub selectors: u32,
    pub bindings: u32,
    pub primitive_mirrors: PrimitiveMirrors,
    pub prototypes: [u32; Exception::ALL.len()],
}

numbers!(Tables {
    klasses: u32,
    image_roots: u32,
    strings: u32,
    selectors: u32,
    bindings: u32,
    primitive_mirrors: PrimitiveMirrors,
    prototypes: [u32; Exception::ALL.len()],
});

impl Tables {
    /// Writes the tables, and gives each klass in `heap` its map of references.
    pub fn write(
        pool: &mut PoolWriter<'_>,
        program: &Program<'_>,
        heap: &mut ManagedHeap<'_>,
        natives: &[Native],
        is_compiled: bool,
    ) -> Result<Self, Error> {
        let (image, string) = (program.image(), program.classes.string.klass);
        let klasses = map_klasses(pool, image, heap)?;
        let (image_roots, primitive_mirrors) = map_objects(pool, image, heap, string)?;
        let has_strings = is_compiled || heap.cells.are_addresses();
        let strings = if has_strings { map_strings(pool, image, heap, string)? } else { 0 };
        let selectors = Selectors::write(pool, program, is_compiled)?;
        let bindings = bind(pool, program, klasses, natives)?;
        let mut prototypes = [0; _];
        for exception in Exception::ALL {
            prototypes[exception as usize] = compress(program.prototype(exception)?);
        }
        Ok(Self {
            klasses,
            image_roots,
            strings,
            selectors,
            bindings,
            primitive_mirrors,
            prototypes,
        })
    }

    /// Recodes the references in the heap's copy of the image.
    pub fn relocate(&self, pool: Pool<'_>, heap: &mut ManagedHeap<'_>) -> Result<(), Error> {
        let records = [self.image_roots, self.strings];
        records.into_iter().try_for_each(|record| heap.relocate(0, pool.counted(record).0))
    }
}
