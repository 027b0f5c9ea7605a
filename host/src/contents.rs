//! The bytes that an open JVM owns.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use hotcore::config::snapshot;
use hotcore::exec::Image;
use hotcore::memory::{CoreFile, Segment, Segments};

use crate::file::MappedBytes;
use crate::live::ProcessCopy;
use crate::omitted::Omitted;
use crate::registers::Registers;

const NO_JVM: &str = "this command needs a JVM, and that is an image of a Java program";

pub enum Contents {
    Core { file: MappedBytes, omitted: Omitted, registers: Registers },
    Snapshot { file: MappedBytes, registers: Registers },
    Process(ProcessCopy),
}

impl Contents {
    /// A file's, with the pages that it omits. Those of libjvm are not missed if the user `has_tables`.
    pub fn of_file(file: MappedBytes, sysroot: Option<&Path>, has_tables: bool) -> Result<Self> {
        ensure!(!Image::is_image(&file), NO_JVM);
        let core = CoreFile::parse(&file);
        file.ensure_unchanged()?;
        let core = core?;
        let registers = Registers::of_core(&core);
        if !matches!(snapshot::read_note(&core), Ok(None)) {
            return Ok(Self::Snapshot { file, registers });
        }
        let segments = sorted(core.segments());
        let memory = Segments::new(core.byte_order(), &segments);
        let omitted = Omitted::find(&core, memory, sysroot, has_tables);
        Ok(Self::Core { file, omitted, registers })
    }

    /// For a process this is only a header.
    pub fn core(&self) -> Result<CoreFile<'_>> {
        Ok(CoreFile::parse(match self {
            Self::Core { file, .. } | Self::Snapshot { file, .. } => file,
            Self::Process(copy) => &copy.header,
        })?)
    }

    /// By address.
    pub fn segments(&self) -> Result<Vec<Segment<'_>>> {
        if let Self::Process(copy) = self {
            return Ok(sorted(copy.segments()));
        }
        let mut segments = sorted(self.core()?.segments());
        if let Self::Core { omitted, .. } = self {
            omitted.fill(&mut segments);
        }
        Ok(segments)
    }

    pub const fn registers(&self) -> &Registers {
        match self {
            Self::Core { registers, .. } | Self::Snapshot { registers, .. } => registers,
            Self::Process(copy) => &copy.registers,
        }
    }

    /// Why files that a core needs supply nothing.
    pub fn missing_files(&self) -> &[anyhow::Error] {
        match (self, self.core()) {
            // A file cannot be checked against a core that is cut off, and is not what that lacks.
            (Self::Core { omitted, .. }, Ok(core)) if core.missing_bytes() == 0 => &omitted.lacks,
            _ => &[],
        }
    }

    /// Fails if a file has changed since it was opened. `name` is the source's.
    pub fn ensure_unchanged(&self, name: &str) -> Result<()> {
        if let Self::Core { file, .. } | Self::Snapshot { file, .. } = self {
            file.ensure_unchanged().with_context(|| name.to_owned())?;
        }
        if let Self::Core { omitted, .. } = self { omitted.ensure_unchanged() } else { Ok(()) }
    }
}

fn sorted<'a>(segments: impl Iterator<Item = Segment<'a>>) -> Vec<Segment<'a>> {
    let mut segments = Vec::from_iter(segments);
    segments.sort_unstable_by_key(|segment| segment.span().start);
    segments
}
