//! The signal that ended a JVM, and the thread that took it.

use core::fmt;

use super::stopped::Stopped;
use super::{JavaThread, Threads};
use crate::config::Arch;
use crate::heap;
use crate::memory::{Address, Span};
use crate::oops::Backing;

/// How far from the static that names the crashed thread the rest of the report may be.
const REPORT_REACH: u64 = 256;
/// More bytes of stack than reporting an error takes.
const REPORTING_FRAMES: u64 = 24 << 10;
/// Where a 64-bit `siginfo_t` has its code, and a fault's address.
const INFO_CODE: u64 = 8;
const INFO_ADDRESS: u64 = 16;

/// A signal, by the number that it has on its architecture. It displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal {
    /// Its number.
    pub number: u32,
    arch: Arch,
}

impl Signal {
    /// Its name, if it is one that makes a core.
    pub const fn name(self) -> Option<&'static str> {
        Some(match (self.number, matches!(self.arch, Arch::Sparc)) {
            (3, _) => "SIGQUIT",
            (4, _) => "SIGILL",
            (5, _) => "SIGTRAP",
            (6, _) => "SIGABRT",
            (7, false) | (10, true) => "SIGBUS",
            (8, _) => "SIGFPE",
            (11, _) => "SIGSEGV",
            (31, false) | (12, true) => "SIGSYS",
            (24, _) => "SIGXCPU",
            (25, _) => "SIGXFSZ",
            _ => return None,
        })
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name().unwrap_or("an unknown signal"))
    }
}

/// How a JVM ended.
pub struct Crash<'a, M> {
    /// The signal. After a fault it is that one, and not the `SIGABRT` with which the JVM then ends
    /// itself. It is `None` while the JVM is still reporting an error that had no signal.
    pub signal: Option<Signal>,
    /// The instruction that faulted, and the address that it used.
    pub fault: Option<(Address, Address)>,
    /// The thread that took it, unless that is no Java thread.
    pub thread: Option<JavaThread<'a, M>>,
    /// Whether the JVM reported a fatal error, and so wrote an `hs_err` log.
    pub is_reported: bool,
}

impl<'a, M: Backing> Threads<'a, M> {
    /// How the JVM ended, unless it was only stopped to be read.
    pub fn crash(&'a self) -> Option<Crash<'a, M>> {
        let signal = |number| Signal { number, arch: self.arch };
        // A debugger's core has the signal with which it stopped the process.
        let last =
            self.registers.signal().map(|it| signal(it.into())).filter(|it| it.name().is_some());
        let reporter = self.find_platform_thread(&|it| self.error_report(it).is_some());
        let named =
            self.heap.crashed_thread().ok().and_then(|it| self.vm.pointer(it).ok()?.non_null());
        let is_reported = reporter.is_some() || named.is_some();
        if !is_reported {
            let is_first = |it: &heap::Thread<'a, M>| {
                it.stack().is_ok_and(|stack| matches!(self.stopped_on(stack), Ok((_, 0))))
            };
            let thread = last.and_then(|_| self.find_platform_thread(&is_first));
            return last.map(|_| Crash { signal: last, fault: None, thread, is_reported });
        }
        let context = reporter.and_then(|it| self.signal_context(it.native?));
        let taken = context.and_then(|context| {
            let info = context + self.frames().ok()?.1.context_info().ok()?.wrapping_mul(8);
            // A signal that a process sent has a code of 0 or less, and no address.
            let is_fault = self.load::<u32>(info + INFO_CODE).ok()?.cast_signed() > 0;
            let fault =
                (self.stopped_by(context).ok()?.pc, self.vm.pointer(info + INFO_ADDRESS).ok()?);
            Some((signal(self.load(info).ok()?), is_fault.then_some(fault)))
        });
        let (signal, fault) = taken.map_or((last, None), |(signal, fault)| (Some(signal), fault));
        Some(Crash { signal, fault, thread: reporter, is_reported })
    }

    /// Where the record is of the fatal error that the thread reports, if it reports one.
    fn error_report(&self, native: &heap::Thread<'a, M>) -> Option<Address> {
        if let Ok(at) = self.heap.crashed_thread() {
            return (self.vm.pointer(at) == Ok(native.address())).then_some(at);
        }
        // JDK 8 has it in the innermost frames of the thread that ended the process.
        self.registers.signal()?;
        let stack = native.stack().ok()?;
        let (Stopped { sp, .. }, 0) = self.stopped_on(stack).ok()? else { return None };
        let innermost = (0..REPORTING_FRAMES).step_by(8).map(|offset| sp + offset);
        innermost.take_while(|&at| at < stack.end).find(|&at| native.is_error_report(at))
    }

    /// The registers that the kernel saved when the thread took the signal that it reports.
    ///
    /// The tables leave out the report's pointers to that and to the signal's record. They are
    /// neighbours, and the kernel puts the two a fixed distance apart on the thread's stack.
    pub(super) fn signal_context(&self, native: heap::Thread<'a, M>) -> Option<Address> {
        let distance = self.frames().ok()?.1.context_info().ok()?.wrapping_mul(8);
        let (stack, report) = (native.stack().ok()?, self.error_report(&native)?);
        let near = Span::sized(report + REPORT_REACH.wrapping_neg(), 2 * REPORT_REACH);
        (0..near.len()).step_by(8).find_map(|offset| {
            let [a, b] =
                [0, 8].map(|next| self.vm.pointer(near.start + offset + next).unwrap_or_default());
            [(a, b), (b, a)].into_iter().find_map(|(context, info)| {
                (stack.contains(context) && context + distance == info).then_some(context)
            })
        })
    }
}
