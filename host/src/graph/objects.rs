//! A heap's objects, and the edges among them that are in no field.

use hotcore::memory::Address;
use hotcore::oops::Mirrored;

use super::index::Index;
use super::node::{Node, NodeSet};
use crate::roots::{RootKind, Roots};
use crate::view::View;

pub struct Objects {
    pub index: Index,
    pub roots: Roots,
    /// Sorted by holder.
    links: Vec<(Node, Node)>,
    pub has_links: NodeSet,
    /// The classes that are roots. Their objects need no edge to them.
    pub lasting_classes: NodeSet,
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

/// The edges that are in the VM's own structures, or in a virtual thread's frames.
#[cold]
pub fn hidden_edges(
    jvm: &View<'_>,
    all: &Objects,
    from: Node,
    has_frames: bool,
) -> Vec<(Node, Slot)> {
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
