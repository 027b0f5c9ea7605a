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
            if !search.meets_again(node) {
                search.visit(node, edges);
            }
        }
    }
    search.found
}

impl Search<'_> {
    #[inline]
    fn visit(&mut self, node: Node, edges: &mut impl Edges) {
        self.time += 1;
        let (visit, (parent, mut join)) = (Visit { time: self.time, node }, self.current());
        if let Some(rank) = self.forest.joins.rank(node) {
            let above = std::mem::replace(&mut join, self.found.joins.len() as u32);
            self.found.joins.push(Join { visit, semi: parent, above, last_source: NONE });
            self.numbers[rank] = join;
        }
        self.path.push((visit, join));
        edges.each(node, |to, strength| {
            let is_new = strength == Strength::Strong
                && match self.forest.joins.rank(to) {
                    Some(_) => !self.meets_again(to),
                    None => self.forest.parents[to as usize] == node,
                };
            if is_new {
                self.pending.push((to, self.path.len() as u32));
            }
        });
    }

    /// Notes a reference from the current node, if it leads to a join that has been visited.
    #[inline]
    fn meets_again(&mut self, node: Node) -> bool {
        let number = self.forest.joins.rank(node).map_or(NONE, |rank| self.numbers[rank]);
        let source = self.current().1;
        let Some(join) = self.found.joins.get_mut(number as usize) else { return false };
        if number >= self.first_of_level {
            let common = self.path.partition_point(|it| it.0.time <= join.visit.time) - 1;
            join.semi = join.semi.min(self.path[common].0);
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
