//! The end of a firmware that traps or panics: the cause, a backtrace, and the exit.

use super::board::{Board, board};
use super::cpu::{self, FatalTrap};
use super::halt::{FAILURE, halt};
use super::trap::Trap;
use super::{interrupts, report};
use crate::eprintln;
use core::fmt::Display;
use core::panic::PanicInfo;
use core::sync::atomic::{AtomicBool, AtomicPtr, Ordering::Relaxed};
use core::{mem, ptr};

const MAX_FRAMES: usize = 32;

static PANICKING: AtomicBool = AtomicBool::new(false);
static REPORTING: AtomicBool = AtomicBool::new(false);
static CATCHER: AtomicPtr<Catcher> = AtomicPtr::new(ptr::null_mut());
static NAMER: AtomicPtr<()> = AtomicPtr::new(ptr::null_mut());

/// Why the running code cannot go on.
#[derive(Clone, Copy)]
pub(crate) enum Cause<'a> {
    Panic(&'a dyn Display),
    Trap(&'a Trap),
    StackOverflow,
    Overdue,
    Exit(u8),
    ReturnedError,
}

/// Takes the place of the exit, for the test harness.
pub(crate) struct Catcher {
    /// Sees the cause before it is printed. It need not return.
    pub notice: fn(Cause),
    /// Runs after the report.
    pub resume: fn() -> !,
}

/// Sets the catcher, and forgets any failure under way.
pub(crate) fn set_catcher(catcher: Option<&'static Catcher>) {
    CATCHER.store(catcher.map_or(ptr::null(), ptr::from_ref).cast_mut(), Relaxed);
    PANICKING.store(false, Relaxed);
    REPORTING.store(false, Relaxed);
}

/// Has `namer` see each address of a backtrace, to print what it knows of it on the same line.
#[cfg(all(cpu = "v9", feature = "exec"))]
pub(crate) fn set_frame_namer(namer: fn(usize)) {
    NAMER.store(namer as *mut (), Relaxed);
}

fn catcher() -> Option<&'static Catcher> {
    // SAFETY: the pointer is null or came from a `&'static Catcher`.
    unsafe { CATCHER.load(Relaxed).as_ref() }
}

fn notice(cause: Cause) {
    if let Some(catcher) = catcher() {
        (catcher.notice)(cause);
    }
}

/// An exit would drop the remaining tests, and hide the failures so far.
pub(super) fn refuse_exit_from_test(status: u8) {
    if let Some(catcher) = catcher() {
        interrupts::disable();
        (catcher.notice)(Cause::Exit(status));
        abort();
    }
}

/// Prints a panic's message and a backtrace, and exits with [`FAILURE`]; in a test, fails the test.
///
/// This is the runtime's panic handler. A firmware's own handler may end by calling it.
pub fn report_panic(info: &PanicInfo) -> ! {
    interrupts::disable();
    if PANICKING.load(Relaxed) {
        // Formatting the message has panicked in turn, mid-line. This one might too.
        notice(Cause::Panic(&format_args!("")));
        report::text("\npanicked while panicking\n");
    } else {
        PANICKING.store(true, Relaxed);
        notice(Cause::Panic(&info.message()));
        if let Some(place) = info.location() {
            report::text("panicked at ");
            report::text(place.file());
            report::decimal(":", place.line() as usize);
            report::decimal(":", place.column() as usize);
        }
        eprintln!(": {}", info.message());
    }
    abort()
}

/// Ends with a backtrace, once the cause has been printed.
#[inline(always)]
pub(crate) fn abort() -> ! {
    PANICKING.store(true, Relaxed);
    cpu::abort()
}

#[cfg(feature = "panic-handler")]
#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    report_panic(info)
}

/// The CPU calls this on the trap stack, with interrupts off.
#[unsafe(no_mangle)]
extern "C" fn hotcore_fatal_trap(fatal: &FatalTrap) -> ! {
    let trap = &fatal.trap;
    if REPORTING.load(Relaxed) {
        halt(FAILURE);
    }
    REPORTING.store(true, Relaxed);
    if fatal.is_stack_overflow() {
        notice(Cause::StackOverflow);
        report::hex("stack overflow at ", trap.pc);
        report::text(": raise __stack_size, or use less\n");
    } else if !fatal.is_abort() || !PANICKING.load(Relaxed) {
        notice(Cause::Trap(trap));
        describe(trap);
    }
    report::text("backtrace:\n");
    let mut depth = 0;
    fatal.backtrace(|address| print_frame(&mut depth, address));
    match catcher() {
        Some(catcher) => (catcher.resume)(),
        None => halt(FAILURE),
    }
}

#[inline(never)]
fn print_frame(depth: &mut usize, address: usize) {
    if *depth < MAX_FRAMES {
        report::decimal("  #", *depth);
        report::hex(" ", address);
        // SAFETY: the pointer is null or came from such a function.
        let namer = unsafe { mem::transmute::<*mut (), Option<fn(usize)>>(NAMER.load(Relaxed)) };
        if let Some(namer) = namer {
            namer(address);
        }
        report::text("\n");
    } else if *depth == MAX_FRAMES {
        report::text("  ...\n");
    }
    *depth += 1;
}

fn describe(trap: &Trap) {
    report::hex("trap ", trap.kind().number().into());
    report::hex(" at ", trap.pc);
    report::text(": ");
    report::text(trap.kind().name());
    let (before, after) = trap.kind().words_around_address();
    if let Some(address) = trap.address() {
        report::hex(before, address);
        report::text(after);
    } else if let Some(source) =
        board().interrupt_controller().and_then(|it| it.pending(trap.kind()))
    {
        report::decimal(" from source ", source.into());
        report::text(", which has no handler");
    }
    report::text("\n");
}
