//! `hotcore capture`.

mod keep;
mod recorder;

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use hotcore::config::snapshot;
use hotcore::memory::{Address, Segments, Span};
use hotcore::monitor::Answer;

use crate::elf_writer::{Machine, write_core, write_zeros};
use crate::output::note;
use crate::progress;
use crate::source::{Jvm, Source};
use crate::spans::{merged, to_pages, total, within};
use crate::whole_file::{Readers, WholeFile};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Where to write the snapshot. Only its owner can read it, since a heap holds secrets
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<u8> {
    if let Ok(existing) = args.output.canonicalize() {
        let is_source = args.source.path.canonicalize().is_ok_and(|source| source == existing);
        ensure!(!is_source, "the snapshot would replace its source, which holds more");
    }
    let file = WholeFile::create(&args.output, Readers::Owner)?;
    let answer = args.source.open(|jvm| write_snapshot(jvm, &file))?;
    file.finish()?;
    Ok(answer.status())
}

/// Writes a snapshot, and says on standard error what it lacks.
pub fn write_snapshot(jvm: &Jvm<'_>, file: impl Write) -> Result<Answer> {
    let (kept, problem) = keep::what_readers_need(jvm)?;
    let mut tables = String::new();
    snapshot::write_note(jvm.attached.tables(), &mut tables)?;

    let mut out = BufWriter::with_capacity(1 << 20, file);
    let pages = merged(kept.iter().map(|&span| to_pages(span)).collect());
    let segments = present(&pages, &jvm.memory);
    let bar = progress::bar("writing", total(&segments));
    write_core(
        &mut bar.wrap_write(&mut out),
        Machine::of_core(&jvm.core),
        Some(&tables),
        &segments,
        |segment, out| {
            let source = jvm.memory.bytes_from(segment.start)?;
            let offset = |at: Address| Span::new(segment.start, at).len();
            let mut written = 0;
            for part in within(&kept, segment) {
                write_zeros(out, offset(part.start) - written)?;
                written = offset(part.end);
                out.write_all(&source[offset(part.start) as usize..written as usize])?;
            }
            Ok(write_zeros(out, segment.len() - written)?)
        },
    )?;
    out.flush()?;
    drop(bar);

    Ok(problem.map_or(Answer::Whole, |problem| {
        note(format_args!("warning: the snapshot is not whole: {problem}\n"));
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
