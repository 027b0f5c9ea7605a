//! A copy of a live JVM's data.
//!
//! All that can be done while the JVM runs is done first: its tables and files are read, and memory
//! for the copy is allocated and touched. The pause then moves only bytes that may have changed.

mod buffer;
mod library;
mod moment;
mod patience;
mod pause;
mod plan;
mod process;
mod remote;

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, ensure};
use hotcore::config::{Arch, Libjvm, Tables, export_tables};
use hotcore::memory::{Address, CoreFile, Segment, Segments, Span};
use hotcore::monitor::Attached;

use self::buffer::Buffer;
use self::library::Library;
use self::moment::Watched;
pub use self::patience::Patience;
use self::plan::{Part, Rest};
use self::process::{Process, value_in};
use self::remote::Remote;
use super::Need;
use super::allocating::Code;
use crate::elf_writer::write_core;
use crate::spans::{merged, total};
use crate::{parallel, progress};

#[derive(Default)]
pub struct Copy {
    /// A core of the JVM's machine, with no segments.
    pub header: Vec<u8>,
    /// For each thread, its general registers and then its float ones.
    pub registers: Vec<Vec<u8>>,
    /// The running threads that are known to have written every header.
    pub between_objects: Vec<Address>,
    buffers: Vec<Buffer>,
    pages: BTreeMap<Address, Vec<u8>>,
}

impl Copy {
    pub fn of(id: i32, need: Need, patience: &mut Patience) -> Result<Self> {
        let process = Process::open(id)?;
        let Library { file, machine, buffers: libjvm } = Library::of_jvm(&process)?;
        let mut header = Vec::new();
        write_core(&mut header, machine, &[], &[], |_, _| Ok(()))?;
        let core = CoreFile::parse(&header)?;

        let segments: Vec<_> = libjvm.iter().flat_map(Buffer::segments).collect();
        let known = Segments::new(core.byte_order(), &segments);
        let (memory, mut text) = (Remote::new(&process, known), String::new());
        let exported = Libjvm::find(&known).and_then(|it| {
            export_tables(&memory, it.word_size(), &|name| it.symbol(name), &mut text).ok()
        });
        let tables = exported.and_then(|()| Tables::parse(&text).ok());
        let arch = Arch::from_elf(core.machine(), core.byte_order());
        let attached = tables.and_then(|it| Attached::to(arch, it, &memory).ok());
        if need == Need::Tables && attached.is_some() {
            let pages = memory.into_pages();
            return Ok(Self { header, buffers: libjvm, pages, ..Self::default() });
        }
        let (attached, order) = (attached.as_ref(), core.byte_order());
        let watched = attached.map(|attached| Watched {
            process: &process,
            attached,
            order,
            code: Code::of(attached, &memory),
        });
        let plan = || plan::parts(&process, &file, &core, attached);
        let copy = at_one_moment(&process, watched, patience, plan)?;
        Ok(Self { header, ..copy })
    }

    pub fn segments(&self) -> impl Iterator<Item = Segment<'_>> {
        let pages = self.pages.iter().map(|(&start, page)| Segment::new(start, page));
        self.buffers.iter().flat_map(Buffer::segments).chain(pages)
    }
}

/// Returns a copy with no header.
fn at_one_moment(
    process: &Process,
    watched: Option<Watched<'_>>,
    patience: &mut Patience,
    plan: impl Fn() -> Result<Vec<Part>> + Sync,
) -> Result<Copy> {
    let parts = plan()?;
    let size = total(parts.iter().flat_map(|part| &part.runs));
    ensure_room(size)?;
    let bar = progress::bar("preparing to copy", size);
    let mut ready = BTreeMap::new();
    // A mapping may go while the process runs. One that is still there is tried again below.
    for buffer in parts.into_iter().filter_map(|part| Buffer::new(process, part).ok()) {
        ready.insert((buffer.part.span, buffer.part.rest), buffer);
    }
    let fresh = ready.values_mut().filter(|it| it.part.rest != Rest::File);
    parallel::share(fresh.flat_map(Buffer::chunks).collect(), |chunks| {
        for (_, chunk) in chunks {
            chunk.iter_mut().step_by(4096).for_each(|byte| *byte = 0);
            bar.inc(chunk.len() as u64);
        }
    });
    // A terminal can block, so nothing is drawn during the pause.
    bar.set_message("copying");

    let mut copy = |registers, between_objects| {
        let buffers = fill(process, plan()?, &mut ready)?;
        Ok(Copy { registers, between_objects, buffers, ..Copy::default() })
    };
    match watched {
        Some(watched) => watched.at_good_moment(patience, copy),
        None => pause::during(process.id, |paused| copy(paused.registers(), Vec::new())),
    }
}

/// Copies `parts`, into those buffers that are `ready` for them.
fn fill(
    process: &Process,
    parts: Vec<Part>,
    ready: &mut BTreeMap<(Span, Rest), Buffer>,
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
    // Should a container's limit be met instead, the kernel then ends the tool first.
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
    Ok(())
}
