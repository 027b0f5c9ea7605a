//! Dropping the klasses of nodes and descriptions, which lie after the program's own.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use hotcore::config::tables::SPARC_11;
use hotcore::define::LAYOUT;
use hotcore::exec::Image;
use hotcore::memory::{Address, Buffer, Memory, MemoryMut};
use hotcore::oops::Shape;

const SUBKLASS: u64 = SPARC_11.offset("Klass::_subklass");
const NEXT_SIBLING: u64 = SPARC_11.offset("Klass::_next_sibling");
const ARRAY_KLASSES: u64 = SPARC_11.offset("InstanceKlass::_array_klasses");
const HIGHER_DIMENSION: u64 = SPARC_11.offset("ArrayKlass::_higher_dimension");

/// Clears them in `memory`, a copy of the image, and every link to them. Returns where the rest end.
pub fn drop_those_of_descriptions(image: &Image<'_>, memory: &mut [u8]) -> Result<Address> {
    let (vm, contents) = (image.vm(), image.contents());
    let (mut kept, mut end) = (BTreeMap::new(), contents.objects.start);
    for klass in vm.klasses() {
        let klass = klass?;
        if contents.objects.contains(klass.mirror()?.address()) {
            kept.insert(klass.address(), klass);
        } else {
            // A klass's name comes just before it.
            let name = klass.symbol()?.body().start.get() - LAYOUT.symbol_body();
            end = end.min(Address::new(name));
        }
    }
    ensure!(kept.keys().all(|&it| it < end), "the program's klasses are not the image's first");
    memory[end.get() as usize..contents.objects.start.get() as usize].fill(0);

    let mut memory = Buffer::new(Address::NULL, Image::BYTE_ORDER, memory);
    let pointer = |at| image.load(at).map(Address::new);
    let mut array_links = BTreeSet::new();
    for (&at, klass) in &kept {
        for link in [at + SUBKLASS, at + NEXT_SIBLING] {
            let mut next = pointer(link)?;
            while next >= end {
                next = pointer(next + NEXT_SIBLING)?;
            }
            memory.store(link, next.get())?;
        }
        let is_array = matches!(klass.shape()?, Shape::Array { .. });
        array_links.insert(at + if is_array { HIGHER_DIMENSION } else { ARRAY_KLASSES });
        array_links.insert(klass.mirror()?.address() + contents.roots.mirror_array_klass_offset);
    }
    for link in array_links {
        if pointer(link)? >= end {
            memory.store(link, 0u64)?;
        }
    }
    Ok(end)
}
