//! The driver behind `embassy-time`. It shares the board's alarm with [`timer`], at any tick rate.
#![cfg(bare_metal)]

use super::timer::{self, Slot};
use core::cell::RefCell;
use core::task::Waker;
use core::time::Duration;
use critical_section::Mutex;
use embassy_time_driver::{Driver, TICK_HZ};
use embassy_time_queue_utils::Queue;

const NANOSECONDS: u64 = 1_000_000_000;

struct Time(Mutex<RefCell<Queue>>);

embassy_time_driver::time_driver_impl!(static TIME: Time = Time(Mutex::new(RefCell::new(Queue::new()))));

impl Driver for Time {
    fn now(&self) -> u64 {
        let now = timer::now();
        now.as_secs() * TICK_HZ + u64::from(now.subsec_nanos()) * TICK_HZ / NANOSECONDS
    }

    fn schedule_wake(&self, at: u64, waker: &Waker) {
        if critical_section::with(|section| self.0.borrow_ref_mut(section).schedule_wake(at, waker))
        {
            wake_and_arm();
        }
    }
}

fn wake_and_arm() {
    critical_section::with(|section| {
        match TIME.0.borrow_ref_mut(section).next_expiration(TIME.now()) {
            u64::MAX => timer::stop(Slot::Embassy),
            next => {
                let nanoseconds = (next % TICK_HZ * NANOSECONDS).div_ceil(TICK_HZ);
                let delay =
                    Duration::new(next / TICK_HZ, nanoseconds as u32).saturating_sub(timer::now());
                timer::start(Slot::Embassy, delay, false, |_| wake_and_arm());
            }
        }
    });
}
