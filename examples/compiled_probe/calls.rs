//! Calls from Rust to Java, to natives, and back again.

use hotcore::exec::Value::{Double, Int};
use hotcore::exec::{Error, Limits, Native};
use hotcore::rt;

use crate::program::{LIMITS, NATIVES, Program, assert_throws, call};

pub fn check(program: &mut Program) {
    let stressed = Limits { collects_always: true, ..LIMITS };
    let mut other = Some(program.machine_with(stressed, NATIVES));
    let other = &mut rt::carve(&mut program.free, 1, || other.take().unwrap()).unwrap()[0];
    let other = core::ptr::from_mut(other);
    let machine = &mut program.machine_with(stressed, NATIVES);
    // SAFETY: the machine has the only reference, until the swap below has ended its use.
    machine.set_context(unsafe { &mut *other });

    assert_eq!(call(machine, "Probe.mixed", &[]), Ok(Double(0.75)));
    assert_eq!(call(machine, "Probe.narrowed", &[Int(255)]), Ok(Int(-1)));
    assert_eq!(call(machine, "Probe.nest", &[Int(20), Int(5)]), Ok(Int(20 + 210)));
    assert_eq!(call(machine, "Probe.nestAndCatch", &[Int(20)]), Ok(Int(-20)));
    assert_eq!(call(machine, "Probe.visit", &[Int(3)]), Ok(Int(0)));
    assert_throws(call(machine, "Probe.nest", &[Int(3), Int(0)]), "java.lang.ArithmeticException");
    assert_throws(call(machine, "Probe.nest", &[Int(99), Int(1)]), "java.lang.StackOverflowError");

    assert!(matches!(call(machine, "Probe.abandon", &[]), Err(Error::Unbound(_))));
    assert_eq!(call(machine, "Probe.hasCleanedUp", &[]), Ok(Int(0)));

    // Neither machine may be left with the frames of the call.
    assert_eq!(call(machine, "Probe.swaps", &[]), Err(Error::Reentered));
    // SAFETY: nothing uses the context any more.
    for machine in [machine, unsafe { &mut *other }] {
        assert_eq!(machine.collect(), Ok(()));
    }

    // A function that the macro checked against another descriptor.
    const MISFIT: Native = Native { name: "Probe.narrow", descriptor: "(I)B", ..NATIVES[0] };
    let machine = &mut program.machine_with(LIMITS, &[MISFIT]);
    assert_eq!(call(machine, "Probe.narrowed", &[Int(-3)]), Ok(Int(-3)));
    assert!(matches!(call(machine, "Probe.narrowed", &[Int(255)]), Err(Error::WrongResult(_))));
}
