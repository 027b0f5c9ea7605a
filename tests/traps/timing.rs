//! The timer and critical sections.

use core::sync::atomic::{AtomicU32, Ordering::SeqCst};
use core::time::Duration;
use embedded_hal::delay::DelayNs;
use hotcore::rt::board::{Board, BuiltIn};
use hotcore::rt::trap::{self, Action, Kind};
use hotcore::rt::{Delay, interrupts, timer};

const STEP: Duration = Duration::from_millis(5);

static RINGS: AtomicU32 = AtomicU32::new(0);

fn ring() {
    RINGS.fetch_add(1, SeqCst);
}

fn rings_after(time: Duration) -> u32 {
    let end = timer::now() + time;
    while timer::now() < end {}
    RINGS.swap(0, SeqCst)
}

fn wait_for(rings: u32) {
    while RINGS.load(SeqCst) < rings {
        core::hint::spin_loop();
    }
}

pub fn one_shot() {
    for delay in [Duration::ZERO, STEP] {
        let start = timer::now();
        timer::once(delay, ring);
        wait_for(1);
        assert!(timer::now() - start >= delay);
        assert_eq!(rings_after(3 * STEP), 1);
    }
    timer::once(Duration::MAX, ring);
    assert_eq!(rings_after(STEP), 0);
}

pub fn delay() {
    for microseconds in [0, 1, 700, 20_000] {
        let (start, asked) = (timer::now(), Duration::from_micros(microseconds.into()));
        interrupts::free(|| Delay.delay_us(microseconds));
        let time = timer::now() - start;
        assert!(asked <= time && time < asked + STEP, "{time:?} for {asked:?}");
    }
}

pub fn periodic() {
    let start = timer::now();
    timer::periodic(STEP, ring);
    wait_for(4);
    timer::cancel();
    assert!(timer::now() - start >= STEP * RINGS.swap(0, SeqCst));
    assert_eq!(rings_after(3 * STEP), 0);
}

pub fn critical_section() {
    critical_section::with(|_| {
        timer::once(Duration::ZERO, ring);
        interrupts::free(|| critical_section::with(|_| ()));
        assert_eq!(rings_after(STEP), 0);
    });
    wait_for(1);
    assert_eq!(rings_after(STEP), 1);
}

pub fn levels() {
    for level in (1..=15).filter(|&level| Kind::interrupt(level) != BuiltIn.alarm_trap()) {
        trap::set_handler(Kind::interrupt(level), |trap| {
            let level = trap.kind().number() % 16;
            interrupts::withdraw(level as u8);
            RINGS.fetch_add(level.into(), SeqCst);
            Action::RETRY
        });
        interrupts::request(level);
        wait_for(1);
        assert_eq!(RINGS.swap(0, SeqCst), level.into());
    }
}

pub fn request_unhandled() {
    interrupts::request(3);
    rings_after(STEP);
}

pub fn panic_in_a_handler() {
    trap::set_handler(Kind::interrupt(4), |_| panic!("in the handler"));
    interrupts::request(4);
    rings_after(STEP);
}

pub fn leave_a_request() {
    trap::set_handler(Kind::interrupt(5), |_| panic!("the request was taken"));
    assert!(interrupts::disable());
    interrupts::request(5);
}
