//! The depth-first search that reduces a graph to its joins, for Lengauer and Tarjan's algorithm.
//!
//! A node with one reference has its holder as its semidominator. On a path of the search tree, such
//! nodes therefore lower a minimum no further than the path's top does. So a reference from `v` to a
//! join `w` comes down to two things: the common ancestor of the two, which is on the stack when the
//! reference is met, and the nearest join above `v`.

use super::forest::Forest;
use super::node::{Edges, Node, Strength, TOP};

/// Stands for no join.
pub const NONE: u32 = u32::MAX;

/// A node and when the search came to it. The earlier is the less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Visit {
    pub time: u32,
    pub node: Node,
}

/// Joins are numbered in the order of their visits.
pub struct Join {
    pub visit: Visit,
    /// The earliest candidate for its semidominator so far.
    pub semi: Visit,
    /// Where on the path that candidate is or was.
    semi_depth: u32,
    /// The nearest join above it in the search tree.
    pub above: u32,
    /// The last of its sources, by which most repeats are dropped.
    last_source: u32,
}

#[derive(Default)]
pub struct Reduced {
    pub joins: Vec<Join>,
    /// Each join, with a later one beneath which there is a reference to it.
    pub sources: Vec<(u32, u32)>,
}

struct Search<'a> {
    forest: &'a Forest,
    found: Reduced,
    /// Each join's number, by its rank.
    numbers: Vec<u32>,
    /// From the top to the current node, each with the nearest join at or above it.
    path: Vec<(Visit, u32)>,
    /// References that are still to be followed, each with the length of the path to its holder.
    pending: Vec<(Node, u32)>,
    time: u32,
    /// Earlier joins are held more firmly, so references from this level do not count for them.
    first_of_level: u32,
}

pub fn reduce(forest: &Forest, edges: &mut impl Edges) -> Reduced {
    let mut search = Search {
        forest,
        found: Reduced { joins: Vec::with_capacity(forest.joins.len), sources: Vec::new() },
        numbers: vec![NONE; forest.joins.len],
        path: vec![(Visit { time: 0, node: TOP }, NONE)],
        pending: Vec::new(),
        time: 0,
        first_of_level: 0,
    };
    for level in &forest.levels {
        search.first_of_level = search.found.joins.len() as u32;
        search.pending.extend(level.entries.iter().map(|&it| (it, 1)));
        while let Some((node, depth)) = search.pending.pop() {
            search.path.truncate(depth as usize);
            match forest.joins.rank(node) {
                Some(rank) if search.meets_again(rank) => {}
                rank => search.visit(node, rank, edges),
            }
        }
    }
    search.found
}

impl Search<'_> {
    #[inline]
    fn visit(&mut self, node: Node, rank: Option<usize>, edges: &mut impl Edges) {
        self.time += 1;
        let (visit, (parent, mut join)) = (Visit { time: self.time, node }, self.current());
        if let Some(rank) = rank {
            let above = std::mem::replace(&mut join, self.found.joins.len() as u32);
            let (semi, semi_depth) = (parent, self.path.len() as u32 - 1);
            self.found.joins.push(Join { visit, semi, semi_depth, above, last_source: NONE });
            self.numbers[rank] = join;
        }
        self.path.push((visit, join));
        edges.each(node, |to, strength| {
            let is_new = strength == Strength::Strong
                && match self.forest.joins.rank(to) {
                    Some(rank) => !self.meets_again(rank),
                    None => self.forest.parents[to as usize] == node,
                };
            if is_new {
                self.pending.push((to, self.path.len() as u32));
            }
        });
    }

    /// Notes a reference from the current node, if the join of this rank has been visited.
    #[inline(always)]
    fn meets_again(&mut self, rank: usize) -> bool {
        let (number, source) = (self.numbers[rank], self.current().1);
        let Some(join) = self.found.joins.get_mut(number as usize) else { return false };
        if number >= self.first_of_level {
            // The common ancestor matters only if the path has left the candidate's subtree.
            let is_beneath = |it: &(Visit, u32)| it.0 == join.semi;
            if !self.path.get(join.semi_depth as usize).is_some_and(is_beneath) {
                let common = self.path.partition_point(|it| it.0.time <= join.visit.time) - 1;
                (join.semi, join.semi_depth) = (self.path[common].0, common as u32);
            }
            if source != NONE && source > number && source != join.last_source {
                join.last_source = source;
                self.found.sources.push((number, source));
            }
        }
        true
    }

    #[inline]
    fn current(&self) -> (Visit, u32) {
        self.path[self.path.len() - 1]
    }
}
