//! Counting a heap's objects on all cores.

use std::sync::Mutex;

use anyhow::{Result, ensure};
use hotcore::heap::{HeapError, Histogram, Skipped, Tally};
use hotcore::memory::Memory;
use hotcore::oops::{Error, Vm};

use crate::source::Jvm;
use crate::spans::total;
use crate::{parallel, progress};

/// The largest servers load some 200,000.
const MAX_CLASSES: usize = 2_000_000;

/// Storage for a histogram of the VM.
pub fn tallies(vm: &Vm<'_, impl Memory>) -> Result<Vec<Tally>> {
    let classes = vm.klasses().take(MAX_CLASSES + 1).count();
    ensure!(classes <= MAX_CLASSES, "the VM has more classes than the limit of {MAX_CLASSES}");
    // Twice the loaded classes: there are array types too, and garbage may belong to unloaded ones.
    Ok(vec![Tally::EMPTY; (classes.max(4096) * 2).next_power_of_two()])
}

pub fn count<'t>(jvm: &Jvm<'_>, tallies: &'t mut [Tally]) -> Result<(Histogram<'t>, Skipped)> {
    let mut areas = Vec::new();
    jvm.attached.heap().areas(&jvm.vm(), |area| {
        areas.push(area);
        Ok::<(), HeapError>(())
    })?;
    let bar = progress::bar("counting", total(areas.iter().map(|area| &area.span)));
    let size = tallies.len();
    let all = Mutex::new(Histogram::new(tallies));
    let shares = parallel::share(areas.into_iter().enumerate().collect(), |areas| {
        let (vm, mut tallies, mut lacks) = (jvm.vm(), vec![Tally::EMPTY; size], Vec::new());
        let mut histogram = Histogram::new(&mut tallies);
        for (index, area) in areas {
            lacks.push((index, jvm.attached.heap().walk_area(&vm, area, &mut histogram)?));
            bar.inc(area.span.len());
        }
        all.lock().expect("no thread panics").merge(&histogram)?;
        Ok::<_, Error>(lacks)
    });
    // In the heap's order, so that the report is the same whichever thread took an area.
    let mut lacks = shares.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
    lacks.sort_unstable_by_key(|&(index, _)| index);
    let mut skipped = Skipped::default();
    lacks.into_iter().for_each(|(_, lack)| skipped += lack);
    Ok((all.into_inner().expect("no thread panics"), skipped))
}
