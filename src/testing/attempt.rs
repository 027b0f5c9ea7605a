//! Runs one test, and comes back however it ends.

use super::{Ending, Test};
use crate::rt::board::{Board, ThisBoard};
use crate::rt::catch::{self, Cause};
use crate::rt::{console, timer};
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
    let started = ThisBoard::clock_seconds();
    let is_overdue = || (ThisBoard::clock_seconds() + 3600 - started) % 3600 > test.timeout.into();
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
    let (first, period) = (Duration::from_secs(test.timeout.into()), Duration::from_secs(1));
    if !ThisBoard::is_debugged() {
        timer::HARNESS.start(first, Some(period), catch::stop_if_overdue);
    }
    // SAFETY: the caller's promise.
    let outcome = unsafe { catch::catch(test.body, &is_expected, &is_overdue) };
    timer::HARNESS.cancel();
    timer::TIME_LIMIT.cancel();
    timer::cancel();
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
