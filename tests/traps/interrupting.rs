//! A timer that keeps interrupting some work, with a callback of each CPU's own.

use crate::interrupted::clobber;
use core::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use core::time::Duration;
use hotcore::rt::timer;

/// The callback counts its calls here.
pub static INTERRUPTS: AtomicUsize = AtomicUsize::new(0);

/// Repeats `work` until it has been interrupted `count` times.
pub fn interrupt(count: usize, mut work: impl FnMut()) {
    INTERRUPTS.store(0, SeqCst);
    // Under `--icount` this is 1,999 instructions: a prime, so no loop keeps in step.
    timer::periodic(Duration::from_nanos(1999 * 1024), clobber);
    while INTERRUPTS.load(SeqCst) < count {
        work();
    }
    timer::cancel();
}
