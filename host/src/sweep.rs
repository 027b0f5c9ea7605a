//! Showing every object of a heap to a visitor on each core, without decoding its klass again.

use anyhow::Result;
use hotcore::heap::{Area, Histogram, Skipped, Tally, Visitor};
use hotcore::memory::{Address, Segments, Span};
use hotcore::oops::{Error, Object, Vm};

use crate::observer::{Observer, Progress, Task};
use crate::spans::total;
use crate::view::View;
use crate::{histogram, parallel};

/// What one thread does with its share of the objects.
pub trait Sweeper {
    /// What it hands back.
    type Found: Send;

    fn take(&mut self, klass: Address, object: Span);

    fn finish(self) -> Self::Found;
}

/// Returns what each thread's sweeper has found, and what the walk could not read.
pub fn sweep<S: Sweeper>(
    jvm: &View<'_>,
    (observer, task): (&dyn Observer, Task),
    new_sweeper: impl Fn() -> S + Sync,
) -> Result<(Vec<S::Found>, Skipped)> {
    let (vm, heap, areas) = (jvm.vm(), jvm.attached.heap(), jvm.areas()?);
    let slots = histogram::tallies(&vm)?.len();
    let progress = Progress::begin(observer, task, total(areas.iter().map(|area| &area.span)));
    let shares = parallel::share(areas, |areas| {
        let (mut storage, mut skipped) = (vec![Tally::EMPTY; slots], Skipped::default());
        let histogram = Histogram::new(&mut storage);
        let mut visitor = Skimmer { histogram, sweeper: new_sweeper(), progress: &progress };
        for area in areas {
            skipped += heap.walk_area(&vm, area, &mut visitor)?;
        }
        Ok::<_, Error>((visitor.sweeper.finish(), skipped))
    });
    let (mut all, mut all_skipped) = (Vec::new(), Skipped::default());
    for share in shares {
        let (found, skipped) = share?;
        all.push(found);
        all_skipped += skipped;
    }
    Ok((all, all_skipped))
}

/// The histogram is there for its fast loop, which knows each klass's size.
struct Skimmer<'a, S> {
    histogram: Histogram<'a>,
    sweeper: S,
    progress: &'a Progress<'a>,
}

impl<'v, 's, S: Sweeper> Visitor<'v, Segments<'s>> for Skimmer<'_, S> {
    type Error = Error;

    fn visit(&mut self, object: Object<'v, Segments<'s>>, size: u64) -> Result<(), Error> {
        self.sweeper.take(object.klass().address(), Span::sized(object.address(), size));
        self.progress.advance(size);
        self.histogram.visit(object, size)
    }

    fn skim(&mut self, vm: &Vm<'_, Segments<'s>>, area: &Area) -> Address {
        let end = self.histogram.skim_each(vm, area, |klass, it| self.sweeper.take(klass, it));
        self.progress.advance(Span::new(area.span.start, end).len());
        end
    }
}
