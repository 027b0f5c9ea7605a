//! This process's memory, for a copy of another process's.

use std::mem;

use anyhow::Result;
use hotcore::memory::{Address, Segment, Span};
use memmap2::{Advice, MmapMut, MmapOptions};

use super::part::{OutsideRuns, Part};
use super::process::Process;
use crate::spans::{gaps, merged, within};

/// The most that one thread copies at a time.
const CHUNK: usize = 2 << 20;

/// Room for a part, of which only the pages that are written take memory.
pub struct Buffer {
    pub part: Part,
    bytes: MmapMut,
    /// The pages that the process did not yield. They are absent from the copy, not zeros.
    unreadable: Vec<Span>,
}

impl Buffer {
    /// A file's bytes are copied at once. The runs are left to the caller.
    pub fn new(process: &Process, part: Part) -> Result<Self> {
        let mut bytes =
            MmapOptions::new().len(part.span.len().try_into()?).no_reserve_swap().map_anon()?;
        if part.rest != OutsideRuns::Zeros {
            // Only a hint, which a kernel without huge pages refuses.
            let _ = bytes.advise(Advice::HugePage);
        }
        let is_file = part.rest == OutsideRuns::File;
        let unreadable = if is_file { process.read(part.span.start, &mut bytes)? } else { vec![] };
        Ok(Self { part, bytes, unreadable: merged(unreadable) })
    }

    /// The same room, for a later plan of the same span.
    pub fn reused_for(self, part: Part) -> Self {
        Self { part, ..self }
    }

    /// Takes note of merged spans that could not be read.
    pub fn leave_out(&mut self, unreadable: &[Span]) {
        self.unreadable.extend(within(unreadable, self.part.span));
        self.unreadable = merged(mem::take(&mut self.unreadable));
    }

    /// The runs, in pieces for threads to fill.
    pub fn chunks(&mut self) -> Vec<(Address, &mut [u8])> {
        let (mut rest, mut at, mut chunks) =
            (&mut self.bytes[..], self.part.span.start, Vec::new());
        for run in &self.part.runs {
            let from_run = &mut mem::take(&mut rest)[Span::new(at, run.start).len() as usize..];
            let bytes;
            (bytes, rest) = from_run.split_at_mut(run.len() as usize);
            let starts = (0..).step_by(CHUNK).map(|offset| run.start + offset);
            chunks.extend(starts.zip(bytes.chunks_mut(CHUNK)));
            at = run.end;
        }
        chunks
    }

    pub fn segments(&self) -> impl Iterator<Item = Segment<'_>> {
        let Part { span, rest, runs, left_out } = &self.part;
        let held = if *rest == OutsideRuns::Absent { runs } else { std::slice::from_ref(span) };
        let held = held.iter().flat_map(|&held| gaps(left_out, held));
        held.flat_map(|held| gaps(&self.unreadable, held)).map(|held| {
            let offset = Span::new(span.start, held.start).len() as usize;
            Segment::new(held.start, &self.bytes[offset..][..held.len() as usize])
        })
    }
}
