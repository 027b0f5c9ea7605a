//! What a snapshot holds of threads: all that a thread dump and a search for roots read.

use std::fmt;

use hotcore::heap::Skipped;
use hotcore::jvm::Attached;
use hotcore::monitor::{Format, Monitor, Search};
use hotcore::threads::Threads;

use super::recorder::Recorder;
use crate::observer::Silent;
use crate::registers::Registers;
use crate::roots::Roots;
use crate::threads;
use crate::view::View;

/// Reads it all through the `recorder`, and returns the registers that are to be kept.
pub fn read_threads(jvm: &View<'_>, attached: &Attached<'_>, recorder: &Recorder<'_>) -> Registers {
    let (vm, direct) = (attached.vm(recorder), jvm.vm());
    // A source whose threads cannot be read says the same of its snapshot.
    let Ok(threads) = Threads::new(attached, &vm, jvm.registers) else {
        return Registers::default();
    };
    Roots::through(jvm, &threads);

    // Synchronizers are all in the heap, so only virtual threads are worth a walk.
    let search =
        |threads: &Threads<'_, _>| match threads.seeks_any() && threads.has_virtual_threads() {
            true => threads::search(jvm, threads, &Silent),
            false => Search { found: Vec::new(), skipped: Ok(Skipped::default()) },
        };
    let monitor = Monitor::attached(attached, recorder, &mut []);
    let _as_its_source =
        monitor.report_threads(jvm.registers, search, Format::Text, &mut Unread, &mut Unread);

    // Any other thread's registers hold nothing that is needed, and may hold secrets.
    let mut sets =
        Vec::from_iter(jvm.registers.sets.first().filter(|_| jvm.registers.signal.is_some()));
    let _as_far_as_listed = jvm.attached.heap().config().map(|config| {
        config.for_each_thread(&direct, |thread| {
            let stack = thread.is_in_java().then(|| thread.stack()).transpose()?;
            sets.extend(stack.into_iter().flat_map(|it| jvm.registers.on_stack(&direct, it)));
            Ok(())
        })
    });
    Registers { sets: sets.into_iter().cloned().collect(), signal: jvm.registers.signal }
}

/// Takes text that is made only for what making it reads.
struct Unread;

impl fmt::Write for Unread {
    fn write_str(&mut self, _: &str) -> fmt::Result {
        Ok(())
    }
}
