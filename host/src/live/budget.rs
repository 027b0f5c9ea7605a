//! How often, and for how long, one command may pause a JVM for the sake of a whole answer.

use std::thread;
use std::time::{Duration, Instant};

use nix::unistd::Pid;

use super::process::{status, threads};

/// The most times that a JVM is paused.
const PAUSES: u32 = 20;
/// The most of those in which it is copied.
const COPIES: u32 = 8;
/// After this long from the first wait, the next pause is the last.
const LONGEST: Duration = Duration::from_secs(3);

pub struct PauseBudget {
    process: Pid,
    since: Option<Instant>,
    pauses: u32,
    copies: u32,
}

impl PauseBudget {
    pub const fn of_process(process: i32) -> Self {
        Self { process: Pid::from_raw(process), since: None, pauses: 0, copies: 1 }
    }

    /// Lets the JVM run, for longer after each pause, and then for as long as it `is_busy`.
    pub fn before_pause(&mut self, is_busy: impl Fn() -> bool) {
        self.since.get_or_insert_with(Instant::now);
        thread::sleep(Duration::from_millis(self.pauses.into()));
        while is_busy() && self.allows_pause() {
            thread::sleep(Duration::from_millis(1));
        }
        self.pauses += 1;
    }

    /// Whether the JVM may be paused once more.
    pub fn allows_pause(&self) -> bool {
        // A process that something else has stopped stays as it is.
        let is_stopped = |id| status(id, "State").as_deref() == Some("T");
        self.pauses < PAUSES
            && self.since.is_none_or(|it| it.elapsed() < LONGEST)
            && !threads(self.process).unwrap_or_default().into_iter().take(2).any(is_stopped)
    }

    /// Whether it may be copied once more. Each call counts as a copy.
    pub fn allows_copy(&mut self) -> bool {
        self.copies += 1;
        self.copies <= COPIES && self.allows_pause()
    }
}
