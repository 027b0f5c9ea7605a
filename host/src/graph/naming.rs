//! Putting names to the nodes, edges and roots of a chain.

use hotcore::memory::{Address, Segments};
use hotcore::oops::{Error, Klass, Mirrored, Object, Shape};

use super::chain::{Chain, Named, Origin, Step, Via};
use super::edges::HeapEdges;
use super::folding;
use super::node::{Node, Strength};
use super::objects::Slot;
use super::traced::Graph;
use crate::roots::RootKind;
use crate::view::View;

pub struct Namer<'a> {
    jvm: &'a View<'a>,
    graph: &'a Graph,
    pub edges: HeapEdges<'a>,
}

impl<'a> Namer<'a> {
    pub fn new(jvm: &'a View<'a>, graph: &'a Graph) -> Self {
        Self { jvm, graph, edges: HeapEdges::new(jvm, &graph.objects) }
    }

    pub fn named(&self, node: Node) -> Named {
        let (vm, address) = (self.jvm.vm(), self.graph.objects.index.address(node));
        let mirrored = match vm.object(address).and_then(|it| it.mirrored()) {
            Ok(Some(Mirrored::Klass(klass))) => Some(self.class_name(klass.address())),
            Ok(Some(Mirrored::Primitive(primitive))) => Some(primitive.name().into()),
            _ => None,
        };
        Named { address, class: self.class_name(self.edges.klass(node)), mirrored }
    }

    /// The chain that the search from the roots took to a reached node.
    pub fn shortest_chain(&mut self, node: Node) -> Chain {
        let nodes = self.graph.forest.chain_to(node);
        self.chain(self.graph.roots_of(nodes[0]).next().unwrap_or(RootKind::Vm), &nodes)
    }

    pub fn chain(&mut self, root: RootKind, nodes: &[Node]) -> Chain {
        let shown = folding::shown(nodes.len(), |index| self.edges.klass(nodes[index]));
        let steps = shown.array_windows().map(|&[before, index]| Step {
            folded: (index - before - 1) as u64,
            via: self.via(nodes[index - 1], nodes[index]),
            object: self.named(nodes[index]),
        });
        Chain { steps: steps.collect(), origin: self.origin(root), start: self.named(nodes[0]) }
    }

    /// The firmest of the references from one node to another.
    pub fn via(&mut self, from: Node, to: Node) -> Via {
        let mut best = None;
        self.edges.each_slot(from, |target, strength, slot| {
            if target == to && best.is_none_or(|(firmest, _)| strength < firmest) {
                best = Some((strength, slot));
            }
        });
        match best.unwrap_or((Strength::Strong, Slot::Link)) {
            (Strength::Strong, Slot::Offset(offset)) => {
                let (vm, at) = (self.jvm.vm(), self.graph.objects.index.address(from));
                let via = vm.object(at).and_then(|it| member(it, offset)).ok().flatten();
                via.unwrap_or_else(|| Via::Field(format!("(field-at-{offset})")))
            }
            (strength, Slot::Offset(_)) => Via::Referent(strength),
            (_, Slot::Class) => Via::Class,
            (_, Slot::Superclass) => Via::Superclass,
            (_, Slot::ElementClass) => Via::ElementClass,
            (_, Slot::ArrayClass) => Via::ArrayClass,
            (_, Slot::Link) if self.is_mirror(to) && !self.is_mirror(from) => Via::LoadedClass,
            (_, Slot::Link) => Via::Constants,
            (_, Slot::Frame) => Via::VirtualFrame,
        }
    }

    pub fn is_mirror(&self, node: Node) -> bool {
        self.jvm.vm().roots().is_ok_and(|it| it.class_klass == self.edges.klass(node))
    }

    pub fn is_array(&self, node: Node) -> bool {
        let shape = self.jvm.vm().klass(self.edges.klass(node)).and_then(|it| it.shape());
        matches!(shape, Ok(Shape::Array { .. }))
    }

    fn class_name(&self, klass: Address) -> String {
        let name = self.jvm.vm().klass(klass).and_then(|it| Ok(it.name()?.to_string()));
        name.unwrap_or_else(|_| format!("(klass-at-{klass})"))
    }

    fn origin(&self, root: RootKind) -> Origin {
        let trace = |thread: usize| self.graph.objects.roots.threads.get(thread);
        let name = |thread| trace(thread).map(|it| it.name.clone()).unwrap_or_default();
        match root {
            RootKind::Class => Origin::Class,
            RootKind::Thread { thread } => Origin::Thread { thread: name(thread) },
            RootKind::Frame { thread, frame } => {
                let frame = trace(thread).and_then(|it| Some(it.frames.get(frame)?.text.clone()));
                Origin::Frame { thread: name(thread), frame: frame.unwrap_or_default() }
            }
            RootKind::Stack { thread } => Origin::Stack { thread: name(thread) },
            RootKind::JniLocal { thread } => Origin::JniLocal { thread: name(thread) },
            RootKind::JniGlobal => Origin::JniGlobal,
            RootKind::Monitor => Origin::Monitor,
            RootKind::Vm => Origin::Vm,
        }
    }
}

/// The element, field or static field at `offset` in an object.
fn member(object: Object<'_, Segments<'_>>, offset: u64) -> Result<Option<Via>, Error> {
    if let Some(array) = object.as_array()? {
        let index = offset.saturating_sub(array.offset_of(0)) / array.element_size();
        return Ok(Some(Via::Element(index as u32)));
    }
    for holder in object.klass().supers() {
        if let Some(name) = field_at(holder?, offset, false)? {
            return Ok(Some(Via::Field(name)));
        }
    }
    let Some(Mirrored::Klass(klass)) = object.mirrored()? else { return Ok(None) };
    let class = klass.name()?;
    Ok(field_at(klass, offset, true)?.map(|name| Via::Static(format!("{class}.{name}"))))
}

fn field_at(
    klass: Klass<'_, Segments<'_>>,
    offset: u64,
    is_static: bool,
) -> Result<Option<String>, Error> {
    for field in klass.fields()? {
        let field = field?;
        if field.is_static() == is_static && field.offset() == offset {
            return Ok(Some(field.name()?.text()?.to_string()));
        }
    }
    Ok(None)
}
