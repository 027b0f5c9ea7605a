//! The tick timer. Its callback runs as an interrupt, so [`interrupts`] must be on.
//!
//! ```no_run
//! use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
//! use core::time::Duration;
//! use hotcore::rt::{interrupts, timer};
//!
//! static MILLISECONDS: AtomicU32 = AtomicU32::new(0);
//!
//! timer::periodic(Duration::from_millis(1), || _ = MILLISECONDS.fetch_add(1, Relaxed));
//! // SAFETY: this is not inside a critical section.
//! unsafe { interrupts::enable() };
//! ```

use super::board::{Board, NEVER, ThisBoard};
use super::interrupts;
use super::trap::{self, Action, Trap};
use core::cell::Cell;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use core::time::Duration;

static FIRMWARE: Timer = Timer::new();
/// The test harness's own, so that tests can use the other.
pub(crate) static HARNESS: Timer = Timer::new();

/// The time since the CPU's reset. Under `--icount`, an instruction takes 1024 ns.
pub fn now() -> Duration {
    Duration::from_nanos(ticks() * ThisBoard::NANOSECONDS_PER_TICK)
}

/// The time since 1970 began in UTC. It never goes back, and may be up to a second behind.
///
/// The first call reads the board's clock, which counts whole seconds. Later ones add the ticks.
pub fn unix_time() -> Duration {
    static NANOSECONDS_AT_RESET: AtomicU64 = AtomicU64::new(0);
    interrupts::free(|| {
        if NANOSECONDS_AT_RESET.load(Relaxed) == 0 {
            let at_reset = Duration::from_secs(ThisBoard::unix_seconds()).saturating_sub(now());
            NANOSECONDS_AT_RESET.store(at_reset.as_nanos() as u64, Relaxed);
        }
        Duration::from_nanos(NANOSECONDS_AT_RESET.load(Relaxed)) + now()
    })
}

/// Calls `callback` once, after `delay`. It replaces whatever the timer was set to do.
pub fn once(delay: Duration, callback: fn()) {
    FIRMWARE.start(delay, None, callback);
}

/// Calls `callback` every `period`. It replaces whatever the timer was set to do.
///
/// The calls do not drift. Those that are missed are dropped, so a slow callback cannot queue up.
pub fn periodic(period: Duration, callback: fn()) {
    FIRMWARE.start(period, Some(period), callback);
}

/// Stops the timer. A call that is due is not made.
pub fn cancel() {
    FIRMWARE.cancel();
}

#[derive(Clone, Copy)]
struct Alarm {
    deadline: u64,
    period: Option<u64>,
    callback: fn(),
}

pub(crate) struct Timer(Cell<Option<Alarm>>);

// SAFETY: there is one CPU, and each access is made with interrupts off.
unsafe impl Sync for Timer {}

impl Timer {
    const fn new() -> Self {
        Self(Cell::new(None))
    }

    pub(crate) fn start(&self, delay: Duration, period: Option<Duration>, callback: fn()) {
        trap::set_handler(ThisBoard::ALARM_INTERRUPT, on_tick);
        let (delay, period) = (ticks_in(delay), period.map(ticks_in));
        self.set(Some(Alarm { deadline: ticks() + delay, period, callback }));
    }

    pub(crate) fn cancel(&self) {
        self.set(None);
    }

    fn set(&self, alarm: Option<Alarm>) {
        interrupts::free(|| {
            self.0.set(alarm);
            arm();
        });
    }

    fn deadline(&self) -> u64 {
        self.0.get().map_or(NEVER, |alarm| alarm.deadline)
    }

    fn ring_if_due(&self) {
        let now = ticks();
        let Some(alarm) = self.0.get().filter(|alarm| alarm.deadline <= now) else { return };
        self.0.set(alarm.period.map(|period| {
            let late = (now - alarm.deadline) % period;
            Alarm { deadline: now - late + period, ..alarm }
        }));
        (alarm.callback)();
    }
}

fn on_tick(_: &mut Trap) -> Action {
    HARNESS.ring_if_due();
    FIRMWARE.ring_if_due();
    arm();
    Action::RETRY
}

fn arm() {
    ThisBoard::set_alarm(FIRMWARE.deadline().min(HARNESS.deadline()));
}

fn ticks() -> u64 {
    ThisBoard::ticks() & !NEVER
}

fn ticks_in(time: Duration) -> u64 {
    let nanoseconds = u64::try_from(time.as_nanos()).unwrap_or(u64::MAX);
    nanoseconds.div_ceil(ThisBoard::NANOSECONDS_PER_TICK).max(1)
}
