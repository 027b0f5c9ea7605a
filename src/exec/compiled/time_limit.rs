//! Stopping compiled code when its time is up.
//!
//! The code has no polls. The timer stops it wherever it stands, or else sets [`Word::IsOverdue`],
//! which the runtime tests before it goes back to the code.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use core::time::Duration;

use super::activation::Words;
use super::routines::routines;
use crate::exec::image::machine_code::abi::Word;
use crate::exec::runtime::{Error, INTERPRETED, Machine};
use crate::rt::cpu::{Trapped, flush_windows};
use crate::rt::interrupts;
use crate::rt::timer::{self, Slot};
use crate::rt::trap::Trap;

/// The timer rings again after this long, in case it came just after a test of the word.
const RETRY: Duration = Duration::from_millis(1);

/// The heap of the machine whose time is limited, while the timer is set.
static LIMITED: AtomicUsize = AtomicUsize::new(0);

pub fn with_time_limit<'a, T>(
    machine: &mut Machine<'a>,
    limit: Duration,
    work: impl FnOnce(&mut Machine<'a>) -> Result<T, Error>,
) -> Result<T, Error> {
    let words = start(machine, limit)?;
    let result = work(machine);
    finish(machine, words).and(result)
}

fn start(machine: &mut Machine<'_>, limit: Duration) -> Result<Words, Error> {
    let words = Words(machine.heap.as_mut_ptr().expose_provenance());
    let obstacles = [
        (!machine.heap.holds_addresses(), INTERPRETED),
        (!interrupts::are_enabled(), "interrupts are off"),
        (machine.nesting != 0, "the machine is in a call"),
    ];
    if let Some((_, reason)) = obstacles.into_iter().find(|it| it.0) {
        return Err(Error::NoTimeLimit(reason));
    }
    interrupts::free(|| {
        if timer::is_set(Slot::TimeLimit) {
            return Err(Error::NoTimeLimit("another is running"));
        }
        LIMITED.store(words.0, Relaxed);
        timer::start(Slot::TimeLimit, limit, false, on_overdue);
        Ok(words)
    })
}

/// Stops the timer, and makes the machine fit for another call.
fn finish(machine: &mut Machine<'_>, words: Words) -> Result<(), Error> {
    timer::stop(Slot::TimeLimit);
    if machine.heap.as_mut_ptr().addr() != words.0 {
        return Err(Error::Reentered);
    }
    // SAFETY: they are this machine's words.
    unsafe {
        if words.get(Word::IsOverdue) == 0 {
            return Ok(());
        }
        words.set(Word::IsOverdue, 0);
        routines(true).into_iter().for_each(|(word, routine)| words.set(word, routine.addr()));
    }
    machine.fail_initialisers()
}

fn on_overdue(trap: &mut Trap) {
    let (words, stop) = (Words(LIMITED.load(Relaxed)), (stop as *const ()).addr());
    // SAFETY: `with_time_limit` is under way, so the memory is lent. Code may call `stop` in place of
    // any routine, and the window of the interrupt is spilled before it is changed.
    unsafe {
        words.set(Word::IsOverdue, 1);
        routines(true).into_iter().for_each(|(word, _)| words.set(word, stop));
        if Words::of_code_at(trap.pc()) == Some(words) {
            flush_windows();
            Trapped::of(trap).resume_at(stop);
        }
    }
    // Counted from here, it leaves even the slowest CPU time to finish a native.
    timer::start(Slot::TimeLimit, RETRY, false, on_overdue);
}

/// # Safety
///
/// Compiled code calls it, or is replaced by it.
unsafe extern "C" fn stop() -> ! {
    let words = Words::current();
    // SAFETY: the caller's promise.
    unsafe {
        // The code may have begun an object above the top, so none of the room counts as zeroed.
        words.set(Word::Limit, words.get(Word::Top));
        (*words.activation()).abandon(Error::TimedOut)
    }
}
