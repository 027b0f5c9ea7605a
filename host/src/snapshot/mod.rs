//! Writing snapshots.

mod fillers;
mod keep;
mod metadata;
mod objects;
mod recorder;
mod survey;
mod threads;

use std::io::{BufWriter, Write};

use anyhow::Result;
use hotcore::config::snapshot;
use hotcore::heap::{Entry, Inventory};
use hotcore::memory::{Address, Memory, Segments, Span};
use hotcore::monitor::Answer;

use self::keep::Kept;
use crate::elf_writer::{Machine, write_core, write_zeros};
use crate::histogram::ClassHistogram;
use crate::observer::{Observer, Progress, Task};
use crate::spans::{merged, to_pages, total, within};
use crate::view::View;

/// Writes a snapshot of the objects that were `counted`, and warns of what it lacks.
pub fn write(
    jvm: &View<'_>,
    counted: &ClassHistogram,
    file: &mut dyn Write,
    observer: &dyn Observer,
) -> Result<Answer> {
    let Kept { spans, objects, fillers, registers, lack } = keep::what_readers_need(jvm, counted)?;
    let mut tables = String::new();
    snapshot::write_note(jvm.attached.tables(), &mut tables)?;
    let withheld = fillers.iter().map(|filler| Entry::Withheld(filler.array));
    let entries = lack.as_deref().map(Entry::Partial).into_iter().chain(objects.entries());
    let inventory: String = entries.chain(withheld).map(|entry| format!("{entry}\n")).collect();

    let signal = registers.signal.map(|it| jvm.memory.byte_order().convert(it).to_ne_bytes());
    let mut notes = vec![
        (snapshot::NOTE_TYPE, tables.as_bytes()),
        (Inventory::NOTE_TYPE, inventory.as_bytes()),
    ];
    notes.extend(registers.sets.iter().map(|set| (snapshot::REGISTERS_NOTE_TYPE, set.as_slice())));
    notes.extend(signal.iter().map(|it| (snapshot::SIGNAL_NOTE_TYPE, it.as_slice())));

    let pages = merged(spans.iter().chain(&objects.areas).map(|&span| to_pages(span)).collect());
    let segments = present(&pages, &jvm.memory);
    let progress = Progress::begin(observer, Task::Writing, total(&segments));
    let mut out = BufWriter::with_capacity(1 << 20, progress.meter(file));
    write_core(&mut out, Machine::of_core(&jvm.core), &notes, &segments, |segment, out| {
        let source = jvm.memory.bytes_from(segment.start)?;
        let offset = |at: Address| Span::new(segment.start, at).len();
        let (mut written, mut blanks) = (0, objects.blank_words(segment).peekable());
        for part in within(&spans, segment).chain([Span::new(segment.end, segment.end)]) {
            while let Some((at, word)) = blanks.next_if(|&(at, _)| at + 8 <= part.start) {
                write_zeros(out, offset(at) - written)?;
                out.write_all(&jvm.memory.byte_order().convert(word).to_ne_bytes())?;
                written = offset(at + 8);
            }
            write_zeros(out, offset(part.start) - written)?;
            written = offset(part.end);
            out.write_all(&source[offset(part.start) as usize..written as usize])?;
        }
        Ok(())
    })?;
    out.flush()?;
    drop(progress);

    Ok(lack.map_or(Answer::Whole, |lack| {
        observer.warn(&format!("the snapshot is not whole: {lack}"));
        Answer::Partial
    }))
}

/// The parts of merged `spans` that `memory` has, each within one of its segments.
fn present(spans: &[Span], memory: &Segments<'_>) -> Vec<Span> {
    let segments = memory.as_slice();
    let next_starts = segments.iter().skip(1).map(|next| next.span().start);
    // In a damaged core segments may overlap, and then the later one is read.
    let bounds = segments.iter().zip(next_starts.chain([Address::new(u64::MAX)]));
    let bounds = bounds.map(|(it, next)| Span::new(it.span().start, it.span().end.min(next)));
    bounds.filter(|it| !it.is_empty()).flat_map(|it| within(spans, it)).collect()
}
