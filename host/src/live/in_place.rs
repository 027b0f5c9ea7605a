//! Reading a little of a live JVM while it is paused, with no copy of its heap.

use anyhow::Result;
use hotcore::heap::Findings;
use hotcore::monitor::Attached;

use super::budget::PauseBudget;
use super::library::Library;
use super::process::Process;
use super::remote::RemoteMemory;
use super::running::RunningJvm;

/// Does `work` while the JVM is paused. It is `None` if the JVM cannot be bound by its own tables.
pub fn read_in_place<T: Send>(
    id: i32,
    work: impl Fn(&Attached<'_>, &RemoteMemory<'_>) -> T + Sync,
) -> Result<Option<T>> {
    let process = Process::open(id)?;
    let library = Library::of_jvm(&process)?;
    let (order, mut text) = (library.machine.byte_order(), String::new());
    let memory = || RemoteMemory::new(&process, order);
    let Some(attached) = library.attach(&memory(), &mut text) else { return Ok(None) };

    let jvm = RunningJvm::new(&process, &attached, order);
    jvm.while_heap_is_whole(&mut PauseBudget::of_process(id), |_, between_objects| {
        // The tables hold the values of statics, such as the list of threads, which may have changed.
        let (memory, mut text) = (memory(), String::new());
        let findings = Findings { between_objects: &between_objects, ..Findings::default() };
        Ok(library.attach(&memory, &mut text).map(|it| work(&it.examined(findings), &memory)))
    })
}
