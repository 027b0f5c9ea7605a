//! Finding the loaded classes, array types among them, which the VM has no one list of.

use std::iter::successors;

use anyhow::Result;
use foldhash::HashSet;
use hotcore::memory::{Address, Segments, Span};
use hotcore::oops::{BasicType, Klass, Mirrored, Shape, Vm};

use crate::observer::{Observer, Task};
use crate::roots::Roots;
use crate::sweep::{Sweeper, sweep};
use crate::view::View;

/// The most that an array type may have.
const MAX_DIMENSIONS: usize = 255;

/// Each loaded class and its mirror, by the mirror's address.
pub fn loaded_classes<'a>(
    jvm: &View<'_>,
    vm: &'a Vm<'a, Segments<'a>>,
    roots: &Roots,
    observer: &dyn Observer,
) -> Result<Vec<(Address, Klass<'a, Segments<'a>>)>> {
    let listed: Result<HashSet<_>, _> = vm.klasses().map(|it| it.map(|it| it.address())).collect();
    let classes = |seeds: &mut dyn Iterator<Item = Address>| {
        let arrays = |&mirror: &Address| Some(array_klass(vm, mirror)?.mirror().ok()?.address());
        let all = seeds.flat_map(|it| successors(Some(it), arrays).take(MAX_DIMENSIONS + 1));
        let mut all: Vec<_> = all.collect();
        all.sort_unstable();
        all.dedup();
        let loaded = |at| Some((at, loaded_klass(vm, at, listed.as_ref().ok())?));
        all.into_iter().filter_map(loaded).collect::<Vec<_>>()
    };
    // The roots have the mirrors of the primitive types, and so lead to those of their arrays.
    let mirrors = vm.klasses().filter_map(|it| Some(it.ok()?.mirror().ok()?.address()));
    let found = classes(&mut mirrors.chain(roots.roots.iter().map(|it| it.object)));
    let is_primitive = |klass: Klass<'_, _>| matches!(klass.shape(), Ok(Shape::Array { element, .. }) if element != BasicType::Object);
    let primitives = found.iter().filter(|it| is_primitive(it.1)).count();
    if listed.is_ok() && primitives == BasicType::ALL.len() - 1 {
        return Ok(found);
    }
    let class_klass = vm.roots()?.class_klass;
    let (mirrors, _) = sweep(jvm, (observer, Task::Counting), || Mirrors(class_klass, Vec::new()))?;
    Ok(classes(&mut mirrors.into_iter().flatten()))
}

/// The klass of the arrays of the type that the object at `mirror` stands for, if it is a mirror.
fn array_klass<'a>(
    vm: &'a Vm<'a, Segments<'a>>,
    mirror: Address,
) -> Option<Klass<'a, Segments<'a>>> {
    vm.object(mirror).ok()?.mirrored().ok()??;
    vm.klass(vm.pointer(mirror + vm.roots().ok()?.mirror_array_klass_offset).ok()?).ok()
}

/// A dead mirror may outlast its class, and an archived one may come before it.
fn loaded_klass<'a>(
    vm: &'a Vm<'a, Segments<'a>>,
    mirror: Address,
    listed: Option<&HashSet<Address>>,
) -> Option<Klass<'a, Segments<'a>>> {
    let Mirrored::Klass(klass) = vm.object(mirror).ok()?.mirrored().ok()?? else { return None };
    let inward = successors(Some(klass), |it| it.element_klass().ok()?);
    let innermost = inward.take(MAX_DIMENSIONS + 1).last()?;
    let is_listed = matches!(innermost.shape(), Ok(Shape::Array { .. }))
        || listed.is_none_or(|it| it.contains(&innermost.address()));
    (is_listed && klass.mirror().ok()?.address() == mirror).then_some(klass)
}

/// The klass of mirrors, and those found.
struct Mirrors(Address, Vec<Address>);

impl Sweeper for Mirrors {
    type Found = Vec<Address>;

    fn take(&mut self, klass: Address, object: Span) {
        if klass == self.0 {
            self.1.push(object.start);
        }
    }

    fn finish(self) -> Vec<Address> {
        self.1
    }
}
