//! A heap that has been traced from its roots, and what that trace could not settle.

use anyhow::{Context, Result};
use hotcore::heap::{Heap, Reason, Skipped};
use hotcore::memory::Address;

use super::edges::{HeapEdges, is_dormant};
use super::forest::Forest;
use super::index::Index;
use super::node::{Node, NodeSet, Strength};
use super::objects::Objects;
use crate::histogram;
use crate::observer::{Observer, Progress, Task};
use crate::roots::{RootKind, Roots};
use crate::view::View;

/// The groups of roots, in the order in which they are followed. What lasts comes first, so that a
/// stack slot does not hide the static field behind a leak.
const LASTING: usize = 0;
const PASSING: usize = 1;
const GUESSED: usize = 2;

pub struct Graph {
    pub(super) objects: Objects,
    pub(super) forest: Forest,
    /// By node, and for each the most telling first.
    roots: Vec<(Node, RootKind)>,
    /// Why objects that were not reached may be alive all the same.
    pub(super) lacks: Vec<String>,
}

/// A root's group, and then how much it tells a reader. The less, the better.
pub const fn precedence(kind: RootKind) -> (usize, usize) {
    match kind {
        RootKind::Class => (LASTING, 0),
        RootKind::Thread { .. } => (LASTING, 1),
        RootKind::JniGlobal => (LASTING, 2),
        RootKind::Vm => (LASTING, 3),
        RootKind::Frame { .. } => (PASSING, 0),
        RootKind::JniLocal { .. } => (PASSING, 1),
        RootKind::Monitor => (PASSING, 2),
        RootKind::Stack { .. } => (GUESSED, 0),
    }
}

impl Graph {
    pub fn of(jvm: &View<'_>, observer: &dyn Observer) -> Result<Self> {
        let (index, skipped) = Index::of(jvm, observer)?;
        let progress = Progress::begin(observer, Task::Tracing, index.bytes);
        let objects = Objects::new(index, Roots::of(jvm));
        let mut lacks = objects.roots.lacks.clone();
        lacks.extend(unsettled(jvm, skipped));

        let (mut roots, mut astray) = (Vec::new(), Vec::new());
        for root in &objects.roots.roots {
            match objects.index.node(root.object) {
                Some(node) => roots.push((node, root.kind)),
                None if precedence(root.kind).0 == GUESSED => {}
                None if is_dormant(&jvm.vm(), root.object) => {}
                None => astray.push(root.object),
            }
        }
        lacks.extend(count_of(&astray, "roots lead to what the heap's walk did not find"));
        roots.sort_by_key(|&(_, kind)| precedence(kind));
        let mut groups = [LASTING, PASSING, GUESSED].map(|_| Vec::new());
        roots.iter().for_each(|&(node, kind)| groups[precedence(kind).0].push(node));
        roots.sort_by_key(|&(node, _)| node);

        let mut edges = HeapEdges::new(jvm, &objects).with_progress(&progress);
        let forest = Forest::grow(objects.index.len(), &groups, &mut edges);
        let damaged = surely_live(&forest, edges.damaged, &objects.index);
        let what = "reached objects cannot be read, or refer to what is no object";
        lacks.extend(count_of(&damaged, what));
        Ok(Self { objects, forest, roots, lacks })
    }

    pub(super) fn node(&self, at: Address) -> Result<Node> {
        let node = self.objects.index.node(at);
        node.with_context(|| format!("no object starts at {at}; `instances` lists addresses"))
    }

    /// The roots that hold a node directly, the most telling first.
    pub(super) fn roots_of(&self, node: Node) -> impl Iterator<Item = RootKind> {
        let from = self.roots[self.roots.partition_point(|it| it.0 < node)..].iter();
        from.take_while(move |it| it.0 == node).map(|it| it.1)
    }
}

/// What the walk left out that the trace does not make up for.
///
/// Half-made objects, dead ones of unloaded classes and stretches that do not decode matter only if
/// something leads into them, and then a reference dangles.
fn unsettled(jvm: &View<'_>, skipped: Skipped) -> Option<String> {
    let heap = jvm.attached.heap();
    let is_absent = skipped.bytes(Reason::CutOff) > 0 || skipped.bytes(Reason::Absent) > 0;
    let is_inherited = matches!(heap, Heap::Captured(_, it) if it.lack().is_some());
    histogram::unread(jvm, skipped, is_absent || is_inherited || skipped.was_collecting())
}

/// Those of `nodes` that must be sound. A guessed root or a weak reference may lead to a dead object.
fn surely_live(forest: &Forest, nodes: Vec<Node>, index: &Index) -> Vec<Address> {
    if nodes.is_empty() {
        return Vec::new();
    }
    let mut set = NodeSet::new(index.len());
    nodes.into_iter().for_each(|it| _ = set.insert(it));
    let strong = &forest.order[..forest.group_ends[PASSING]];
    let live = [strong, forest.level(Strength::Soft), forest.level(Strength::Final)];
    live.into_iter()
        .flatten()
        .filter(|&&it| set.contains(it))
        .map(|&it| index.address(it))
        .collect()
}

fn count_of(addresses: &[Address], what: &str) -> Option<String> {
    let first = addresses.iter().min()?;
    Some(format!("some {what}: {} in all, the first at {first}", addresses.len()))
}
