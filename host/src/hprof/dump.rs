//! A whole dump, from its header to its end.

use std::io::Write;
use std::time::SystemTime;

use anyhow::Result;
use hotcore::heap::{Entry, Heap, Skipped};
use hotcore::monitor::Answer;
use hotcore::oops::Mirrored;

use super::classes::Classes;
use super::mirrors::loaded_classes;
use super::names::Names;
use super::objects::{Context, Counts, ObjectWriter};
use super::output::Output;
use super::records::{Buffer, MAGIC, Record};
use super::threads::{write_roots, write_traces};
use crate::histogram;
use crate::observer::{Observer, Task};
use crate::roots::Roots;
use crate::sweep::sweep;
use crate::view::View;

/// What an HPROF file has been given.
#[derive(Clone, Debug)]
pub struct HeapDump {
    /// Its objects, less the classes.
    pub objects: u64,
    /// Its classes, array types among them.
    pub classes: u64,
    /// Its stack traces.
    pub threads: u64,
    /// What makes it partial, a line each.
    pub lacks: Vec<String>,
}

impl HeapDump {
    /// Whether it lacks nothing.
    pub const fn answer(&self) -> Answer {
        if self.lacks.is_empty() { Answer::Whole } else { Answer::Partial }
    }
}

pub fn write(jvm: &View<'_>, out: impl Write + Send, observer: &dyn Observer) -> Result<HeapDump> {
    let (vm, mut roots) = (jvm.vm(), Roots::of(jvm));
    let (id_size, output) = (vm.layout().word_size(), Output::new(out));
    let (klasses, mut names) = (loaded_classes(jvm, &vm, &roots, observer)?, Names::new(id_size));
    roots.links.sort_unstable();
    let Classes { serials, loads, items, unreadable } =
        Classes::of(&vm, klasses, &roots.links, &mut names)?;

    let [mut head, mut traces, mut tail] = [(); 3].map(|()| Buffer::new(id_size));
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
    head.put(MAGIC).u32(id_size as u32).put(&now.to_be_bytes());
    let depths = write_traces(&vm, &roots, &serials, &mut names, &mut traces);
    let is_dumped = |at| {
        vm.object(at).is_ok_and(|object| match object.mirrored() {
            Ok(Some(Mirrored::Klass(_))) | Err(_) => serials.contains_key(&at),
            Ok(_) => object.klass().mirror().is_ok_and(|it| serials.contains_key(&it.address())),
        })
    };
    tail.record(Record::Segment, |it| {
        write_roots(&roots, &depths, &serials, is_dumped, it);
        it
    });
    tail.header(Record::End, 0);

    let parts = [head, names.records, loads, traces, items];
    output.with(|file| parts.into_iter().try_for_each(|part| file.write_all(&part.bytes)));
    let mut context =
        Context { jvm, roots: &roots, classes: &serials, withheld: <_>::default(), output };
    let (counts, skipped) = write_objects(&mut context, observer)?;
    context.output.with(|file| file.write_all(&tail.bytes));
    context.output.finish()?;

    let cut = roots.threads.iter().zip(&depths).filter(|(it, depth)| it.frames.len() > **depth);
    let losses = [
        (unreadable, "classes do not decode, and are left out with their objects"),
        (counts.unreadable, "objects cannot be read, and are left out"),
        (counts.shortened, "arrays are cut short, since the format allows each 4 GB"),
        (cut.count() as u64, "stack traces end at a frame that does not decode"),
    ];
    let losses = losses.into_iter().filter(|it| it.0 > 0);
    let losses = losses.map(|(count, what)| format!("some {what}: {count} in all"));
    let unread = histogram::unread(jvm, skipped, !skipped.is_nothing());
    Ok(HeapDump {
        objects: counts.written,
        classes: serials.len() as u64,
        threads: depths.len() as u64,
        lacks: unread.into_iter().chain(roots.lacks).chain(losses).collect(),
    })
}

fn write_objects(
    context: &mut Context<'_, impl Write + Send>,
    observer: &dyn Observer,
) -> Result<(Counts, Skipped)> {
    if let Heap::Captured(_, inventory) = context.jvm.attached.heap() {
        let withheld = |entry| if let Entry::Withheld(at) = entry { Some(at) } else { None };
        context.withheld.extend(inventory.entries().filter_map(withheld));
    }
    let (jvm, context) = (context.jvm, &*context);
    let (shares, skipped) = sweep(jvm, (observer, Task::Writing), || ObjectWriter::new(context))?;
    let all = shares.iter().fold(Counts::default(), |all, it| Counts {
        written: all.written + it.written,
        unreadable: all.unreadable + it.unreadable,
        shortened: all.shortened + it.shortened,
        orphans: all.orphans + it.orphans,
    });
    // It takes a histogram to tell what doubt unloaded classes raise.
    Ok((all, if all.orphans > 0 { histogram::count(jvm, observer)?.skipped } else { skipped }))
}
