//! Several chains to one object, by a search from it back to the static fields and roots that hold it.

use std::collections::VecDeque;
use std::iter::successors;

use anyhow::Result;
use hotcore::memory::Address;

use super::chain::{Chain, Paths, Via};
use super::edges::HeapEdges;
use super::naming::Namer;
use super::node::{Edges, Node, NodeSet, Strength};
use super::traced::{Graph, precedence};
use crate::observer::{Observer, Progress, Task};
use crate::roots::RootKind;
use crate::view::View;

/// There is room for a static field and for each kind of root.
const MOST_CHAINS: usize = 9;
const MOST_OF_A_KIND: usize = 3;

/// The strong references among strongly reachable objects, by their targets.
pub struct Referrers {
    /// Where each node's part of `holders` starts, and then where the last one's ends.
    starts: Vec<usize>,
    holders: Vec<Node>,
}

impl Referrers {
    pub fn of(jvm: &View<'_>, graph: &Graph, observer: &dyn Observer) -> Self {
        let index = &graph.objects.index;
        let progress = Progress::begin(observer, Task::Tracing, index.bytes.saturating_mul(2));
        let mut edges = HeapEdges::new(jvm, &graph.objects).with_progress(&progress);
        let mut each_edge = |each: &mut dyn FnMut(Node, usize)| {
            for &from in graph.forest.level(Strength::Strong).iter().rev() {
                edges.each(from, |to, strength| {
                    if strength == Strength::Strong {
                        each(from, to as usize);
                    }
                });
            }
        };
        let (mut starts, mut total) = (vec![0; index.len() + 1], 0);
        each_edge(&mut |_, to| starts[to] += 1);
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut holders = vec![0; total];
        each_edge(&mut |from, to| {
            // A mapped file may have changed since the count. That is reported afterwards.
            starts[to] = starts[to].saturating_sub(1);
            if let Some(holder) = holders.get_mut(starts[to]) {
                *holder = from;
            }
        });
        Self { starts, holders }
    }

    fn holders_of(&self, node: Node) -> &[Node] {
        self.holders.get(self.starts[node as usize]..self.starts[node as usize + 1]).unwrap_or(&[])
    }
}

/// Where the search back from an object has met a root, or with none a static field.
#[derive(Clone, Copy)]
struct Anchor {
    node: Node,
    root: Option<RootKind>,
}

pub fn paths<'r>(
    jvm: &View<'_>,
    graph: &Graph,
    at: Address,
    referrers: impl FnOnce() -> &'r Referrers,
) -> Result<Paths> {
    let (target, mut namer) = (graph.node(at)?, Namer::new(jvm, graph));
    let strength = graph.forest.strength(target);
    let (mut chains, mut omitted) = (Vec::new(), 0);
    if strength == Some(Strength::Strong) {
        (chains, omitted) = strong_chains(graph, referrers(), &mut namer, target);
    }
    if strength.is_some() && chains.is_empty() {
        chains.push(namer.shortest_chain(target));
    }
    Ok(Paths { object: namer.named(target), strength, chains, omitted, lacks: graph.lacks.clone() })
}

/// The chains to show, and how many more there are.
fn strong_chains(
    graph: &Graph,
    referrers: &Referrers,
    namer: &mut Namer<'_>,
    target: Node,
) -> (Vec<Chain>, usize) {
    let (mut anchors, onward) = search_back(graph, referrers, namer, target);
    let (all, kind) = (anchors.len(), |it: &Anchor| it.root.map(precedence));
    anchors.sort_by_key(kind);
    // The nearest of each kind, then the second nearest, and so on.
    let kinds = || anchors.chunk_by(|a, b| kind(a) == kind(b));
    let turns = (0..MOST_OF_A_KIND).flat_map(|turn| kinds().filter_map(move |it| it.get(turn)));
    let mut chosen: Vec<_> = turns.take(MOST_CHAINS).collect();
    chosen.sort_by_key(|it| kind(it));
    let chains = chosen.iter().map(|anchor| {
        let mut nodes = anchor.root.map_or_else(|| graph.forest.chain_to(anchor.node), |_| vec![]);
        nodes.pop();
        nodes.extend(successors(Some(anchor.node), |&it| {
            (it != target).then(|| onward[it as usize])
        }));
        let root = anchor.root.or_else(|| graph.roots_of(nodes[0]).next());
        namer.chain(root.unwrap_or(RootKind::Vm), &nodes)
    });
    (chains.collect(), all - chosen.len())
}

/// The anchors, the nearest first, and for each node that was met the next on its way to `target`.
///
/// It goes on past a frame's root, which may hide a static field. It stops at a static field, a thread
/// and a lasting class, since whatever else holds those explains nothing.
fn search_back(
    graph: &Graph,
    referrers: &Referrers,
    namer: &mut Namer<'_>,
    target: Node,
) -> (Vec<Anchor>, Vec<Node>) {
    let nodes = graph.objects.index.len();
    // A class that the target itself keeps alive, as a loader does its own, does not explain it.
    let mut beneath = NodeSet::new(nodes);
    for &node in graph.forest.level(Strength::Strong) {
        if node == target || beneath.contains(graph.forest.parents[node as usize]) {
            beneath.insert(node);
        }
    }
    let (mut anchors, mut onward, mut seen) = (Vec::new(), vec![0; nodes], NodeSet::new(nodes));
    let mut queue = VecDeque::from([target]);
    seen.insert(target);
    while let Some(node) = queue.pop_front() {
        if !beneath.contains(node)
            && namer.is_mirror(node)
            && matches!(namer.via(node, onward[node as usize]), Via::Static(_))
        {
            anchors.push(Anchor { node, root: None });
            continue;
        }
        let mut roots: Vec<_> = graph.roots_of(node).collect();
        roots.dedup_by_key(|it| holder_of(*it));
        let is_end = matches!(roots.first(), Some(RootKind::Class | RootKind::Thread { .. }));
        if is_end && node != target {
            anchors.push(Anchor { node, root: Some(roots[0]) });
            continue;
        }
        anchors.extend(roots.into_iter().map(|root| Anchor { node, root: Some(root) }));
        for &holder in referrers.holders_of(node).iter().filter(|&&it| seen.insert(it)) {
            onward[holder as usize] = node;
            queue.push_back(holder);
        }
    }
    (anchors, onward)
}

/// A root less its frame: a thread that passes an object down its calls holds it once.
const fn holder_of(root: RootKind) -> RootKind {
    match root {
        RootKind::Frame { thread, .. } => RootKind::Frame { thread, frame: 0 },
        other => other,
    }
}
