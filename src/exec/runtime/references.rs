//! Telling the collector where references are.
//!
//! A record of references has a word for each run of them, with its first byte and its length.

use super::error::Error;
use super::heap::{ManagedHeap, REFERENCE_MAP};
use super::pool::{PoolWriter, halves, pair};
use crate::exec::image::{Image, address, compress, hash_of_symbol};
use crate::memory::{Address, MemoryMut};
use crate::oops::{BasicType, Klass, Mirrored, Object, Shape};

/// The compressed mirrors of the primitive types, by code. 0 for one that the image lacks.
pub type PrimitiveMirrors = [u32; BasicType::Object as usize + 1];

/// Writes a record of the compressed klasses that code can reach, each paired with the hash of its name
/// and sorted by that. Each class of instances among them gets a record of its references, which its
/// copy in `heap` then names.
pub fn map_klasses(
    pool: &mut PoolWriter<'_>,
    image: &Image<'_>,
    heap: &mut ManagedHeap<'_>,
) -> Result<u32, Error> {
    let vm = image.vm();
    let klasses = pool.counted(0, |pool| {
        vm.klasses().try_for_each(|klass| {
            let klass = klass?;
            if image.contents().objects.contains(klass.mirror()?.address()) {
                let hash = hash_of_symbol(image.bytes(), &klass.symbol()?)?;
                pool.push(pair(hash, compress(klass.address())))?;
            }
            Ok(())
        })
    })?;
    let count = pool.pool().counted(klasses).0.len();
    pool.record(klasses)[1..=count].sort_unstable();
    for index in 0..count {
        let klass = Klass::unverified(&vm, address(pool.pool().counted(klasses).0[index] as u32));
        if let Shape::Instance { .. } = klass.shape()? {
            let map = Runs::record(pool, |runs| {
                klass.supers().try_for_each(|it| {
                    it?.reference_fields(false, |offset| runs.add(Address::new(offset), 1))
                })
            })?;
            heap.store(klass.address() + REFERENCE_MAP, map)?;
        }
    }
    Ok(klasses)
}

/// Writes a record of the references in the program's objects, once their klasses are mapped. Objects
/// of the klass `string` are left out, since they never change. The same walk finds the mirrors of the
/// primitive types, to which nothing else leads.
pub fn map_objects(
    pool: &mut PoolWriter<'_>,
    image: &Image<'_>,
    heap: &ManagedHeap<'_>,
    string: u32,
) -> Result<(u32, PrimitiveMirrors), Error> {
    let mut mirrors = [0; _];
    let roots = Runs::of_objects(pool, image, |runs, object| {
        let at = object.address();
        if compress(object.klass().address()) != string {
            runs.add_object(object, heap)?;
        }
        match object.mirrored()? {
            Some(Mirrored::Klass(klass)) => {
                klass.reference_fields(true, |offset| runs.add(at + offset, 1))?
            }
            Some(Mirrored::Primitive(primitive)) => mirrors[primitive as usize] = compress(at),
            Some(Mirrored::Void) | None => {}
        }
        Ok(())
    })?;
    Ok((roots, mirrors))
}

/// Writes a record of the references that [`map_objects`] leaves out.
pub fn map_strings(
    pool: &mut PoolWriter<'_>,
    image: &Image<'_>,
    heap: &ManagedHeap<'_>,
    string: u32,
) -> Result<u32, Error> {
    Runs::of_objects(pool, image, |runs, object| {
        match compress(object.klass().address()) == string {
            true => runs.add_object(object, heap),
            false => Ok(()),
        }
    })
}

/// Joins references that lie side by side into runs.
struct Runs<'p, 'm> {
    pool: &'p mut PoolWriter<'m>,
    first: u32,
    length: u32,
}

impl Runs<'_, '_> {
    fn record<'m>(
        pool: &mut PoolWriter<'m>,
        fill: impl FnOnce(&mut Runs<'_, 'm>) -> Result<(), Error>,
    ) -> Result<u32, Error> {
        pool.counted(0, |pool| {
            let mut runs = Runs { pool, first: 0, length: 0 };
            fill(&mut runs).and_then(|()| runs.flush())
        })
    }

    /// A record of what `visit` adds for each of the program's objects.
    fn of_objects<'m>(
        pool: &mut PoolWriter<'m>,
        image: &Image<'_>,
        mut visit: impl FnMut(&mut Runs<'_, 'm>, &Object<'_, Image<'_>>) -> Result<(), Error>,
    ) -> Result<u32, Error> {
        let (vm, objects) = (image.vm(), image.contents().objects);
        Runs::record(pool, |runs| {
            let mut at = objects.start;
            while at < objects.end {
                let object = vm.object(at)?;
                let end = at + object.size()?;
                if end <= at || end > objects.end {
                    return Err(Error::Invalid(at, "objects lie back to back"));
                }
                visit(runs, &object)?;
                at = end;
            }
            Ok(())
        })
    }

    fn add(&mut self, first: Address, length: u32) -> Result<(), Error> {
        if first.get() != u64::from(self.first) + 4 * u64::from(self.length) {
            self.flush()?;
            self.first = first.get() as u32;
        }
        self.length = self.length.saturating_add(length);
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Error> {
        match core::mem::take(&mut self.length) {
            0 => Ok(()),
            length => self.pool.push(pair(self.first, length)).map(drop),
        }
    }

    /// Adds an instance's fields or an array's elements.
    fn add_object(
        &mut self,
        object: &Object<'_, Image<'_>>,
        heap: &ManagedHeap<'_>,
    ) -> Result<(), Error> {
        match object.as_array()? {
            Some(array) if array.element_type() == BasicType::Object => {
                self.add(object.address() + array.offset_of(0), array.len())
            }
            Some(_) => Ok(()),
            None => {
                let map = heap.reference_map(compress(object.klass().address()))?;
                (0..self.pool.pool().counted(map).0.len()).try_for_each(|index| {
                    let (first, length) = halves(self.pool.pool().counted(map).0[index]);
                    self.add(object.address() + first.into(), length)
                })
            }
        }
    }
}
