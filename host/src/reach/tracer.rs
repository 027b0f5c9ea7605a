//! Following references from object to object.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use hotcore::heap::{Reach, Reached};
use hotcore::memory::{Address, Segments, Span};
use hotcore::oops::{Error, References, Shape, Vm};

use super::scan;
use crate::cached_segments::CachedSegments;

pub struct Tracer<'a> {
    vm: Vm<'a, Segments<'a>>,
    /// The same VM, for reading objects.
    cached: Vm<'a, CachedSegments<'a>>,
    klasses: HashMap<Address, KlassFacts>,
    pending: Vec<Address>,
    pub reached: Reached<Vec<u8>>,
    /// The stack chunks that are surely reached, and whose frames the caller has yet to follow.
    pub chunks: Vec<Span>,
}

struct KlassFacts {
    references: References,
    /// An object's size, if all have the same.
    size: Option<u64>,
}

impl<'a> Tracer<'a> {
    pub fn new(vm: Vm<'a, Segments<'a>>, cached: Vm<'a, CachedSegments<'a>>, heap: Span) -> Self {
        let reached = Reached::new(heap, vec![0; Reached::bytes_needed(heap)]);
        let (klasses, pending, chunks) = Default::default();
        Self { vm, cached, klasses, pending, reached, chunks }
    }

    /// Gives this `reach` to all that the `roots` lead to.
    pub fn follow(&mut self, roots: Vec<Address>, reach: Reach) -> Result<(), Error> {
        self.pending = roots;
        self.pending.retain(|&at| self.reached.raise(at, reach));
        while let Some(at) = self.pending.pop() {
            let followed = self.visit(at, reach);
            // A stale pointer leads to anything.
            if reach == Reach::Surely {
                followed?;
            }
        }
        Ok(())
    }

    fn visit(&mut self, at: Address, reach: Reach) -> Result<(), Error> {
        let Self { vm, cached, klasses, pending, reached, chunks } = self;
        if !at.is_aligned(vm.encoding().alignment) {
            return Err(Error::NotAnObject(at));
        }
        let klass = match klasses.entry(cached.hub(at)?) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(KlassFacts::of_object(vm, at)?),
        };
        let span = || {
            let size = klass.size.map_or_else(|| vm.object(at)?.size(), Ok);
            size.map(|size| Span::sized(at, size))
        };
        if reach == Reach::Surely {
            reached.cover(span()?);
        }
        match (klass.references.has_frames(), reach) {
            (false, _) => {}
            (true, Reach::Surely) => chunks.push(span()?),
            (true, _) => scan::words(vm, span()?, |word| {
                let targets = [word].into_iter().chain(vm.relocated(word));
                pending.extend(targets.filter(|&it| reached.raise(it, reach)));
            }),
        }
        reached.raise_targets(cached, &klass.references, at, reach, |it| pending.push(it))
    }
}

impl KlassFacts {
    fn of_object(vm: &Vm<'_, Segments<'_>>, at: Address) -> Result<Self, Error> {
        let klass = vm.object(at)?.klass();
        let references = klass.references()?;
        let varies = references.has_frames() || klass.address() == vm.roots()?.class_klass;
        let size = match klass.shape()? {
            Shape::Instance { size } if !varies => Some(size.into()),
            _ => None,
        };
        Ok(Self { references, size })
    }
}
