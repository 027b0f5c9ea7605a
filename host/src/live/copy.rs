//! A copy of a live JVM's data.
//!
//! All that can be done while the JVM runs is done first: its tables and files are read, and memory
//! for the copy is allocated and touched. The pause then moves only bytes that may have changed.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use hotcore::heap::HeapError;
use hotcore::memory::{Address, Segment, Segments, Span};

use super::budget::PauseBudget;
use super::buffer::Buffer;
use super::library::Library;
use super::part::{OutsideRuns, Part};
use super::pause;
use super::plan::Planner;
use super::process::{Process, value_in};
use super::remote::{Pages, RemoteMemory};
use super::running::RunningJvm;
use crate::elf_writer::write_core;
use crate::observer::{Observer, Progress, Task};
use crate::parallel;
use crate::registers::Registers;
use crate::spans::{merged, total};

/// How much of a JVM is to be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// Its tables and settings, for which a live one need not pause.
    Tables,
    Heap,
}

#[derive(Default)]
pub struct ProcessCopy {
    /// A core of the JVM's machine, with no segments.
    pub header: Vec<u8>,
    pub registers: Registers,
    /// The running threads that are known to have written every header.
    pub between_objects: Vec<Address>,
    buffers: Vec<Buffer>,
    pages: Pages,
}

impl ProcessCopy {
    pub fn of(
        id: i32,
        need: Need,
        budget: &mut PauseBudget,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let process = Process::open(id)?;
        let library = Library::of_jvm(&process)?;
        let mut header = Vec::new();
        write_core(&mut header, library.machine, &[], &[], |_, _| Ok(()))?;

        let (segments, order) = (library.segments(), library.machine.byte_order());
        let memory = RemoteMemory::recording(&process, Segments::new(order, &segments));
        let mut text = String::new();
        let attached = library.attach(&memory, &mut text);
        // A heap that cannot be walked is refused by its collector's name, which the tables give.
        let is_enough = attached.is_some_and(|it| {
            let state = || it.heap().config().map(|config| config.is_at_work(&it.vm(&memory)));
            need == Need::Tables
                || matches!(state(), Some(Err(HeapError::Unsupported(_) | HeapError::UnknownZgc)))
        });
        if is_enough {
            let pages = memory.into_pages();
            return Ok(Self { header, buffers: library.buffers, pages, ..Self::default() });
        }
        let jvm = attached.as_ref().map(|attached| RunningJvm::new(&process, attached, order));
        let planner = Planner::new(&process, &library, attached.as_ref());
        Ok(Self { header, ..copy_in_pause(&process, jvm, &planner, budget, observer)? })
    }

    pub fn segments(&self) -> impl Iterator<Item = Segment<'_>> {
        let pages = self.pages.iter().map(|(&start, page)| Segment::new(start, page));
        self.buffers.iter().flat_map(Buffer::segments).chain(pages)
    }
}

/// Returns a copy with no header.
fn copy_in_pause(
    process: &Process,
    jvm: Option<RunningJvm<'_>>,
    planner: &Planner<'_>,
    budget: &mut PauseBudget,
    observer: &dyn Observer,
) -> Result<ProcessCopy> {
    let parts = planner.parts()?;
    let size = total(parts.iter().flat_map(|part| &part.runs));
    ensure_room(size)?;
    let mut ready = prepare(process, parts, Progress::begin(observer, Task::PreparingCopy, size));

    // An observer may block, as a terminal does, so it is told nothing during the pause.
    let _progress = Progress::begin(observer, Task::Copying, size);
    let mut copy = |registers, between_objects| {
        let buffers = fill(process, planner.parts()?, &mut ready)?;
        Ok(ProcessCopy { registers, between_objects, buffers, ..ProcessCopy::default() })
    };
    match jvm {
        Some(jvm) => jvm.while_heap_is_whole(budget, copy),
        None => pause::during(process.id, |paused| copy(paused.registers(), Vec::new())),
    }
}

/// Makes a buffer for each part, and touches the pages that the pause will fill.
fn prepare(
    process: &Process,
    parts: Vec<Part>,
    progress: Progress<'_>,
) -> BTreeMap<(Span, OutsideRuns), Buffer> {
    let mut ready = BTreeMap::new();
    // A mapping may go while the process runs. One that is still there is tried again in the pause.
    for buffer in parts.into_iter().filter_map(|part| Buffer::new(process, part).ok()) {
        ready.insert((buffer.part.span, buffer.part.rest), buffer);
    }
    let fresh = ready.values_mut().filter(|it| it.part.rest != OutsideRuns::File);
    parallel::share(fresh.flat_map(Buffer::chunks).collect(), |chunks| {
        for (_, chunk) in chunks {
            chunk.iter_mut().step_by(4096).for_each(|byte| *byte = 0);
            progress.advance(chunk.len() as u64);
        }
    });
    ready
}

/// Copies `parts`, into those buffers that are `ready` for them.
fn fill(
    process: &Process,
    parts: Vec<Part>,
    ready: &mut BTreeMap<(Span, OutsideRuns), Buffer>,
) -> Result<Vec<Buffer>> {
    let buffers = parts.into_iter().map(|part| match ready.remove(&(part.span, part.rest)) {
        Some(buffer) => Ok(buffer.reused_for(part)),
        None => Buffer::new(process, part),
    });
    let mut buffers = buffers.collect::<Result<Vec<_>>>()?;
    let chunks = buffers.iter_mut().flat_map(Buffer::chunks).collect();
    let copied = parallel::share(chunks, |chunks| {
        chunks.map(|(at, chunk)| process.read(at, chunk)).collect::<Vec<_>>()
    });
    let unreadable = merged(copied.into_iter().flatten().collect::<Result<Vec<_>>>()?.concat());
    buffers.iter_mut().for_each(|buffer| buffer.leave_out(&unreadable));
    Ok(buffers)
}

/// Sees that the copy does not cost the JVM its life.
fn ensure_room(size: u64) -> Result<()> {
    let free = value_in("/proc/meminfo", "MemAvailable").and_then(|it| it.parse::<u64>().ok());
    let (size, free) = (size >> 20, free.context("/proc/meminfo cannot be read")? >> 10);
    ensure!(
        size <= free,
        "a copy needs {size} MB, and {free} MB are free; read a gcore file of it"
    );
    Ok(())
}
