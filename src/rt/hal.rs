//! The timer as `embedded-hal`'s delay.

use super::timer;
use core::time::Duration;
use embedded_hal::delay::DelayNs;

/// A delay for drivers that take `embedded-hal`'s. It spins, so it works with interrupts off.
///
/// ```no_run
/// use embedded_hal::delay::DelayNs;
///
/// hotcore::rt::Delay.delay_ms(5);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Delay;

impl DelayNs for Delay {
    fn delay_ns(&mut self, nanoseconds: u32) {
        timer::spin(Duration::from_nanos(nanoseconds.into()));
    }
}
