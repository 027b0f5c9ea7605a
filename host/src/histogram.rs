//! Counting a heap's objects on all cores.

use std::sync::Mutex;

use anyhow::{Result, ensure};
use hotcore::heap::{Histogram, Skipped, Tally};
use hotcore::memory::Memory;
use hotcore::oops::{Error, Vm};

use crate::observer::{Observer, Progress, Task};
use crate::parallel;
use crate::spans::total;
use crate::view::View;

/// The largest servers load some 200,000.
const MAX_CLASSES: usize = 2_000_000;

/// A heap's objects, counted by class.
#[derive(Clone, Debug)]
pub struct ClassHistogram {
    /// The loaded classes that have objects, the most bytes first.
    pub classes: Vec<Tally>,
    /// What the walk left out or doubted.
    pub skipped: Skipped,
}

/// Storage for a histogram of the VM.
pub fn tallies(vm: &Vm<'_, impl Memory>) -> Result<Vec<Tally>> {
    let classes = vm.klasses().take(MAX_CLASSES + 1).count();
    ensure!(classes <= MAX_CLASSES, "the VM has more classes than the limit of {MAX_CLASSES}");
    // Twice the loaded classes: there are array types too, and garbage may belong to unloaded ones.
    Ok(vec![Tally::EMPTY; (classes.max(4096) * 2).next_power_of_two()])
}

pub fn count(jvm: &View<'_>, observer: &dyn Observer) -> Result<ClassHistogram> {
    let (vm, heap) = (jvm.vm(), jvm.attached.heap());
    let (mut storage, areas) = (tallies(&vm)?, jvm.areas()?);
    let bytes = total(areas.iter().map(|area| &area.span));
    let (progress, slots) = (Progress::begin(observer, Task::Counting, bytes), storage.len());
    let all = Mutex::new(Histogram::new(&mut storage));
    let shares = parallel::share(areas.into_iter().enumerate().collect(), |areas| {
        let (mut storage, mut lacks) = (vec![Tally::EMPTY; slots], Vec::new());
        let mut histogram = Histogram::new(&mut storage);
        for (index, area) in areas {
            lacks.push((index, heap.walk_area(&vm, area, &mut histogram)?));
            progress.advance(area.span.len());
        }
        all.lock().expect("no thread panics").merge(&histogram)?;
        Ok::<_, Error>(lacks)
    });
    // In the heap's order, so that the report is the same whichever thread took an area.
    let mut lacks = shares.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
    lacks.sort_unstable_by_key(|&(index, _)| index);
    let mut skipped = Skipped::default();
    lacks.into_iter().for_each(|(_, lack)| skipped += lack);
    let all = all.into_inner().expect("no thread panics");
    Ok(ClassHistogram { classes: all.into_loaded(&vm, &heap, &mut skipped).to_vec(), skipped })
}
