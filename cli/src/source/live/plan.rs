//! Choosing what to copy from a live JVM.

use anyhow::Result;
use hotcore::config::{Arch, RowKind, Tables};
use hotcore::heap::HeapError;
use hotcore::memory::{Address, CoreFile, Segments, Span};
use hotcore::monitor::Attached;

use super::process::{MappedFile, Mapping, Process};
use super::remote::Remote;
use crate::elf_writer::Machine;
use crate::source::mappings::{FileMapping, archives};
use crate::spans::{gaps, merged, to_pages, within};

/// What a part holds outside its runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rest {
    /// Pages that were never written.
    Zeros,
    /// A file's bytes, which can be copied while the process runs.
    File,
    /// Free heap, which is left out.
    Absent,
}

/// A stretch of addresses, and the runs in it that must be copied at one moment.
pub struct Part {
    pub span: Span,
    pub rest: Rest,
    pub runs: Vec<Span>,
}

/// The used heap, libjvm, the archives, and all other private data but machine code.
pub fn parts(
    process: &Process,
    libjvm: &MappedFile,
    core: &CoreFile<'_>,
    tables: Option<Tables<'_>>,
) -> Result<Vec<Part>> {
    let mut mappings = process.mappings()?;
    mappings.retain(|it| Machine::of_core(core).can_address(it.span));
    let heap = tables.and_then(|tables| heap(process, core, tables, &mappings));
    let reserved = Vec::from_iter(heap.iter().map(|heap| heap.span));
    let files = mappings.iter().filter_map(|it| {
        let (file, offset) = it.file.as_ref()?;
        Some(FileMapping { span: it.span, offset: *offset, path: &file.path })
    });
    let archives = archives(&files.collect::<Vec<_>>());

    let mut parts = Vec::from_iter(heap);
    for mapping in mappings.iter().filter(|it| it.is_private) {
        let rest = match &mapping.file {
            Some((file, _)) if file == libjvm || archives.contains(&*file.path) => Rest::File,
            None if mapping.is_writable && !mapping.is_code => Rest::Zeros,
            _ => continue,
        };
        for span in gaps(&reserved, mapping.span) {
            let runs = if mapping.is_writable { process.written(span)? } else { Vec::new() };
            parts.push(Part { span, rest, runs });
        }
    }
    Ok(parts)
}

/// The heap's reserved addresses and the used ones. Without this it is copied like any other data.
fn heap(
    process: &Process,
    core: &CoreFile<'_>,
    tables: Tables<'_>,
    mappings: &[Mapping],
) -> Option<Part> {
    let memory = Remote::new(process, Segments::new(core.byte_order(), &[]));
    let arch = Arch::from_elf(core.machine(), core.byte_order());
    let attached = Attached::to(arch, tables, &memory).ok()?;
    let offset = |name| tables.find(RowKind::Offset, name).map(|row| row.number);
    let word = |at| Address::load(&memory, at, core.word_size()).ok();
    let heap =
        word(Address::new(tables.find(RowKind::Static, "Universe::_collectedHeap")?.number))?;
    let region = heap + offset("CollectedHeap::_reserved")?;
    let words = word(region + offset("MemRegion::_word_size")?)?.get();
    let span = Span::sized(
        word(region + offset("MemRegion::_start")?)?,
        words.checked_mul(core.word_size())?,
    );

    let mut used = Vec::new();
    let areas = attached.heap().areas(&attached.vm(&memory), |area| {
        used.push(to_pages(area.span));
        Ok::<(), HeapError>(())
    });
    areas.ok()?;
    // Whatever was read to find the areas will be read again from the copy.
    used.extend(memory.into_pages().into_keys().map(|page| to_pages(Span::sized(page, 1))));
    let (used, readable) = (merged(used), merged(mappings.iter().map(|it| it.span).collect()));
    let runs = within(&readable, span).flat_map(|readable| within(&used, readable)).collect();
    (!span.is_empty()).then_some(Part { span, rest: Rest::Absent, runs })
}
