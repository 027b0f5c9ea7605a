//! Tracing a heap, to tell live objects from dead ones where the collector has wiped its marks.

pub mod scan;
mod tracer;

use hotcore::heap::{Collector, Heap, HeapError, Reach, Reached};
use hotcore::memory::{Memory, Span};
use hotcore::oops::Vm;

use self::tracer::Tracer;
use crate::cached_segments::CachedSegments;
use crate::view::View;

/// The largest heap that is traced. Only the pages of the outcome that are written take memory.
const LARGEST: u64 = 1 << 40;

/// The addresses that hold objects, if a walk of this heap needs it traced.
pub fn span_to_trace(vm: &Vm<'_, impl Memory>, heap: Heap<'_>) -> Option<Span> {
    let wipes_marks = matches!(heap.collector()?, Collector::Shenandoah | Collector::Z);
    if matches!(heap, Heap::Captured(..)) || !wipes_marks {
        return None;
    }
    let (mut is_needed, mut bounds) = (false, None);
    let listed = heap.areas(vm, |area| {
        is_needed |= area.needs_tracing();
        bounds.get_or_insert(area.span).end = area.span.end;
        Ok::<_, HeapError>(())
    });
    listed.ok().and(bounds).filter(|it| is_needed && it.len() <= LARGEST)
}

/// What can be reached in the JVM's heap, if a walk needs that and every root can be found.
pub fn trace(jvm: &View<'_>) -> Option<Reached<Vec<u8>>> {
    let (vm, heap, cached) = (jvm.vm(), jvm.attached.heap(), CachedSegments::new(jvm.memory));
    let (config, bounds) = (heap.config()?, span_to_trace(&vm, heap)?);
    let mut tracer = Tracer::new(vm, jvm.attached.vm(&cached), bounds);

    let mut roots = Vec::new();
    config.for_each_handle(&vm, |object| roots.push(object)).ok()?;
    tracer.follow(roots, Reach::Surely).ok()?;
    // Had a sort of handle been missed, one of these would not be reached.
    let mut witnesses = vec![vm.klass(vm.roots().ok()?.class_klass).ok()?.mirror().ok()?.address()];
    config
        .for_each_thread(&vm, |thread| {
            witnesses.extend(thread.object().map(|it| it.address()));
            Ok(())
        })
        .ok()?;
    witnesses.iter().all(|&it| tracer.reached.of(it) == Reach::Surely).then_some(())?;

    let mut roots = std::mem::take(&mut tracer.in_frames);
    scan::threads(jvm, |held| roots.push(held))?;
    // Nothing says whether ZGC has mended what a scan finds, so it may mean either object.
    let both = roots.into_iter().flat_map(|held| [held, vm.relocated(held).unwrap_or(held)]);
    let roots = both.filter(|&object| bounds.contains(object)).collect();
    tracer.follow(roots, Reach::Perhaps).ok()?;
    Some(tracer.reached)
}
