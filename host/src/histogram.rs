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
    /// Why a count of live objects may have missed some, a line each.
    pub lacks: Vec<String>,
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
    let progress = Progress::begin(observer, Task::Counting, bytes);
    let (all, lacks) = tally_on_all_cores(&mut storage, areas, |area, histogram| {
        heap.walk_area(&vm, area, histogram).inspect(|_| progress.advance(area.span.len()))
    })?;
    let mut skipped = Skipped::default();
    lacks.into_iter().for_each(|lack| skipped += lack);
    let classes = all.into_loaded(&vm, &heap, &mut skipped).to_vec();
    Ok(ClassHistogram { classes, skipped, lacks: Vec::new() })
}

/// Has each core count some of `jobs`, and merges the counts. The outcomes are in the order of the
/// jobs, so that a report is the same whichever thread took one.
pub fn tally_on_all_cores<J: Send, T: Send>(
    storage: &mut [Tally],
    jobs: Vec<J>,
    count: impl Fn(J, &mut Histogram<'_>) -> Result<T, Error> + Sync,
) -> Result<(Histogram<'_>, Vec<T>)> {
    let (slots, all) = (storage.len(), Mutex::new(Histogram::new(storage)));
    let shares = parallel::share(jobs.into_iter().enumerate().collect(), |jobs| {
        let (mut storage, mut outcomes) = (vec![Tally::EMPTY; slots], Vec::new());
        let mut histogram = Histogram::new(&mut storage);
        for (index, job) in jobs {
            outcomes.push((index, count(job, &mut histogram)?));
        }
        all.lock().expect("no thread panics").merge(&histogram)?;
        Ok::<_, Error>(outcomes)
    });
    let shares = shares.into_iter().collect::<Result<Vec<_>, _>>()?;
    let mut outcomes: Vec<_> = shares.into_iter().flatten().collect();
    outcomes.sort_unstable_by_key(|&(index, _)| index);
    let outcomes = outcomes.into_iter().map(|(_, outcome)| outcome).collect();
    Ok((all.into_inner().expect("no thread panics"), outcomes))
}

/// A line on what a walk has `skipped`, if that `matters`, or else on a core that is cut off.
pub fn unread(jvm: &View<'_>, skipped: Skipped, matters: bool) -> Option<String> {
    match jvm.attached.missing_bytes() {
        _ if matters => Some(skipped.explain(&jvm.vm(), &jvm.attached.heap()).to_string()),
        0 => None,
        missing => Some(format!("the core is cut off: it lacks its last {missing} bytes")),
    }
}
