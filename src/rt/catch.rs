//! Comes back from a panic, a fatal trap or a hang, for the test harness. Nothing is dropped.

pub(crate) use super::fatal::Cause;
use super::fatal::{self, Catcher};
use super::halt::{FAILURE, halt};
use super::{console, cpu, interrupts};
use core::cell::Cell;
use core::ptr;
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};

struct Scope<'a> {
    body: fn(),
    landing: cpu::Landing,
    /// `is_expected`'s answer, once it has given one.
    verdict: Cell<Option<bool>>,
    is_expected: &'a dyn Fn(Cause) -> bool,
    is_overdue: &'a dyn Fn() -> bool,
}

static SCOPE: AtomicPtr<Scope<'static>> = AtomicPtr::new(ptr::null_mut());

/// Runs `body` with interrupts on. If it fails, the error is what `is_expected` said of the cause,
/// and an unexpected cause has been reported.
///
/// # Safety
///
/// As for [`testing::run`](crate::testing::run).
pub(crate) unsafe fn catch(
    body: fn(),
    is_expected: &dyn Fn(Cause) -> bool,
    is_overdue: &dyn Fn() -> bool,
) -> Result<(), bool> {
    let (landing, verdict) = Default::default();
    let scope = Scope { body, landing, verdict, is_expected, is_overdue };
    SCOPE.store(ptr::from_ref(&scope).cast_mut().cast(), Relaxed);
    fatal::set_catcher(Some(&Catcher { notice, resume }));
    let has_returned = scope.landing.run(run_body, 0);
    interrupts::disable();
    // An interrupt that the body left pending would fail the next one.
    console::stop_input_interrupt();
    interrupts::reset();
    fatal::set_catcher(None);
    SCOPE.store(ptr::null_mut(), Relaxed);
    cpu::reset_fpu();
    match scope.verdict.get() {
        None if has_returned => Ok(()),
        verdict => Err(verdict == Some(true)),
    }
}

/// An interrupt may fail, so they are on only while there is a landing to come back to.
extern "C" fn run_body(_: usize) {
    let Some(scope) = scope() else { return };
    // SAFETY: the caller of `catch` is in no critical section.
    unsafe { interrupts::enable() };
    (scope.body)();
    interrupts::disable();
}

/// Ends the body if its time is up. It is a timer's callback.
pub(crate) fn stop_if_overdue() {
    if scope().is_some_and(|scope| (scope.is_overdue)()) {
        notice(Cause::Overdue);
        fatal::abort();
    }
}

fn scope() -> Option<&'static Scope<'static>> {
    // SAFETY: the pointer is set only while `catch` runs, and no caller keeps the reference.
    unsafe { SCOPE.load(Relaxed).as_ref() }
}

/// Has the first failure of the body judged. If it was expected, the body ends here.
pub(crate) fn notice(cause: Cause) {
    let Some(scope) = scope().filter(|scope| scope.verdict.get().is_none()) else { return };
    scope.verdict.set(Some((scope.is_expected)(cause)));
    if scope.verdict.get() == Some(true) {
        resume();
    }
}

fn resume() -> ! {
    match scope() {
        // SAFETY: a scope is set only while `catch` runs its body.
        Some(scope) => unsafe { scope.landing.jump() },
        None => halt(FAILURE),
    }
}
