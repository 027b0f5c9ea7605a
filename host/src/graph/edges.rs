//! What an object keeps alive: its fields and elements, its class, and what the VM links to it.

use hotcore::memory::{Address, Memory};
use hotcore::oops::{Error, Klass, References, Shape, Vm};

use super::node::{Edges, Node, Strength};
use super::objects::{Objects, Slot, hidden_edges};
use crate::cached_segments::CachedSegments;
use crate::klass_table::KlassTable;
use crate::observer::Progress;
use crate::view::View;

/// Progress is told after this many objects.
const BATCH: u64 = 1 << 16;

const REFERENCE_CLASSES: [(&str, Strength); 4] = [
    ("java/lang/ref/SoftReference", Strength::Soft),
    ("java/lang/ref/FinalReference", Strength::Final),
    ("java/lang/ref/WeakReference", Strength::Weak),
    ("java/lang/ref/PhantomReference", Strength::Phantom),
];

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
