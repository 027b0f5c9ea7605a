//! Finding the objects in which memory gathers.
//!
//! The objects with the largest retained sizes are mostly one chain: a loader, its classes, a class,
//! a map and its table. So an object that only passes its weight on to a few others gives way to those.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::successors;

use foldhash::HashMap;

use super::chain::{Holder, Size, TopHolders};
use super::naming::Namer;
use super::node::{Node, Strength, TOP};
use super::retention::Retention;
use super::traced::Graph;
use crate::view::View;

/// What retains less than one part in this many of the heap is not looked at.
const SMALLEST_PART: u64 = 4096;
/// Nor is what has more dominators than this.
const DEEPEST: usize = 64;
/// A child is large if it has one part in this many of its dominator's bytes.
const LARGE_PART: u64 = 10;
/// An object gives way if its large children have this share of its bytes.
const PASSED_ON_PERCENT: u128 = 75;
/// An object heads a list or a tree if its class is this often among the next few beneath it.
const LIST_REPEATS: usize = 4;
const LIST_WINDOW: usize = 12;

/// The top of the dominator tree.
struct Crown<'a> {
    graph: &'a Graph,
    retention: &'a Retention,
    namer: Namer<'a>,
    /// The largest first.
    children: HashMap<Node, Vec<Node>>,
}

pub fn top_holders(jvm: &View<'_>, graph: &Graph, all: &Retention, count: usize) -> TopHolders {
    let total = |strengths: &[Strength]| {
        let nodes = strengths.iter().flat_map(|&it| graph.forest.level(it));
        let tops = nodes.filter(|&&it| all.dominators.above(&graph.forest, it) == TOP);
        tops.map(|&it| all.size(it)).fold(Size::default(), |sum, it| Size {
            objects: sum.objects + it.objects,
            bytes: sum.bytes.saturating_add(it.bytes),
        })
    };
    let (reachable, lingering) =
        (total(&[Strength::Strong]), total(&[Strength::Soft, Strength::Final]));
    let mut crown = Crown::new(jvm, graph, all, reachable.bytes / SMALLEST_PART);
    let holders = crown.largest(count).into_iter().map(|node| Holder {
        object: crown.namer.named(node),
        size: all.size(node),
        chain: crown.namer.shortest_chain(node),
    });
    TopHolders { reachable, lingering, holders: holders.collect(), lacks: graph.lacks.clone() }
}

impl<'a> Crown<'a> {
    fn new(jvm: &'a View<'a>, graph: &'a Graph, retention: &'a Retention, least: u64) -> Self {
        let (mut depths, mut children) = (HashMap::default(), HashMap::<_, Vec<_>>::default());
        depths.insert(TOP, 0);
        let strong = graph.forest.level(Strength::Strong).iter();
        for &node in strong.filter(|&&it| retention.size(it).bytes > least) {
            let above = retention.dominators.above(&graph.forest, node);
            if let Some(&depth @ ..DEEPEST) = depths.get(&above) {
                depths.insert(node, depth + 1);
                children.entry(above).or_default().push(node);
            }
        }
        for nodes in children.values_mut() {
            nodes.sort_by_key(|&it| Reverse(retention.size(it).bytes));
        }
        Self { graph, retention, namer: Namer::new(jvm, graph), children }
    }

    fn largest(&self, count: usize) -> Vec<Node> {
        let weighed = |&node: &Node| (self.bytes(node), Reverse(node));
        let mut queue: BinaryHeap<_> = self.children(TOP).iter().map(weighed).collect();
        let mut found = Vec::new();
        while let Some((_, Reverse(node))) = queue.pop() {
            if self.passes_on(node) && !self.heads_list(node) {
                queue.extend(self.children(node).iter().map(weighed));
            } else {
                found.push(self.owner(node));
            }
        }
        found.sort_by_key(|it| Reverse(weighed(it)));
        found.truncate(count);
        found
    }

    fn passes_on(&self, node: Node) -> bool {
        let (bytes, children) = (self.bytes(node), self.children(node).iter());
        let large = children.map(|&it| self.bytes(it)).filter(|&it| it >= bytes / LARGE_PART);
        large.map(u128::from).sum::<u128>() * 100 > u128::from(bytes) * PASSED_ON_PERCENT
    }

    fn heads_list(&self, node: Node) -> bool {
        let heaviest = successors(Some(node), |&it| self.children(it).first().copied());
        let classes = heaviest.take(LIST_WINDOW).map(|it| self.namer.edges.klass(it));
        classes.filter(|&it| it == self.namer.edges.klass(node)).count() >= LIST_REPEATS
    }

    /// The collection whose array or first node this is, since its class says more. Else the node.
    fn owner(&self, node: Node) -> Node {
        let above = self.retention.dominators.above(&self.graph.forest, node);
        let is_owned = above != TOP
            && (self.namer.is_array(node) || self.heads_list(node))
            && !(self.namer.is_array(above) || self.namer.is_mirror(above))
            && self.children(above).len() == 1;
        if is_owned { above } else { node }
    }

    fn children(&self, node: Node) -> &[Node] {
        self.children.get(&node).map_or(&[], Vec::as_slice)
    }

    fn bytes(&self, node: Node) -> u64 {
        self.retention.size(node).bytes
    }
}
