//! Tracing a heap, to tell live objects from dead ones where the collector has wiped its marks.

pub mod scan;

use std::collections::hash_map::{Entry, HashMap};

use hotcore::heap::{Heap, HeapError, Reach, Reached};
use hotcore::memory::{Address, Segments, Span};
use hotcore::oops::{BasicType, Error, Klass, Mirrored, Object, Shape, Vm};

use crate::source::Jvm;

/// The largest heap that is traced. Only the pages of the outcome that are written take memory.
const LARGEST: u64 = 1 << 40;

/// What can be reached in the JVM's heap, if a walk needs that and every root can be found.
pub fn trace(jvm: &Jvm<'_>) -> Option<Reached<Vec<u8>>> {
    let (vm, heap) = (jvm.vm(), jvm.attached.heap());
    let Heap::Collected(config) = heap else { return None };
    let (mut is_needed, mut bounds) = (false, None);
    let listed = config.use_shenandoah().is_ok_and(|it| it == 1).then(|| {
        heap.areas(&vm, |area| {
            is_needed |= area.needs_tracing();
            bounds.get_or_insert(area.span).end = area.span.end;
            Ok::<_, HeapError>(())
        })
    });
    let bounds = listed?.ok().and(bounds).filter(|it| is_needed && it.len() <= LARGEST)?;
    let reached = Reached::new(bounds, vec![0; Reached::bytes_needed(bounds)]);
    let mut tracer = Tracer {
        vm: &vm,
        reached,
        pending: Vec::new(),
        fields: HashMap::new(),
        unsure: Vec::new(),
    };

    let mut roots = Vec::new();
    config.for_each_handle(&vm, |object| roots.push(object)).ok()?;
    tracer.follow(roots, Reach::Surely).ok()?;
    // Had a sort of handle been missed, one of these would not be reached.
    let mut witnesses = vec![vm.klass(vm.roots().ok()?.class_klass).ok()?.mirror().ok()?.address()];
    config
        .for_each_thread(&vm, |thread| {
            witnesses.extend(thread.object().map(|it| it.address()));
            Ok(())
        })
        .ok()?;
    witnesses.iter().all(|&it| tracer.reached.of(it) == Reach::Surely).then_some(())?;

    let mut roots = std::mem::take(&mut tracer.unsure);
    scan::threads(jvm, |object| roots.extend(bounds.contains(object).then_some(object)))?;
    tracer.follow(roots, Reach::Perhaps).ok()?;
    Some(tracer.reached)
}

struct Tracer<'a> {
    vm: &'a Vm<'a, Segments<'a>>,
    reached: Reached<Vec<u8>>,
    pending: Vec<Address>,
    /// For each klass that has been met, where its objects hold references.
    fields: HashMap<Address, References>,
    /// What may be references in the frames of virtual threads.
    unsure: Vec<Address>,
}

struct References {
    /// The offsets of those in fields.
    fields: Vec<u64>,
    rest: Rest,
    /// An object's size, if all have the same.
    size: Option<u64>,
}

/// What else holds references.
enum Rest {
    Nothing,
    Elements,
    Statics,
    Frames,
}

impl Tracer<'_> {
    fn follow(&mut self, roots: Vec<Address>, reach: Reach) -> Result<(), Error> {
        self.pending = roots;
        self.pending.retain(|&at| self.reached.raise(at, reach));
        while let Some(at) = self.pending.pop() {
            let followed = self.vm.object(at).and_then(|object| self.references(object, reach));
            // A stale pointer leads to anything.
            if reach == Reach::Surely {
                followed?;
            }
        }
        Ok(())
    }

    fn references(&mut self, object: Object<'_, Segments<'_>>, reach: Reach) -> Result<(), Error> {
        let (vm, at, klass) = (self.vm, object.address(), object.klass());
        let references = match self.fields.entry(klass.address()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(References::of(&klass)?),
        };
        if reach == Reach::Surely {
            let size = references.size.map_or_else(|| object.size(), Ok)?;
            self.reached.cover(Span::sized(at, size));
        }
        let mut found = |target: Address| {
            if !target.is_null() && self.reached.raise(target, reach) {
                self.pending.push(target);
            }
        };
        match references.rest {
            Rest::Nothing => {}
            Rest::Elements => {
                let array = object.as_array()?.ok_or(Error::NotAnObject(at))?;
                let [start, end] = [0, array.len()].map(|index| at + array.offset_of(index));
                scan::span(vm, Span::new(start, end), vm.reference_size(), &mut found);
            }
            Rest::Statics => {
                if let Some(Mirrored::Klass(mirrored)) = object.mirrored()? {
                    for offset in reference_fields(&mirrored, true)? {
                        found(vm.reference(at + offset)?);
                    }
                }
            }
            Rest::Frames if reach == Reach::Surely => {
                scan::words(vm, Span::sized(at, object.size()?), |it| self.unsure.push(it));
            }
            Rest::Frames => scan::words(vm, Span::sized(at, object.size()?), &mut found),
        }
        for &offset in &references.fields {
            found(vm.reference(at + offset)?);
        }
        Ok(())
    }
}

impl References {
    fn of(klass: &Klass<'_, Segments<'_>>) -> Result<Self, Error> {
        let mut fields = Vec::new();
        for klass in klass.supers() {
            fields.extend(reference_fields(&klass?, false)?);
        }
        let is_named = |name| klass.symbol()?.is(name);
        let (rest, size) = match klass.shape()? {
            Shape::Array { element: BasicType::Object, .. } => (Rest::Elements, None),
            Shape::Array { .. } => (Rest::Nothing, None),
            _ if is_named("java/lang/Class")? => (Rest::Statics, None),
            _ if is_named("jdk/internal/vm/StackChunk")? => (Rest::Frames, None),
            Shape::Instance { size } => (Rest::Nothing, Some(size.into())),
        };
        Ok(Self { fields, rest, size })
    }
}

/// The offsets of the references that a class itself declares.
fn reference_fields(klass: &Klass<'_, Segments<'_>>, statics: bool) -> Result<Vec<u64>, Error> {
    let mut offsets = Vec::new();
    for field in klass.fields()? {
        let field = field?;
        if field.is_static() == statics && field.basic_type()? == BasicType::Object {
            offsets.push(field.offset());
        }
    }
    Ok(offsets)
}
