//! Runs one test, and comes back however it ends.

use super::{Ending, Test};
use crate::rt::board::{self, Board, board};
use crate::rt::catch::{self, Cause};
use crate::rt::timer::{self, Slot};
use crate::rt::trap::Trap;
use crate::rt::{can_count_instructions, console};
use crate::{eprintln, println};
use core::fmt::{self, Display, Write};
use core::time::Duration;

/// How long after the time-out the runner steps in, for a hang with interrupts off.
const WATCHDOG_GRACE: u8 = 4;

/// Runs the test. A failure is printed here, ahead of its cause; a pass is not.
///
/// # Safety
///
/// As for [`run`](super::run()).
pub unsafe fn passes(test: &Test, terse: bool) -> bool {
    let fail = || {
        if terse {
            println!("\ntest {} ... FAILED", test.name);
        } else {
            println!("FAILED");
        }
        match test.ending {
            Ending::Return => {}
            Ending::Panic("") => eprintln!("the test should panic"),
            Ending::Panic(text) => eprintln!("the test should panic with {text:?}"),
            Ending::Trap(kind) => eprintln!("the test should trap with {}", kind.name()),
            Ending::StackOverflow => eprintln!("the test should overflow the stack"),
        }
    };
    let started = real_seconds();
    let is_overdue = || real_seconds().saturating_sub(started) > test.timeout.into();
    let is_expected = |cause: Cause| {
        let is_expected = match (test.ending, cause) {
            (Ending::Panic(text), Cause::Panic(message)) => contains(message, text),
            (Ending::Trap(kind), Cause::Trap(trap)) => trap.kind() == kind,
            (Ending::StackOverflow, Cause::StackOverflow) => true,
            _ => false,
        };
        if !is_expected {
            fail();
        }
        match cause {
            Cause::Overdue => eprintln!("timed out after {} s", test.timeout),
            Cause::Exit(status) => eprintln!("the test called rt::exit({status})"),
            _ => {}
        }
        is_expected
    };

    console::watchdog(test.timeout.saturating_add(WATCHDOG_GRACE));
    // Ticks outrun real time under `--icount`, so they only say when to look at the clock.
    if !board::has("debugger") {
        timer::start(Slot::Harness, Duration::from_secs(test.timeout.into()), false, look_at_clock);
    }
    // SAFETY: the caller's promise.
    let outcome = unsafe { catch::catch(test.body, &is_expected, &is_overdue) };
    [Slot::Harness, Slot::TimeLimit, Slot::Console, Slot::Firmware]
        .into_iter()
        .for_each(timer::stop);
    console::watchdog(0);

    match outcome {
        Ok(()) if test.ending == Ending::Return => true,
        Ok(()) => {
            fail();
            false
        }
        Err(was_expected) => was_expected,
    }
}

fn look_at_clock(_: &mut Trap) {
    timer::start(Slot::Harness, Duration::from_secs(1), false, look_at_clock);
    catch::stop_if_overdue();
}

/// Real time, from any start. Counted instructions on a board with no clock do not tell it, so
/// then it stands still, and a hang is left to the runner's watchdog.
fn real_seconds() -> u64 {
    let by_ticks = || if can_count_instructions() { 0 } else { timer::now().as_secs() };
    board().unix_seconds().unwrap_or_else(by_ticks)
}

/// Searches a message of any length as it is formatted.
fn contains(message: &dyn Display, text: &str) -> bool {
    struct Search<'a> {
        text: &'a [u8],
        matched: usize,
    }

    impl Write for Search<'_> {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            for byte in piece.bytes() {
                let (text, seen) = (self.text, &self.text[..self.matched]);
                if seen.len() < text.len() {
                    let extends = |&n: &usize| text[n] == byte && seen.ends_with(&text[..n]);
                    self.matched = (0..=seen.len()).rfind(extends).map_or(0, |n| n + 1);
                }
            }
            Ok(())
        }
    }

    let mut search = Search { text: text.as_bytes(), matched: 0 };
    _ = write!(search, "{message}");
    search.matched == text.len()
}
