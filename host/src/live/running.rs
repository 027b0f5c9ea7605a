//! Pausing a running JVM when its heap can be read whole.
//!
//! That is between collections, with no thread halfway through making an object. A collection is
//! waited out. A thread is let run by itself for an instant, which leaves the others as they are.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use hotcore::heap::{Area, Histogram, Tally, Thread, walk};
use hotcore::jvm::Attached;
use hotcore::memory::{Address, ByteOrder};
use nix::unistd::Pid;

use super::budget::PauseBudget;
use super::pause::{self, Paused};
use super::process::{Process, threads};
use super::remote::RemoteMemory;
use crate::allocating::MachineCode;
use crate::registers::Registers;

/// The most times in one pause that its threads are let run.
const MAX_RESUMPTIONS: u32 = 24;
/// For how long at first. On a busy machine a thread needs longer to get its turn.
const FIRST_RESUMPTION: Duration = Duration::from_micros(100);
/// A thread that has run this long and made no other object has finished its last.
const TIME_TO_FINISH_OBJECT: Duration = Duration::from_micros(300);
/// Enough for the classes in one allocation buffer.
const TALLIES: usize = 4096;

/// A running JVM.
pub struct RunningJvm<'a> {
    process: &'a Process,
    attached: &'a Attached<'a>,
    order: ByteOrder,
    code: Option<MachineCode>,
}

/// What is known of a thread that may be making an object.
struct AllocatingThread {
    id: Pid,
    address: Address,
    /// The end of its last object, if that object is all that is in doubt.
    top: Option<Address>,
}

impl<'a> RunningJvm<'a> {
    pub fn new(process: &'a Process, attached: &'a Attached<'a>, order: ByteOrder) -> Self {
        let code = MachineCode::of(attached, &RemoteMemory::new(process, order));
        Self { process, attached, order, code }
    }

    /// Does `work` in a pause in which the heap is whole, or else in the last that `budget` allows.
    ///
    /// `work` is given each thread's registers, and the running threads that are known to have
    /// written every header.
    pub fn while_heap_is_whole<T: Send>(
        &self,
        budget: &mut PauseBudget,
        mut work: impl FnMut(Registers, Vec<Address>) -> Result<T> + Send,
    ) -> Result<T> {
        loop {
            budget.before_pause(|| self.is_collecting());
            let is_last = !budget.allows_pause();
            let done = pause::during(self.process.id, |paused| {
                let mut finished = Vec::new();
                let is_whole = !self.is_collecting() && self.finish_objects(paused, &mut finished);
                if !is_whole && !is_last {
                    return Ok(None);
                }
                let (memory, registers) = (self.memory(), paused.registers());
                if let Some(code) = self.code {
                    finished.extend(code.threads_between_objects(
                        self.attached,
                        &memory,
                        &registers,
                    ));
                }
                work(registers, finished).map(Some)
            })?;
            if let Some(done) = done {
                return Ok(done);
            }
        }
    }

    /// The process's memory as it is from now on.
    fn memory(&self) -> RemoteMemory<'_> {
        RemoteMemory::new(self.process, self.order)
    }

    fn is_collecting(&self) -> bool {
        let memory = self.memory();
        let config = self.attached.heap().config();
        config.is_some_and(|it| it.is_at_work(&self.attached.vm(&memory)) == Ok(true))
    }

    /// Lets threads run until none may be making an object, and says whether it came to that.
    fn finish_objects(&self, paused: &mut Paused, finished: &mut Vec<Address>) -> bool {
        let mut busy = self.allocating_threads(paused, |_| true);
        // For each thread, its top and how long it had run when that was first seen.
        let mut seen = HashMap::new();
        for round in 0..MAX_RESUMPTIONS {
            busy.retain(|&AllocatingThread { id, address, top }| {
                let (Some(top), Some(ran)) = (top, time_on_cpu(id)) else { return true };
                let since = *seen.entry((id, top)).or_insert(ran);
                let has_finished = ran.saturating_sub(since) >= TIME_TO_FINISH_OBJECT;
                finished.extend(has_finished.then_some(address));
                !has_finished
            });
            let ids: Vec<_> = busy.iter().map(|it| it.id).collect();
            if ids.is_empty() || !paused.let_run(&ids, FIRST_RESUMPTION * (1 + round / 4)) {
                break;
            }
            busy = self.allocating_threads(paused, |id| ids.contains(&id));
        }
        busy.is_empty()
    }

    fn allocating_threads(
        &self,
        paused: &Paused,
        is_candidate: impl Fn(Pid) -> bool,
    ) -> Vec<AllocatingThread> {
        let memory = self.memory();
        let (vm, mut busy, mut ids) = (self.attached.vm(&memory), Vec::new(), None);
        let each = |thread: Thread<'_, _>| {
            let (may_hold_claim, buffer) = (thread.may_hold_claim(), thread.open_buffer()?);
            if !may_hold_claim && buffer.is_none() {
                return Ok(());
            }
            let ids = ids.get_or_insert_with(|| ids_by_own_id(self.process.id));
            let Some(&id) = ids.get(&thread.os_id()?).filter(|&&id| is_candidate(id)) else {
                return Ok(());
            };
            let address = thread.address();
            let is_between = |code: MachineCode| {
                code.is_between_objects(
                    &vm,
                    &thread,
                    &Registers::of_process(vec![paused.registers_of(id)]),
                )
            };
            match buffer {
                _ if may_hold_claim && !self.code.is_some_and(is_between) => {
                    busy.push(AllocatingThread { id, address, top: None })
                }
                Some(area) if !self.is_whole(area) => {
                    busy.push(AllocatingThread { id, address, top: Some(area.span.end) })
                }
                _ => {}
            }
            Ok(())
        };
        // What cannot be read here is reported by the walk.
        let _ = self.attached.heap().config().map(|it| it.for_each_thread(&vm, each));
        busy
    }

    fn is_whole(&self, buffer: Area) -> bool {
        let (memory, mut tallies) = (self.memory(), vec![Tally::EMPTY; TALLIES]);
        let walked = walk(&self.attached.vm(&memory), buffer, &mut Histogram::new(&mut tallies));
        walked.is_ok_and(|skipped| skipped.is_nothing())
    }
}

/// A process's threads, by the ids that they have in its container.
fn ids_by_own_id(process: Pid) -> HashMap<u32, Pid> {
    let own_id = |id: Pid| {
        let status = std::fs::read(format!("/proc/{id}/status")).ok()?;
        let status = String::from_utf8_lossy(&status);
        let ids = status.lines().find_map(|line| line.strip_prefix("NSpid:"))?;
        Some((ids.split_whitespace().last()?.parse().ok()?, id))
    };
    threads(process).unwrap_or_default().into_iter().filter_map(own_id).collect()
}

fn time_on_cpu(thread: Pid) -> Option<Duration> {
    let text = std::fs::read_to_string(format!("/proc/{thread}/schedstat")).ok()?;
    text.split(' ').next()?.parse().ok().map(Duration::from_nanos)
}
