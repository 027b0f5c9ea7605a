//! Immediate dominators, by Lengauer and Tarjan's algorithm over the joins alone.

use std::collections::BinaryHeap;

use super::forest::Forest;
use super::node::{Edges, Node, TOP};
use super::semidominators::{Join, NONE, Reduced, reduce};

/// The immediate dominator of each join, by its rank.
pub struct Dominators(Vec<Node>);

impl Dominators {
    pub fn of(forest: &Forest, edges: &mut impl Edges) -> Self {
        let Reduced { joins, mut sources } = reduce(forest, edges);
        sources.sort_unstable_by_key(|&(join, _)| join);
        let count = joins.len() as u32;
        let mut tree = Linked { least: (0..count).collect(), joins, first: count, path: vec![] };
        // For each join, the one with the earliest semidominator between its own and itself.
        let (mut deciding, mut undecided) = (vec![NONE; count as usize], BinaryHeap::new());
        for number in (0..count).rev() {
            while let Some((_, source)) = sources.pop_if(|it| it.0 == number) {
                let least = tree.least_above(source);
                tree.joins[number as usize].semi =
                    tree.join(number).semi.min(tree.join(least).semi);
            }
            tree.first = number;
            undecided.push((tree.join(number).semi.time, number));
            // A join is decided when just those that are later than its semidominator are linked.
            let next = number.checked_sub(1).map_or(0, |it| tree.join(it).visit.time);
            while let Some(&(_, join)) = undecided.peek().filter(|it| it.0 >= next) {
                deciding[join as usize] = tree.least_above(join);
                undecided.pop();
            }
        }
        let mut dominators = vec![TOP; forest.joins.len];
        let rank = |join: &Join| forest.joins.rank(join.visit.node).expect("a join has a rank");
        for (join, &deciding) in tree.joins.iter().zip(&deciding) {
            let other = tree.join(deciding);
            dominators[rank(join)] =
                if other.semi < join.semi { dominators[rank(other)] } else { join.semi.node };
        }
        Self(dominators)
    }

    /// The nearest node through which every chain to a reached `node` passes, or [`TOP`].
    #[inline]
    pub fn above(&self, forest: &Forest, node: Node) -> Node {
        forest.joins.rank(node).map_or_else(|| forest.parents[node as usize], |rank| self.0[rank])
    }
}

/// The search tree of joins, of which those from `first` on are linked to the ones above.
struct Linked {
    joins: Vec<Join>,
    /// The join with the earliest semidominator, from each up to just beneath its `above`.
    least: Vec<u32>,
    first: u32,
    path: Vec<u32>,
}

impl Linked {
    fn join(&self, number: u32) -> &Join {
        &self.joins[number as usize]
    }

    /// The linked join with the earliest semidominator, at or above `start`. It shortens the way.
    fn least_above(&mut self, start: u32) -> u32 {
        let mut top = start;
        while (self.first..NONE).contains(&self.join(top).above) {
            self.path.push(top);
            top = self.join(top).above;
        }
        let (above, mut least) = (self.join(top).above, self.least[top as usize]);
        while let Some(number) = self.path.pop() {
            let own = self.least[number as usize];
            if self.join(own).semi <= self.join(least).semi {
                least = own;
            }
            (self.joins[number as usize].above, self.least[number as usize]) = (above, least);
        }
        least
    }
}
