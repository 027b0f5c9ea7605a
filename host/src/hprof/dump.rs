//! A whole dump, from its header to its end.

use std::io::Write;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::Result;
use foldhash::HashMap;
use hotcore::memory::{Address, Span};
use hotcore::monitor::Answer;
use hotcore::oops::Mirrored;

use super::classes::Classes;
use super::names::Names;
use super::objects::{Counts, ObjectWriter, Output};
use super::plan::Plan;
use super::records::{Buffer, MAGIC, Record};
use super::threads::{write_roots, write_traces};
use crate::histogram::{self, ClassHistogram};
use crate::observer::{Observer, Task};
use crate::roots::Roots;
use crate::sweep::{Sweeper, sweep};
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

pub fn write(
    jvm: &View<'_>,
    counted: &ClassHistogram,
    mut out: impl Write + Send,
    observer: &dyn Observer,
) -> Result<HeapDump> {
    let (vm, mut roots) = (jvm.vm(), Roots::of(jvm));
    let (id_size, class_klass) = (vm.layout().word_size(), vm.roots()?.class_klass);
    let (mirrors, _) = sweep(jvm, (observer, Task::Counting), || Mirrors(class_klass, vec![]))?;
    let (mut mirrors, mut names) = (mirrors.concat(), Names::new(id_size));
    mirrors.sort_unstable();
    mirrors.dedup();
    roots.links.sort_unstable();
    let classes = Classes::of(&vm, &mirrors, &roots.links, &mut names)?;

    let (mut plans, mut all) = (HashMap::default(), Counts::default());
    for tally in &counted.classes {
        match vm.klass(tally.klass()).and_then(Plan::of) {
            Ok(plan) if classes.serials.contains_key(&plan.class) => {
                plans.insert(tally.klass(), plan);
            }
            _ => all.unreadable += tally.instances(),
        }
    }
    let is_dumped = |at| {
        vm.object(at).is_ok_and(|object| match object.mirrored() {
            Ok(Some(Mirrored::Klass(_))) | Err(_) => classes.serials.contains_key(&at),
            Ok(_) => plans.contains_key(&object.klass().address()),
        })
    };
    let [mut head, mut traces, mut tail] = [(); 3].map(|()| Buffer::new(id_size));
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
    head.put(MAGIC).u32(id_size as u32).put(&now.to_be_bytes());
    let depths = write_traces(&vm, &roots, &classes.serials, &mut names, &mut traces);
    tail.record(Record::Segment, |it| {
        write_roots(&roots, &depths, &classes.serials, is_dumped, it);
        it
    });
    tail.header(Record::End, 0);

    for part in [&head, &names.records, &classes.loads, &traces, &classes.items] {
        out.write_all(&part.bytes)?;
    }
    let output = Output(Mutex::new(Ok(out)));
    let new_writer = || ObjectWriter::new(jvm, &plans, &roots, &output);
    for share in sweep(jvm, (observer, Task::Writing), new_writer)?.0 {
        all.written += share.written;
        all.unreadable += share.unreadable;
        all.shortened += share.shortened;
    }
    let mut out = output.0.into_inner().unwrap_or_else(PoisonError::into_inner)?;
    out.write_all(&tail.bytes).and_then(|()| out.flush())?;

    let cut = roots.threads.iter().zip(&depths).filter(|(it, depth)| it.frames.len() > **depth);
    let losses = [
        (classes.unreadable, "classes that do not decode are left out"),
        (all.unreadable, "objects that cannot be read are left out"),
        (all.shortened, "arrays are cut short, since the format allows each 4 GB"),
        (cut.count() as u64, "stack traces end at a frame that does not decode"),
    ];
    let losses = losses.into_iter().filter(|it| it.0 > 0);
    let losses = losses.map(|(count, what)| format!("some {what}: {count} in all"));
    let unread = histogram::unread(jvm, counted.skipped, !counted.skipped.is_nothing());
    Ok(HeapDump {
        objects: all.written,
        classes: classes.serials.len() as u64,
        threads: depths.len() as u64,
        lacks: unread.into_iter().chain(roots.lacks).chain(losses).collect(),
    })
}

/// The klass of mirrors, and those found.
struct Mirrors(Address, Vec<Address>);

impl Sweeper for Mirrors {
    type Found = Vec<Address>;

    fn take(&mut self, klass: Address, object: Span) {
        if klass == self.0 {
            self.1.push(object.start);
        }
    }

    fn finish(self) -> Vec<Address> {
        self.1
    }
}
