//! Reading a little of a live JVM while it is paused, with no copy of its heap.

use anyhow::Result;
use hotcore::heap::{Findings, HeapError, Histogram, walk};
use hotcore::jvm::Attached;
use hotcore::memory::{Address, Span};

use super::budget::PauseBudget;
use super::library::Library;
use super::process::Process;
use super::remote::RemoteMemory;
use super::running::RunningJvm;
use crate::histogram;

/// An object with less than this before it in its area is quickly walked to in the pause.
const LONG_WALK: u64 = 4 << 20;

/// Does `work` on the object at `subject` while the JVM is paused. It is `None` if the JVM cannot be
/// bound by its own tables.
pub fn read_in_place<T: Send>(
    id: i32,
    subject: Address,
    work: impl Fn(&Attached<'_>, &RemoteMemory<'_>) -> T + Sync,
) -> Result<Option<T>> {
    let process = Process::open(id)?;
    let library = Library::of_jvm(&process)?;
    let (order, mut text) = (library.machine.byte_order(), String::new());
    let memory = || RemoteMemory::new(&process, order);
    let Some(attached) = library.attach(&memory(), &mut text) else { return Ok(None) };

    let walked_after = walk_ahead(&attached, &memory(), subject);
    let jvm = RunningJvm::new(&process, &attached, order);
    jvm.while_heap_is_whole(&mut PauseBudget::of_process(id), |_, between_objects| {
        // The tables hold the values of statics, such as the list of threads, which may have changed.
        let (memory, mut text) = (memory(), String::new());
        Ok(library.attach(&memory, &mut text).map(|attached| {
            let is_current =
                walked_after.is_some() && walked_after == collections(&attached, &memory);
            let object_start = is_current.then_some(subject);
            let findings =
                Findings { reached: None, between_objects: &between_objects, object_start };
            work(&attached.examined(findings), &memory)
        }))
    })
}

/// Walks an old generation up to `subject` while the JVM runs, to keep that out of the pause. If an
/// object ends there, it returns the count of collections for which that holds.
fn walk_ahead(attached: &Attached<'_>, memory: &RemoteMemory<'_>, subject: Address) -> Option<u32> {
    let (vm, count, mut before) = (attached.vm(memory), collections(attached, memory)?, None);
    let listed = attached.heap().areas(&vm, |area| {
        if area.is_settled() && area.span.contains(subject) {
            before = Some(Span::new(area.span.start, subject));
        }
        Ok::<_, HeapError>(())
    });
    let before = listed.ok().and(before).filter(|it| it.len() >= LONG_WALK)?;
    let mut tallies = histogram::tallies(&vm).ok()?;
    let skipped = walk(&vm, before.into(), &mut Histogram::new(&mut tallies)).ok()?;
    skipped.is_nothing().then_some(count)
}

fn collections(attached: &Attached<'_>, memory: &RemoteMemory<'_>) -> Option<u32> {
    attached.heap().config()?.collection_count(&attached.vm(memory)).ok()
}
