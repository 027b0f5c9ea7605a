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

use super::board::{self, Board, NEVER, board};
use super::interrupts;
use super::trap::{self, Action, Trap};
use core::cell::Cell;
use core::time::Duration;

const NANOSECONDS: u64 = 1_000_000_000;

/// Those who share the board's alarm. When several are due, the first here rings first.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "the features and the target decide which are used")]
pub(crate) enum Slot {
    Harness,
    TimeLimit,
    Console,
    Embassy,
    Firmware,
}

struct Timers {
    /// Each is [`NEVER`] unless it is set.
    deadlines: [Cell<u64>; SLOTS],
    /// 0 for one that rings once.
    periods: [Cell<u64>; SLOTS],
    callbacks: [Cell<fn(&mut Trap)>; SLOTS],
    firmwares_callback: Cell<fn()>,
    unix_time_at_reset: Cell<Option<Duration>>,
}

const SLOTS: usize = Slot::Firmware as usize + 1;

// SAFETY: there is one CPU, and each access is made with interrupts off.
unsafe impl Sync for Timers {}

static TIMERS: Timers = Timers {
    deadlines: [const { Cell::new(NEVER) }; _],
    periods: [const { Cell::new(0) }; _],
    callbacks: [const { Cell::new(|_| ()) }; _],
    firmwares_callback: Cell::new(|| ()),
    unix_time_at_reset: Cell::new(None),
};

/// The time since the board's timer started. Under `--icount`, an instruction takes 1024 ns.
pub fn now() -> Duration {
    duration_of(ticks())
}

/// The time since 1970 began in UTC. It never goes back, and may be up to a second behind.
///
/// The first call reads the board's clock, which counts whole seconds. Later ones add the ticks. On
/// a board with no clock the runner gives the time, and with neither it is the same as [`now`].
pub fn unix_time() -> Duration {
    let read_clock = || match board().unix_seconds() {
        Some(seconds) => Duration::from_secs(seconds).saturating_sub(now()),
        None => Duration::from_secs(board::numbers(board(), "time").map_or(0, |[time]| time)),
    };
    interrupts::free(|| {
        let at_reset = TIMERS.unix_time_at_reset.get().unwrap_or_else(read_clock);
        TIMERS.unix_time_at_reset.set(Some(at_reset));
        at_reset + now()
    })
}

/// Waits at least this long, without the timer's interrupt.
pub fn spin(time: Duration) {
    // The first tick may be nearly over.
    let end = ticks() + ticks_in(time) + 1;
    while ticks() < end {
        core::hint::spin_loop();
    }
}

/// Calls `callback` once, after `delay`. It replaces whatever the timer was set to do.
pub fn once(delay: Duration, callback: fn()) {
    start_for_firmware(delay, false, callback);
}

/// Calls `callback` every `period`. It replaces whatever the timer was set to do.
///
/// The calls do not drift. Those that are missed are dropped, so a slow callback cannot queue up.
/// A callback may [switch contexts](super::context).
pub fn periodic(period: Duration, callback: fn()) {
    start_for_firmware(period, true, callback);
}

/// Stops the timer. A call that is due is not made.
pub fn cancel() {
    stop(Slot::Firmware);
}

fn start_for_firmware(delay: Duration, repeats: bool, callback: fn()) {
    interrupts::free(|| {
        TIMERS.firmwares_callback.set(callback);
        start(Slot::Firmware, delay, repeats, |_| TIMERS.firmwares_callback.get()());
    });
}

pub(crate) fn start(slot: Slot, delay: Duration, repeats: bool, callback: fn(&mut Trap)) {
    trap::set_handler(board().alarm_trap(), on_alarm);
    let delay = ticks_in(delay);
    interrupts::free(|| {
        TIMERS.deadlines[slot as usize].set(ticks() + delay);
        TIMERS.periods[slot as usize].set(if repeats { delay } else { 0 });
        TIMERS.callbacks[slot as usize].set(callback);
        arm();
    });
}

pub(crate) fn stop(slot: Slot) {
    interrupts::free(|| {
        TIMERS.deadlines[slot as usize].set(NEVER);
        arm();
    });
}

/// Interrupts must be off.
#[cfg(all(cpu = "v9", feature = "exec"))]
pub(crate) fn is_set(slot: Slot) -> bool {
    TIMERS.deadlines[slot as usize].get() != NEVER
}

/// Rings one timer, and last of all, since its callback may leave for another stack.
fn on_alarm(trap: &mut Trap) -> Action {
    let now = ticks();
    let due = TIMERS.deadlines.iter().position(|deadline| deadline.get() <= now);
    if let Some(slot) = due {
        let (late, period) = (now - TIMERS.deadlines[slot].get(), TIMERS.periods[slot].get());
        // V8 divides 64 bits in software, and few calls are a whole period late.
        let late = if late < period { Some(late) } else { late.checked_rem(period) };
        TIMERS.deadlines[slot].set(late.map_or(NEVER, |late| now - late + period));
    }
    arm();
    if let Some(slot) = due {
        TIMERS.callbacks[slot].get()(trap);
    }
    Action::RETRY
}

fn arm() {
    board().set_alarm(TIMERS.deadlines.iter().map(Cell::get).fold(NEVER, u64::min));
}

fn ticks() -> u64 {
    board().ticks() & !NEVER
}

pub(super) fn duration_of(ticks: u64) -> Duration {
    let rate = board().ticks_per_second();
    Duration::new(ticks / rate, (ticks % rate * NANOSECONDS / rate) as u32)
}

fn ticks_in(time: Duration) -> u64 {
    // Beyond some 290 years QEMU's clock overflows, and the alarm would ring without end.
    let (seconds, rate) = (time.as_secs().min(1 << 32), board().ticks_per_second());
    let fraction = (u64::from(time.subsec_nanos()) * rate).div_ceil(NANOSECONDS);
    (seconds.saturating_mul(rate).min(NEVER / 2) + fraction).max(1)
}
