//! Choosing what to copy from a live JVM.

use anyhow::Result;
use hotcore::jvm::Attached;
use hotcore::memory::{Address, Segments, Span};

use super::direct_buffers::DirectBuffers;
use super::library::Library;
use super::part::{OutsideRuns, Part};
use super::process::{Mapping, Process};
use super::remote::RemoteMemory;
use crate::mappings::{FileMapping, archives};
use crate::spans::{gaps, merged, to_pages, within};

/// So large that the plan made in the pause mostly has the spans of the one made before it.
const STRETCH: u64 = 1 << 30;

pub struct Planner<'a> {
    process: &'a Process,
    libjvm: &'a Library,
    attached: Option<&'a Attached<'a>>,
    direct_buffers: Option<DirectBuffers>,
}

impl<'a> Planner<'a> {
    pub fn new(
        process: &'a Process,
        libjvm: &'a Library,
        attached: Option<&'a Attached<'a>>,
    ) -> Self {
        let memory = RemoteMemory::new(process, libjvm.machine.byte_order());
        let direct_buffers = attached.and_then(|it| DirectBuffers::bind(&it.vm(&memory)));
        Self { process, libjvm, attached, direct_buffers }
    }

    /// The used heap, libjvm, the archives, and all other private data but direct buffers,
    /// as the process has them now.
    pub fn parts(&self) -> Result<Vec<Part>> {
        let mut mappings = self.process.mappings()?;
        mappings.retain(|it| self.libjvm.machine.can_address(it.span));
        let (heap, direct) =
            (self.heap(&mappings).unwrap_or_default(), self.direct_pages().unwrap_or_default());
        let reserved = Vec::from_iter(heap.iter().map(|heap| heap.span));
        let files = mappings.iter().filter_map(|it| {
            let (file, offset) = it.file.as_ref()?;
            Some(FileMapping { span: it.span, offset: *offset, path: &file.path })
        });
        let archives = archives(&files.collect::<Vec<_>>());

        let mut parts = heap;
        for mapping in mappings.iter().filter(|it| it.is_private) {
            let rest = match &mapping.file {
                Some((file, _)) if *file == self.libjvm.file || archives.contains(&*file.path) => {
                    OutsideRuns::File
                }
                // qemu-user write-protects the pages of machine code that it has translated.
                None => OutsideRuns::Zeros,
                _ => continue,
            };
            for span in gaps(&reserved, mapping.span) {
                let may_differ = mapping.is_writable || rest == OutsideRuns::Zeros;
                let written = if may_differ { self.process.written(span)? } else { vec![] };
                let runs = written.into_iter().flat_map(|run| gaps(&direct, run)).collect();
                parts.push(Part { span, rest, runs, left_out: within(&direct, span).collect() });
            }
        }
        Ok(parts)
    }

    fn direct_pages(&self) -> Option<Vec<Span>> {
        let memory = RemoteMemory::new(self.process, self.libjvm.machine.byte_order());
        let direct_buffers = self.direct_buffers.as_ref()?;
        Some(direct_buffers.pages(&self.attached?.refreshed(&memory).vm(&memory)))
    }

    /// The heap's reserved addresses and the used ones. Without this it is copied like any other data.
    fn heap(&self, mappings: &[Mapping]) -> Option<Vec<Part>> {
        let nothing = Segments::new(self.libjvm.machine.byte_order(), &[]);
        let memory = RemoteMemory::recording(self.process, nothing);
        let (vm, config) = (self.attached?.vm(&memory), self.attached?.heap().config()?);
        let (reserved, mut used) = (config.reserved_span(&vm).ok()?, Vec::new());
        config.for_each_used(&vm, |span| used.push(to_pages(span))).ok()?;
        let spans = if reserved.is_empty() { stretches_around(&used) } else { vec![reserved] };
        // Whatever was read to find the areas will be read again from the copy.
        used.extend(memory.into_pages().into_keys().map(|page| to_pages(Span::sized(page, 1))));
        let (used, readable) = (merged(used), merged(mappings.iter().map(|it| it.span).collect()));
        let parts = spans.into_iter().map(|span| {
            let runs = within(&readable, span).flat_map(|readable| within(&used, readable));
            Part::new(span, OutsideRuns::Absent, runs.collect())
        });
        Some(parts.collect())
    }
}

/// Whole stretches that cover what is `used` of ZGC's heap, whose pages lie far apart.
fn stretches_around(used: &[Span]) -> Vec<Span> {
    let round_out = |span: &Span| {
        let [first, last] = [span.start, span.end].map(|at| at.get() / STRETCH * STRETCH);
        Span::new(Address::new(first), Span::sized(Address::new(last), STRETCH).end)
    };
    merged(used.iter().map(round_out).collect())
}
