//! The search from the roots, breadth first, which gives each reached object a shortest chain.

use std::iter::successors;
use std::ops::Range;

use super::node::{Edges, Node, NodeSet, RankedSet, Strength, TOP};

/// The objects that are held equally firmly.
pub struct Level {
    /// Its part of [`Forest::order`].
    pub range: Range<usize>,
    /// Its roots, or the referents through which it is entered.
    pub entries: Vec<Node>,
}

pub struct Forest {
    /// Each reached node's holder on its chain, or [`TOP`].
    pub parents: Vec<Node>,
    /// The reached nodes, each after its parent.
    pub order: Vec<Node>,
    /// One for each strength.
    pub levels: Vec<Level>,
    /// Where in `order` each group of roots has been followed to its end.
    pub group_ends: Vec<usize>,
    /// The entries, and the nodes with several references from their own level. Any other node is
    /// dominated by its parent.
    pub joins: RankedSet,
    reached: NodeSet,
}

struct Search {
    parents: Vec<Node>,
    order: Vec<Node>,
    reached: NodeSet,
    /// What firmer levels have reached.
    settled: NodeSet,
    joins: NodeSet,
    /// For each strength, the references and referents that are still to be followed.
    waiting: [Vec<(Node, Node)>; Strength::ALL.len()],
}

impl Forest {
    /// A chain starts in the first of the `groups` of roots that leads to its object.
    pub fn grow(nodes: usize, groups: &[Vec<Node>], edges: &mut impl Edges) -> Self {
        let mut search = Search {
            parents: vec![0; nodes],
            order: Vec::with_capacity(nodes),
            reached: NodeSet::new(nodes),
            settled: NodeSet::new(nodes),
            joins: NodeSet::new(nodes),
            waiting: Default::default(),
        };
        let (mut levels, mut group_ends) = (Vec::new(), Vec::new());
        for strength in Strength::ALL {
            let (start, mut entries) = (search.order.len(), Vec::new());
            for group in groups.iter().filter(|_| strength == Strength::Strong) {
                search.enter(group.iter().map(|&it| (TOP, it)), &mut entries, edges);
                group_ends.push(search.order.len());
            }
            while let Some(firm_enough) =
                search.waiting[..=strength as usize].iter_mut().find(|it| !it.is_empty())
            {
                let referents = std::mem::take(firm_enough);
                search.enter(referents.into_iter(), &mut entries, edges);
            }
            search.settled = search.reached.clone();
            levels.push(Level { range: start..search.order.len(), entries });
        }
        let Search { parents, order, reached, joins, .. } = search;
        Self { parents, order, levels, group_ends, joins: joins.ranked(), reached }
    }

    /// The nodes that are held with this strength and no more.
    pub fn level(&self, strength: Strength) -> &[Node] {
        &self.order[self.levels[strength as usize].range.clone()]
    }

    /// How firmly a node is held, if at all.
    pub fn strength(&self, node: Node) -> Option<Strength> {
        // The strong are by far the most, so they are not searched.
        let weaker = Strength::ALL[1..].iter().find(|&&it| self.level(it).contains(&node));
        self.reached.contains(node).then(|| weaker.copied().unwrap_or(Strength::Strong))
    }

    /// The chain from a root to a reached node.
    pub fn chain_to(&self, node: Node) -> Vec<Node> {
        let parent = |&it: &Node| Some(self.parents[it as usize]).filter(|&it| it != TOP);
        let mut chain: Vec<_> = successors(Some(node), parent).collect();
        chain.reverse();
        chain
    }
}

impl Search {
    /// Follows the strong references from some entries to their end.
    fn enter(
        &mut self,
        holders_and_entries: impl Iterator<Item = (Node, Node)>,
        entries: &mut Vec<Node>,
        edges: &mut impl Edges,
    ) {
        let mut next = self.order.len();
        for (holder, entry) in holders_and_entries {
            if !self.settled.contains(entry) {
                entries.push(entry);
                self.joins.insert(entry);
                self.arrive(holder, entry);
            }
        }
        while let Some(&from) = self.order.get(next) {
            edges.each(from, |to, strength| match strength {
                Strength::Strong => self.arrive(from, to),
                _ => self.waiting[strength as usize].push((from, to)),
            });
            next += 1;
        }
    }

    #[inline]
    fn arrive(&mut self, from: Node, to: Node) {
        if self.reached.insert(to) {
            self.parents[to as usize] = from;
            self.order.push(to);
        } else if !self.settled.contains(to) {
            self.joins.insert(to);
        }
    }
}
