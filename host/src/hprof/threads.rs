//! A dump's stack traces and roots.

use foldhash::HashMap;
use hotcore::memory::{Address, Segments};
use hotcore::oops::{Error, Vm};

use super::names::Names;
use super::records::{Buffer, Item, NO_TRACE, Record};
use crate::roots::{FrameTrace, Root, RootKind, Roots};

/// What stands in the place of a line, or of a frame's depth.
const UNKNOWN: u32 = -1_i32 as u32;
const NATIVE: u32 = -3_i32 as u32;

/// Writes each thread's frames and trace. It returns how many frames of each it wrote, since a trace
/// ends at a frame that does not decode.
pub fn write_traces(
    vm: &Vm<'_, Segments<'_>>,
    roots: &Roots,
    classes: &HashMap<Address, u32>,
    names: &mut Names,
    out: &mut Buffer,
) -> Vec<usize> {
    out.record(Record::Trace, |it| it.u32(NO_TRACE).u32(0).u32(0));
    let mut next_id = 1;
    let depths = roots.threads.iter().zip(1..).map(|(thread, serial)| {
        let first = next_id;
        for frame in &thread.frames {
            let Ok(()) = write_frame(vm, (frame, next_id), classes, names, out) else { break };
            next_id += 1;
        }
        out.record(Record::Trace, |it| {
            it.u32(NO_TRACE + serial).u32(serial).u32((next_id - first) as u32);
            (first..next_id).fold(it, Buffer::id)
        });
        (next_id - first) as usize
    });
    depths.collect()
}

fn write_frame(
    vm: &Vm<'_, Segments<'_>>,
    (frame, id): (&FrameTrace, u64),
    classes: &HashMap<Address, u32>,
    names: &mut Names,
    out: &mut Buffer,
) -> Result<(), Error> {
    let (method, memory) = (vm.method(frame.method)?, vm.memory());
    let class = classes.get(&method.holder()?.mirror()?.address());
    let class = *class.ok_or(Error::Damaged(frame.method))?;
    let name = names.id_at(memory, method.name()?.body())?;
    let signature = names.id_at(memory, method.signature()?.body())?;
    let file = frame.file.and_then(|it| names.id_at(memory, it).ok()).unwrap_or(0);
    let line = if frame.is_native { NATIVE } else { frame.line.unwrap_or(UNKNOWN) };
    out.record(Record::Frame, |it| it.id(id).id(name).id(signature).id(file).u32(class).u32(line));
    Ok(())
}

/// Writes the threads, and then the other roots, which readers look up in those.
pub fn write_roots(
    roots: &Roots,
    depths: &[usize],
    classes: &HashMap<Address, u32>,
    is_dumped: impl Fn(Address) -> bool,
    out: &mut Buffer,
) {
    let serial = |thread: usize| {
        roots.threads.get(thread).filter(|it| is_dumped(it.object)).map(|_| thread as u32 + 1)
    };
    for (index, thread) in roots.threads.iter().enumerate() {
        if let Some(serial) = serial(index) {
            out.item(Item::Thread, thread.object).u32(serial).u32(NO_TRACE + serial);
        }
    }
    for &Root { object, kind } in roots.roots.iter().filter(|it| is_dumped(it.object)) {
        match kind {
            RootKind::Thread { thread }
                if roots.threads.get(thread).is_some_and(|it| it.object == object) =>
            {
                continue;
            }
            RootKind::Class if classes.contains_key(&object) => out.item(Item::StickyClass, object),
            RootKind::Frame { thread, frame } if let Some(serial) = serial(thread) => {
                let depth = if frame < depths[thread] { frame as u32 } else { UNKNOWN };
                out.item(Item::JavaFrame, object).u32(serial).u32(depth)
            }
            RootKind::Stack { thread } if let Some(serial) = serial(thread) => {
                out.item(Item::NativeStack, object).u32(serial)
            }
            RootKind::JniLocal { thread } if let Some(serial) = serial(thread) => {
                out.item(Item::JniLocal, object).u32(serial).u32(UNKNOWN)
            }
            RootKind::JniGlobal => out.item(Item::JniGlobal, object).id(0),
            RootKind::Monitor => out.item(Item::Monitor, object),
            _ => out.item(Item::OtherRoot, object),
        };
    }
}
