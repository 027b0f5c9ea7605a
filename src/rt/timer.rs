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

static FIRMWARE: Timer<fn()> = Timer::new(|| ());
/// The test harness's own, so that tests can use the other.
pub(crate) static HARNESS: Timer<fn()> = Timer::new(|| ());
/// That of a Java machine's time limit.
pub(crate) static TIME_LIMIT: Timer<fn(&mut Trap)> = Timer::new(|_| ());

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

pub(crate) struct Timer<Callback> {
    /// [`NEVER`] unless it is set.
    deadline: Cell<u64>,
    /// 0 if it rings once.
    period: Cell<u64>,
    callback: Cell<Callback>,
}

// SAFETY: there is one CPU, and each access is made with interrupts off.
unsafe impl<Callback> Sync for Timer<Callback> {}

impl<Callback: Copy> Timer<Callback> {
    const fn new(callback: Callback) -> Self {
        Self { deadline: Cell::new(NEVER), period: Cell::new(0), callback: Cell::new(callback) }
    }

    pub(crate) fn start(&self, delay: Duration, period: Option<Duration>, callback: Callback) {
        trap::set_handler(ThisBoard::ALARM_INTERRUPT, on_tick);
        let (delay, period) = (ticks_in(delay), period.map_or(0, ticks_in));
        interrupts::free(|| {
            self.deadline.set(ticks() + delay);
            self.period.set(period);
            self.callback.set(callback);
            arm();
        });
    }

    pub(crate) fn cancel(&self) {
        interrupts::free(|| {
            self.deadline.set(NEVER);
            arm();
        });
    }

    /// Interrupts must be off.
    #[cfg(all(bare_metal, feature = "exec"))]
    pub(crate) fn is_set(&self) -> bool {
        self.deadline.get() != NEVER
    }

    #[inline(always)]
    fn ring_if_due(&self, now: u64, ring: impl FnOnce(Callback)) {
        if let Some(late) = now.checked_sub(self.deadline.get()) {
            let period = self.period.get();
            self.deadline.set(late.checked_rem(period).map_or(NEVER, |late| now - late + period));
            ring(self.callback.get());
        }
    }
}

fn on_tick(trap: &mut Trap) -> Action {
    let now = ticks();
    HARNESS.ring_if_due(now, |callback| callback());
    FIRMWARE.ring_if_due(now, |callback| callback());
    TIME_LIMIT.ring_if_due(now, |callback| callback(trap));
    arm();
    Action::RETRY
}

fn arm() {
    let own = HARNESS.deadline.get().min(TIME_LIMIT.deadline.get());
    ThisBoard::set_alarm(FIRMWARE.deadline.get().min(own));
}

fn ticks() -> u64 {
    ThisBoard::ticks() & !NEVER
}

fn ticks_in(time: Duration) -> u64 {
    // Beyond some 290 years QEMU's clock overflows, and the alarm would ring without end.
    let nanoseconds = time.as_nanos().min(1 << 62) as u64;
    nanoseconds.div_ceil(ThisBoard::NANOSECONDS_PER_TICK).max(1)
}
