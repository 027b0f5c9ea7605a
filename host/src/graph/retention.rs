//! What each object retains: the sums over the dominator tree.

use anyhow::Result;
use foldhash::HashMap;
use hotcore::memory::Address;

use super::chain::{Retained, Size};
use super::dominators::Dominators;
use super::edges::HeapEdges;
use super::forest::Forest;
use super::naming::Namer;
use super::node::{Node, TOP};
use super::traced::Graph;
use crate::observer::{Observer, Progress, Task};
use crate::parallel;
use crate::view::View;

/// Every object's size is a multiple of this.
const UNIT: u64 = 8;
/// A thread measures this many objects at a time.
const SHARE: usize = 1 << 16;

pub struct Retention {
    pub(super) dominators: Dominators,
    /// Each node's objects, and the low half of its units.
    sums: Vec<[u32; 2]>,
    /// The high half, for the few that retain 32 GB.
    carries: HashMap<Node, u32>,
}

impl Retention {
    pub fn of(jvm: &View<'_>, graph: &Graph, observer: &dyn Observer) -> Self {
        let index = &graph.objects.index;
        let progress = Progress::begin(observer, Task::Measuring, index.bytes);
        let mut edges = HeapEdges::new(jvm, &graph.objects).with_progress(&progress);
        let dominators = Dominators::of(&graph.forest, &mut edges);
        let mut own = vec![[0; 2]; index.len()];
        parallel::share(own.chunks_mut(SHARE).zip((0..).step_by(SHARE)).collect(), |shares| {
            let mut edges = HeapEdges::new(jvm, &graph.objects);
            for (sum, node) in shares.flat_map(|(sums, first)| sums.iter_mut().zip(first..)) {
                *sum = [1, (edges.size(node) / UNIT) as u32];
            }
        });
        Self::sum(&graph.forest, dominators, own)
    }

    /// Adds each node's `own` count and units to those of its dominators.
    pub(super) fn sum(forest: &Forest, dominators: Dominators, own: Vec<[u32; 2]>) -> Self {
        let mut all = Self { dominators, sums: own, carries: HashMap::default() };
        // A dominator is on every chain, so the search has met it earlier.
        for &node in forest.order.iter().rev() {
            let above = all.dominators.above(forest, node);
            if above != TOP {
                let ([objects, units], carry) = (all.sums[node as usize], all.carry(node));
                let sum = &mut all.sums[above as usize];
                let (units, overflows) = sum[1].overflowing_add(units);
                *sum = [sum[0] + objects, units];
                if overflows || carry > 0 {
                    *all.carries.entry(above).or_default() += carry + u32::from(overflows);
                }
            }
        }
        all
    }

    /// What a reached node retains.
    #[inline]
    pub(super) fn size(&self, node: Node) -> Size {
        let [objects, units] = self.sums[node as usize].map(u64::from);
        Size { objects, bytes: (u64::from(self.carry(node)) << 32 | units).saturating_mul(UNIT) }
    }

    #[inline]
    fn carry(&self, node: Node) -> u32 {
        if self.carries.is_empty() { 0 } else { self.carries.get(&node).copied().unwrap_or(0) }
    }
}

pub fn retained<'r>(
    jvm: &View<'_>,
    graph: &Graph,
    at: Address,
    retention: impl FnOnce() -> &'r Retention,
) -> Result<Retained> {
    let node = graph.node(at)?;
    let (object, strength) = (Namer::new(jvm, graph).named(node), graph.forest.strength(node));
    let size = strength.map(|_| retention().size(node)).unwrap_or_default();
    Ok(Retained { object, strength, size, lacks: graph.lacks.clone() })
}
