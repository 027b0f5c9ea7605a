//! Stopping each sort of endless call, and going on.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use core::time::Duration;

use hotcore::exec::Value::{Int, Long};
use hotcore::exec::{Error, Machine, Value};
use hotcore::rt::{interrupts, timer};

use crate::program::{Program, assert_throws, call};

const SOON: Duration = Duration::from_millis(3);
const NEVER: Duration = Duration::MAX;

static TICKS: AtomicU32 = AtomicU32::new(0);

/// The entry is found first, so that the time goes to the call.
fn limited(
    machine: &mut Machine<'_>,
    limit: Duration,
    name: &str,
    arguments: &[Value],
) -> Result<Value, Error> {
    let entry = machine.find_entry(name)?;
    let (out, err) = (&mut hotcore::rt::stdout(), &mut hotcore::rt::stderr());
    let console = &mut hotcore::exec::Console { out, err };
    machine.with_time_limit(limit, |machine| machine.call(entry, arguments, console))
}

pub fn check(program: &mut Program) {
    let machine = &mut program.machine();
    assert_eq!(
        limited(machine, SOON, "Probe.spin", &[]),
        Err(Error::NoTimeLimit("interrupts are off"))
    );
    // SAFETY: this is not inside a critical section.
    unsafe { interrupts::enable() };
    let nested = machine.with_time_limit(NEVER, |it| it.with_time_limit(NEVER, |_| Ok(())));
    assert_eq!(nested, Err(Error::NoTimeLimit("another is running")));
    assert_eq!(limited(machine, NEVER, "Probe.quick", &[]), Ok(Int(7)));

    timer::periodic(Duration::from_millis(2), || _ = TICKS.fetch_add(1, Relaxed));
    for name in ["Probe.spin", "Probe.callNatives", "Probe.sleeps", "Probe.copy"] {
        let start = timer::now();
        assert_eq!(limited(machine, SOON, name, &[]), Err(Error::TimedOut), "{name}");
        assert!(timer::now() - start >= SOON && interrupts::are_enabled());
    }
    for divisor in [0, 1] {
        assert_eq!(limited(machine, SOON, "Probe.catchAll", &[Int(divisor)]), Err(Error::TimedOut));
    }
    assert_eq!(call(machine, "Probe.hasCleanedUp", &[]), Ok(Int(0)));
    let later = machine.with_time_limit(SOON, |machine| {
        let _ = call(machine, "Probe.spin", &[]);
        call(machine, "Probe.quick", &[])
    });
    assert_eq!(later, Err(Error::TimedOut));
    let ticks = TICKS.load(Relaxed);
    while TICKS.load(Relaxed) == ticks {}
    timer::cancel();

    // Under `--icount`, each limit falls one instruction later.
    for step in 0..64 {
        let limit = Duration::from_nanos(1024 * (1000 + step));
        assert_eq!(limited(machine, limit, "Probe.allocate", &[]), Err(Error::TimedOut));
        assert_eq!(call(machine, "Probe.dirt", &[]), Ok(Long(0)));
    }
    assert_eq!(machine.collect(), Ok(()));

    assert_eq!(limited(machine, 10 * SOON, "Probe.needsSlow", &[]), Err(Error::TimedOut));
    for name in ["Probe.slow", "Probe.needsSlow"] {
        assert_throws(call(machine, name, &[]), "java.lang.NoClassDefFoundError");
    }
    assert_eq!(call(machine, "Probe.quick", &[]), Ok(Int(7)));
}
