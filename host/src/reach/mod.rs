//! Tracing a heap, to tell live objects from dead ones where the collector has wiped its marks.

pub mod scan;
mod tracer;

use hotcore::heap::{Collector, Heap, HeapError, Reach, Reached};
use hotcore::memory::{Address, Memory, Span};
use hotcore::oops::{Error, Vm};
use hotcore::threads::{Holder, StackError, Threads};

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
    let cached_vm = jvm.attached.vm(&cached);
    let mut tracer = Tracer::new(vm, cached_vm, bounds);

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

    let threads = Threads::new(&jvm.attached, &cached_vm, jvm.registers).ok()?;
    let (mut sure, mut unsure) = in_threads(&threads)?;
    // A virtual thread's frames may lead to further chunks.
    loop {
        tracer.follow(std::mem::take(&mut sure), Reach::Surely).ok()?;
        let chunks = std::mem::take(&mut tracer.chunks);
        if chunks.is_empty() {
            break;
        }
        for chunk in chunks {
            match in_chunk(&threads, chunk.start) {
                Ok(objects) => sure.extend(objects),
                Err(_) => scan::words(&vm, chunk, |held| unsure.push(held)),
            }
        }
    }
    // Nothing says whether ZGC has mended what a scan finds, so it may mean either object.
    let both = unsure.into_iter().flat_map(|held| [held, vm.relocated(held).unwrap_or(held)]);
    let roots = both.filter(|&object| bounds.contains(object)).collect();
    tracer.follow(roots, Reach::Perhaps).ok()?;
    Some(tracer.reached)
}

/// The objects that platform threads hold for certain, and those that they may hold. It is `None` if
/// the source lacks a running thread's registers.
fn in_threads<M: Memory>(threads: &Threads<'_, M>) -> Option<(Vec<Address>, Vec<Address>)> {
    let (mut sure, mut unsure, mut is_complete) = (Vec::new(), Vec::new(), true);
    let listed = threads.for_each_platform_thread::<Error>(|thread| {
        let mut in_frames = Vec::new();
        let walked = thread.for_each_root(
            &mut |frame| frame.for_each_reference(&mut |it| in_frames.push(it.address())),
            &mut |at, holder| {
                if holder == Holder::Unmapped { unsure.push(at) } else { sure.push(at) }
            },
        );
        is_complete &= walked != Err(StackError::NoRegisters);
        if walked.is_ok() { &mut sure } else { &mut unsure }.extend(in_frames);
        Ok(())
    });
    (listed.is_ok() && is_complete).then_some((sure, unsure))
}

/// The objects that the frames in a stack chunk hold.
pub fn in_chunk<M: Memory>(
    threads: &Threads<'_, M>,
    chunk: Address,
) -> Result<Vec<Address>, StackError> {
    let mut objects = Vec::new();
    threads.for_each_frame_in_chunk(threads.vm().object(chunk)?, &mut |frame| {
        frame.for_each_reference(&mut |object| objects.push(object.address()))
    })?;
    Ok(objects)
}
