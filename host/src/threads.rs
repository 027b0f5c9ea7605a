//! Searching the heap, on all cores, for what belongs to threads and that no thread leads to.

use std::sync::Mutex;

use foldhash::HashSet;
use hotcore::heap::{Skipped, Tally};
use hotcore::memory::{Address, Memory, Segments};
use hotcore::monitor::{Error, Monitor, Search};
use hotcore::oops::{self, Klass};
use hotcore::threads::{Found, Threads};

use crate::observer::{Observer, Progress, Task};
use crate::spans::total;
use crate::view::View;
use crate::{histogram, parallel};

/// The virtual threads and the owned synchronizers, and what the walk could not read.
pub fn search<M: Memory>(
    jvm: &View<'_>,
    threads: &Threads<'_, M>,
    observer: &dyn Observer,
) -> Search<Vec<Found>> {
    if !threads.seeks_any() {
        return Search { found: Vec::new(), skipped: Ok(Skipped::default()) };
    }
    let (objects, mut skipped) =
        instances(jvm, observer, |klass| threads.seeks(&threads.vm().klass(klass.address())?));
    let mut found = Vec::new();
    for at in objects {
        let object = threads.vm().object(at);
        if let Err(error) = object.and_then(|it| threads.examine(it, &mut |it| found.push(it))) {
            skipped = Err(error.into());
        }
    }
    Search { found, skipped }
}

/// The stack chunks, in which virtual threads keep their frames.
pub fn stack_chunks(jvm: &View<'_>, observer: &dyn Observer) -> Vec<Address> {
    instances(jvm, observer, |klass| klass.symbol()?.is("jdk/internal/vm/StackChunk")).0
}

fn instances(
    jvm: &View<'_>,
    observer: &dyn Observer,
    is_wanted: impl Fn(&Klass<'_, Segments<'_>>) -> Result<bool, oops::Error>,
) -> (Vec<Address>, Result<Skipped, Error<'static>>) {
    let vm = jvm.vm();
    let klasses = vm.klasses().flatten().filter(|it| is_wanted(it) == Ok(true));
    let klasses: HashSet<_> = klasses.map(|it| it.address()).collect();
    let areas = match jvm.areas() {
        Ok(areas) => areas,
        Err(error) => return (Vec::new(), Err(error.into())),
    };
    let slots = histogram::tallies(&vm).map_or(0, |it| it.len());
    let progress =
        Progress::begin(observer, Task::Counting, total(areas.iter().map(|it| &it.span)));
    let objects = Mutex::new(Vec::new());
    let shares = parallel::share(areas, |areas| {
        let (mut tallies, mut found) = (vec![Tally::EMPTY; slots], Vec::new());
        let areas = areas.inspect(|area| progress.advance(area.span.len()));
        let skipped = Monitor::attached(&jvm.attached, &jvm.memory, &mut tallies).search_areas(
            areas,
            |klass| Ok(klasses.contains(&klass.address())),
            |at| {
                found.push(at);
                Ok(())
            },
        );
        objects.lock().expect("no thread panics").append(&mut found);
        skipped
    });
    let skipped = shares
        .into_iter()
        .try_fold(Skipped::default(), |mut all, share| share.map(|it| all += it).map(|()| all));
    (objects.into_inner().expect("no thread panics"), skipped)
}
