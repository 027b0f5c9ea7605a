//! Choosing what a snapshot holds.

use std::collections::BTreeSet;

use anyhow::Result;
use hotcore::heap::Tally;
use hotcore::jvm::Attached;
use hotcore::memory::Span;
use hotcore::oops::Error;

use super::fillers::Filler;
use super::metadata::{Keeper, Metadata};
use super::objects::Objects;
use super::recorder::Recorder;
use super::survey::Survey;
use super::threads::read_threads;
use crate::histogram::ClassHistogram;
use crate::registers::Registers;
use crate::spans::{gaps, merged};
use crate::view::View;

/// What goes into a snapshot.
pub struct Kept {
    /// The bytes that are copied, by address.
    pub spans: Vec<Span>,
    pub objects: Objects,
    pub fillers: Vec<Filler>,
    pub registers: Registers,
    /// Why the snapshot will give partial answers.
    pub lack: Option<String>,
}

/// The snapshot is to answer as its source did when it was `counted`.
pub fn what_readers_need(jvm: &View<'_>, counted: &ClassHistogram) -> Result<Kept> {
    let (arch, tables) = (jvm.attached.binding().arch(), jvm.attached.tables());
    let recorder = Recorder::new(jvm.memory);
    let attached = Attached::to(arch, *tables, &recorder)?;
    let metadata = Metadata::bind(arch, tables, &recorder)?;
    let keeper = Keeper::new(attached.vm(&recorder), metadata);
    let (direct, heap) = (jvm.vm(), jvm.attached.heap());

    let mut klasses: BTreeSet<_> = counted.classes.iter().map(Tally::klass).collect();
    let areas = jvm.areas()?;
    let used = merged(areas.iter().map(|area| area.span).collect());
    let Survey { objects, mirrors, locked, fillers } = Survey::of(jvm, areas, &klasses)?;
    mirrors.into_iter().try_for_each(|mirror| keeper.mirrored(&direct, mirror, &mut klasses))?;
    locked.into_iter().try_for_each(|object| keeper.lock(object))?;

    let (mut loaded, mut kept, mut problems) = (Vec::new(), BTreeSet::new(), Vec::new());
    for klass in keeper.vm.klasses() {
        problems.extend(klass.map(|klass| loaded.push(klass.address())).err());
    }
    problems.extend(keeper.with_related(loaded, &mut kept));
    // The rest are arrays of primitives, and unloaded classes, whose metadata may be gone.
    keeper.with_related(klasses.into_iter().collect(), &mut kept);
    keeper.statics(tables);
    let end = used.last().map(|it| it.end).unwrap_or_default();
    problems.extend(
        direct.for_each_forwarding_span(end, |it| recorder.keep(it)).err().map(Error::from),
    );
    // Only an injected field is sure to have its symbol in the core.
    for index in 1..keeper.vm.layout().vm_symbol_limit().min(u16::MAX.into()) {
        let _ = keeper.vm.vm_symbol(index as u32).and_then(|symbol| symbol.text());
    }
    attached.binding().version(&recorder);
    hotcore::monitor::read_launch(&attached, &recorder);
    let registers = read_threads(jvm, &attached, &recorder);

    let cut_off = (jvm.core.missing_bytes() > 0).then(|| "the core is cut off".to_owned());
    let skipped = counted.skipped;
    let lack = (!skipped.is_nothing()).then(|| skipped.explain(&direct, &heap).to_string());
    let lack = lack.or(problems.first().map(Error::to_string)).or(cut_off);
    let withheld = merged(fillers.iter().map(|filler| filler.elements).collect());
    // A running thread points into free memory between objects, where the snapshot has its blanks.
    let in_heap = merged([&used[..], &objects.areas].concat());
    let outside = recorder.take_spans().into_iter().flat_map(|span| gaps(&in_heap, span));
    let spans = outside.chain(objects.runs.iter().flat_map(|&run| gaps(&withheld, run))).collect();
    Ok(Kept { spans: merged(spans), objects, fillers, registers, lack })
}
