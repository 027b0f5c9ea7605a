//! Choosing what to copy from a live JVM.

use anyhow::Result;
use hotcore::memory::{CoreFile, Segments, Span};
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
    attached: Option<&Attached<'_>>,
) -> Result<Vec<Part>> {
    let mut mappings = process.mappings()?;
    mappings.retain(|it| Machine::of_core(core).can_address(it.span));
    let heap = attached.and_then(|attached| heap(process, core, attached, &mappings));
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
    attached: &Attached<'_>,
    mappings: &[Mapping],
) -> Option<Part> {
    let memory = Remote::new(process, Segments::new(core.byte_order(), &[]));
    let (vm, config) = (attached.vm(&memory), attached.heap().config()?);
    let (span, mut used) = (config.reserved_span(&vm).ok()?, Vec::new());
    config.for_each_used(&vm, |span| used.push(to_pages(span))).ok()?;
    // Whatever was read to find the areas will be read again from the copy.
    used.extend(memory.into_pages().into_keys().map(|page| to_pages(Span::sized(page, 1))));
    let (used, readable) = (merged(used), merged(mappings.iter().map(|it| it.span).collect()));
    let runs = within(&readable, span).flat_map(|readable| within(&used, readable)).collect();
    (!span.is_empty()).then_some(Part { span, rest: Rest::Absent, runs })
}
