//! Counting the objects that a full collection would leave.

use anyhow::Result;
use hotcore::heap::{Skipped, Visitor};

use super::edges::HeapEdges;
use super::node::{Node, NodeSet, Strength};
use super::traced::Graph;
use crate::histogram::{ClassHistogram, tallies, tally_on_all_cores};
use crate::observer::{Observer, Progress, Task};
use crate::view::View;

/// A thread looks at this many objects at a time.
const SHARE: usize = 1 << 16;

pub fn live_histogram(
    jvm: &View<'_>,
    graph: &Graph,
    observer: &dyn Observer,
) -> Result<ClassHistogram> {
    let (vm, index) = (jvm.vm(), &graph.objects.index);
    let mut live = NodeSet::new(index.len());
    for strength in Strength::ALL.into_iter().filter(|it| it.is_live()) {
        graph.forest.level(strength).iter().for_each(|&it| _ = live.insert(it));
    }
    let progress = Progress::begin(observer, Task::Counting, index.bytes);
    let (mut storage, shares) = (tallies(&vm)?, (0..index.len()).step_by(SHARE).collect());
    let (all, _) = tally_on_all_cores(&mut storage, shares, |first: usize, histogram| {
        let (mut edges, mut bytes) = (HeapEdges::new(jvm, &graph.objects), 0);
        for node in first as Node..index.len().min(first + SHARE) as Node {
            let size = edges.size(node);
            if live.contains(node) {
                histogram.visit(vm.object(index.address(node))?, size)?;
            }
            bytes += size;
        }
        progress.advance(bytes);
        Ok(())
    })?;
    let (classes, lacks) = (all.into_sorted().to_vec(), graph.lacks.clone());
    Ok(ClassHistogram { classes, skipped: Skipped::default(), lacks })
}
