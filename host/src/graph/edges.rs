//! What an object keeps alive: its fields and elements, its class, and what the VM links to it.

use hotcore::memory::{Address, Memory};
use hotcore::oops::{Error, Klass, Mirrored, References, Shape, Vm};

use super::index::Index;
use super::node::{Edges, Node, NodeSet, Strength};
use crate::cached_segments::CachedSegments;
use crate::klass_table::KlassTable;
use crate::observer::Progress;
use crate::roots::{RootKind, Roots};
use crate::view::View;

/// Progress is told after this many objects.
const BATCH: u64 = 1 << 16;

const REFERENCE_CLASSES: [(&str, Strength); 4] = [
    ("java/lang/ref/SoftReference", Strength::Soft),
    ("java/lang/ref/FinalReference", Strength::Final),
    ("java/lang/ref/WeakReference", Strength::Weak),
    ("java/lang/ref/PhantomReference", Strength::Phantom),
];

/// A heap's objects, and what holds them that is in no field.
pub struct Objects {
    pub index: Index,
    pub roots: Roots,
    /// Sorted by holder.
    links: Vec<(Node, Node)>,
    has_links: NodeSet,
    /// The classes that are roots. Their objects need no edge to them.
    lasting_classes: NodeSet,
}

impl Objects {
    pub fn new(index: Index, roots: Roots) -> Self {
        let nodes = |&(holder, held): &(Address, Address)| index.node(holder).zip(index.node(held));
        let mut links: Vec<_> = roots.links.iter().filter_map(nodes).collect();
        links.sort_unstable();
        let mut has_links = NodeSet::new(index.len());
        links.iter().for_each(|link| _ = has_links.insert(link.0));
        let mut lasting_classes = NodeSet::new(index.len());
        let classes = roots.roots.iter().filter(|it| it.kind == RootKind::Class);
        classes
            .filter_map(|it| index.node(it.object))
            .for_each(|it| _ = lasting_classes.insert(it));
        Self { index, roots, links, has_links, lasting_classes }
    }
}

/// Where an object has a reference.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Offset(u64),
    Class,
    Superclass,
    ElementClass,
    ArrayClass,
    Link,
    Frame,
}

struct KlassFacts {
    references: References,
    shape: Shape,
    mirror: Option<Node>,
    /// The offset of a `Reference`'s referent, and how firmly it holds that.
    referent: Option<(u64, Strength)>,
    is_mirror: bool,
}

/// One thread's reader of edges.
pub struct HeapEdges<'a> {
    jvm: &'a View<'a>,
    objects: &'a Objects,
    memory: CachedSegments<'a>,
    klasses: KlassTable<Option<KlassFacts>>,
    progress: Option<&'a Progress<'a>>,
    visited: u64,
    /// The objects met that cannot be read, or that have a reference to no object.
    pub damaged: Vec<Node>,
}

impl<'a> HeapEdges<'a> {
    pub fn new(jvm: &'a View<'a>, objects: &'a Objects) -> Self {
        let (memory, klasses) = (CachedSegments::new(jvm.memory), KlassTable::new());
        Self { jvm, objects, memory, klasses, progress: None, visited: 0, damaged: Vec::new() }
    }

    /// Counts each object that is visited as done, with the size of an average one.
    pub fn with_progress(self, progress: &'a Progress<'a>) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// The address of an object's klass, or null.
    pub fn klass(&self, node: Node) -> Address {
        self.jvm.attached.vm(&self.memory).hub(self.objects.index.address(node)).unwrap_or_default()
    }

    /// An object's own size, or 0 if it cannot be read.
    #[inline]
    pub fn size(&mut self, node: Node) -> u64 {
        let (vm, at) = (self.jvm.attached.vm(&self.memory), self.objects.index.address(node));
        let facts = facts(&mut self.klasses, self.jvm, self.objects, vm.hub(at));
        match facts.filter(|it| !it.is_mirror && !it.references.has_frames()).map(|it| it.shape) {
            Some(Shape::Instance { size }) => size.into(),
            Some(Shape::Array { header, shift, .. }) => {
                let length = self.memory.load::<u32>(at + vm.header_size()).unwrap_or(0);
                vm.encoding().align(u64::from(header) + (u64::from(length) << shift))
            }
            None => self.jvm.vm().object(at).and_then(|it| it.size()).unwrap_or(0),
        }
    }

    /// As [`Edges::each`], with where each reference is.
    #[inline]
    pub fn each_slot(&mut self, from: Node, mut each: impl FnMut(Node, Strength, Slot)) {
        let (jvm, objects, index) = (self.jvm, self.objects, &self.objects.index);
        let (vm, at) = (jvm.attached.vm(&self.memory), index.address(from));
        let Some(facts) = facts(&mut self.klasses, jvm, objects, vm.hub(at)) else {
            return self.damaged.push(from);
        };
        let mut dangles = false;
        let read = facts.references.for_each(&vm, at, |it| {
            let referent = facts.referent.filter(|referent| referent.0 == it.offset);
            let strength = referent.map_or(Strength::Strong, |referent| referent.1);
            match index.node(it.target) {
                Some(to) => each(to, strength, Slot::Offset(it.offset)),
                None => dangles |= strength.is_live() && !is_dormant(&jvm.vm(), it.target),
            }
        });
        if dangles || read.is_err() {
            self.damaged.push(from);
        }
        if let Some(mirror) = facts.mirror {
            each(mirror, Strength::Strong, Slot::Class);
        }
        if facts.is_mirror || facts.references.has_frames() || objects.has_links.contains(from) {
            for (to, slot) in hidden_edges(jvm, objects, from, facts.references.has_frames()) {
                each(to, Strength::Strong, slot);
            }
        }
    }
}

impl Edges for HeapEdges<'_> {
    #[inline]
    fn each(&mut self, from: Node, mut each: impl FnMut(Node, Strength)) {
        self.visited += 1;
        if let (0, Some(progress)) = (self.visited % BATCH, self.progress) {
            progress.advance(self.objects.index.bytes / self.objects.index.len() as u64 * BATCH);
        }
        self.each_slot(from, |to, strength, _| each(to, strength));
    }
}

/// Whether this is an archived object whose class is not loaded yet. The JVM counts none of those.
#[cold]
pub fn is_dormant(vm: &Vm<'_, impl Memory>, at: Address) -> bool {
    let mirror = |klass: Address| Ok(vm.pointer(klass + vm.layout().java_mirror())?);
    vm.object(at).and_then(|it| mirror(it.klass().address())).is_ok_and(Address::is_null)
}

/// The edges that are in the VM's own structures, or in a virtual thread's frames.
#[cold]
fn hidden_edges(jvm: &View<'_>, all: &Objects, from: Node, has_frames: bool) -> Vec<(Node, Slot)> {
    let (vm, at, mut found) = (jvm.vm(), all.index.address(from), Vec::new());
    let mut add = |to, slot| found.extend(all.index.node(to).map(|to| (to, slot)));
    if has_frames {
        all.roots.in_stack_chunk(jvm, at, |to| add(to, Slot::Frame));
    }
    if let Ok(Some(mirrored)) = vm.object(at).and_then(|it| it.mirrored()) {
        let arrays = vm.roots().and_then(|it| Ok(vm.pointer(at + it.mirror_array_klass_offset)?));
        let mut related = vec![(arrays.and_then(|it| vm.klass(it)).map(Some), Slot::ArrayClass)];
        if let Mirrored::Klass(klass) = mirrored {
            related.push((klass.superclass(), Slot::Superclass));
            related.push((klass.element_klass(), Slot::ElementClass));
        }
        for (klass, slot) in related {
            let mirror = klass.ok().flatten().and_then(|it| it.mirror().ok());
            mirror.inspect(|it| add(it.address(), slot));
        }
    }
    let links = all.links[all.links.partition_point(|it| it.0 < from)..].iter();
    found.extend(links.take_while(|it| it.0 == from).map(|it| (it.1, Slot::Link)));
    found
}

#[inline]
fn facts<'k>(
    known: &'k mut KlassTable<Option<KlassFacts>>,
    jvm: &View<'_>,
    objects: &Objects,
    klass: Result<Address, Error>,
) -> Option<&'k KlassFacts> {
    let klass = klass.ok()?;
    let decode = || KlassFacts::of(jvm.vm().klass(klass).ok()?, objects).ok();
    known.get(klass, decode).as_ref()
}

impl KlassFacts {
    #[cold]
    fn of(klass: Klass<'_, impl Memory>, objects: &Objects) -> Result<Self, Error> {
        let mut referent = None;
        for (name, strength) in REFERENCE_CLASSES {
            if let Some(kind) = klass.ancestor(&[name])? {
                referent = kind.field("referent")?.map(|it| (it.offset(), strength));
            }
        }
        let mirror = klass.mirror().ok().and_then(|it| objects.index.node(it.address()));
        Ok(Self {
            references: klass.references()?,
            shape: klass.shape()?,
            mirror: mirror.filter(|&it| !objects.lasting_classes.contains(it)),
            referent,
            is_mirror: klass.address() == klass.vm().roots()?.class_klass,
        })
    }
}
