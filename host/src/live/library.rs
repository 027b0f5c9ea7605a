//! Finding the file that holds a process's JVM.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use hotcore::config::{Libjvm, Tables, export_tables};
use hotcore::jvm::Attached;
use hotcore::memory::{Memory, Segment, Segments, Span};

use super::buffer::Buffer;
use super::part::{OutsideRuns, Part};
use super::process::{MappedFile, Process};
use crate::elf_writer::Machine;
use crate::mappings::is_libjvm;
use crate::spans::total;

/// A copy of a library or program, as it is loaded.
pub struct Library {
    pub file: MappedFile,
    /// Under an emulator the program is the host's, and only libjvm is the VM's.
    pub machine: Machine,
    pub buffers: Vec<Buffer>,
}

impl Library {
    /// The one that exports HotSpot's tables. It may have any name or none, and may be the program.
    pub fn of_jvm(process: &Process) -> Result<Self> {
        let mut files = BTreeMap::<_, Vec<Span>>::new();
        for mapping in process.mappings()?.into_iter().filter(|it| it.is_private) {
            if let Some((file, _)) = mapping.file {
                files.entry(file).or_default().push(mapping.span);
            }
        }
        // Each try costs a copy, so the likely and the cheap come first.
        let mut files = Vec::from_iter(files);
        files.sort_by_cached_key(|(file, spans)| (!is_libjvm(&file.path), total(spans)));
        for (file, spans) in files {
            let mut header = [0; 64];
            process.read(spans[0].start, &mut header)?;
            let Ok(machine) = Machine::of_library(&header) else { continue };
            let parts = spans.iter().map(|&span| Part::new(span, OutsideRuns::File, Vec::new()));
            let buffers = parts.map(|it| Buffer::new(process, it)).collect::<Result<Vec<_>>>()?;
            let segments: Vec<_> = buffers.iter().flat_map(Buffer::segments).collect();
            if Libjvm::find(&Segments::new(machine.byte_order(), &segments)).is_some() {
                return Ok(Self { file, machine, buffers });
            }
        }
        bail!("no JVM found: nothing that the process has loaded exports gHotSpotVMStructs")
    }

    pub fn segments(&self) -> Vec<Segment<'_>> {
        self.buffers.iter().flat_map(Buffer::segments).collect()
    }

    /// Binds the JVM as `memory` has it now, and writes its tables to `text`.
    pub fn attach<'t>(&self, memory: &impl Memory, text: &'t mut String) -> Option<Attached<'t>> {
        let segments = self.segments();
        let libjvm = Libjvm::find(&Segments::new(self.machine.byte_order(), &segments))?;
        export_tables(memory, libjvm.word_size(), &|name| libjvm.symbol(name), text).ok()?;
        Attached::to(self.machine.arch(), Tables::parse(text).ok()?, memory).ok()
    }
}
