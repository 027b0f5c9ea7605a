//! One thread of a dump, in the form of `jstack -l`.
//!
//! What cannot be read of a thread does not end the dump. It is returned as the thread's fault.

use core::fmt::{self, Display};

use super::lines::Lines;
use crate::memory::Address;
use crate::monitor::report::{Datum, Report};
use crate::oops::{self, Backing, Klass, Mirrored, Object, Value};
use crate::threads::{Awaited, FrameLock, JavaFrame, JavaThread, StackError, State, Wait};

type Fault = Option<StackError>;

/// An address with all its digits.
pub struct Padded(pub Address);

impl Display for Padded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#018x}", self.0.get())
    }
}

/// A thread's name, as far as it can be read.
pub struct Name<'a, M>(pub JavaThread<'a, M>);

impl<M: Backing> Display for Name<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.name() {
            Ok(Some(name)) => name.fmt(f),
            _ => f.write_str("<no name>"),
        }
    }
}

/// Why a part of an entry stopped.
enum Stop {
    Output,
    Fault(StackError),
}

impl From<fmt::Error> for Stop {
    fn from(_: fmt::Error) -> Self {
        Self::Output
    }
}

impl From<oops::Error> for Stop {
    fn from(error: oops::Error) -> Self {
        Self::Fault(error.into())
    }
}

fn fault_of(outcome: Result<(), Stop>) -> Result<Fault, fmt::Error> {
    match outcome {
        Ok(()) => Ok(None),
        Err(Stop::Fault(fault)) => Ok(Some(fault)),
        Err(Stop::Output) => Err(fmt::Error),
    }
}

pub fn write_thread<M: Backing>(
    thread: &JavaThread<'_, M>,
    lines: &mut Lines,
    report: &mut Report<'_>,
) -> Result<Fault, fmt::Error> {
    report.open_object()?;
    report.say(format_args!("\"{}\"", Name(*thread)))?;
    report.members(&[("name", Datum::Text(&Name(*thread)))])?;
    let heading = fault_of(write_heading(thread, report))?;
    report.say(format_args!("\n"))?;
    let stack = write_stack(thread, lines, report)?;

    report.say(format_args!("\n   Locked ownable synchronizers:\n"))?;
    report.open_list("synchronizers")?;
    let owned = thread
        .synchronizers()
        .try_for_each(|object| write_object("", "locked", object?, None, report));
    let none = if thread.synchronizers().next().is_none() { "\t- None\n" } else { "" };
    report.say(format_args!("{none}\n")).and_then(|()| report.close())?;

    let fault = heading.or(stack).or(fault_of(owned)?);
    fault.map_or(Ok(()), |fault| report.members(&[("error", Datum::Text(&fault))]))?;
    report.close().map(|()| fault)
}

fn write_heading<M: Backing>(
    thread: &JavaThread<'_, M>,
    report: &mut Report<'_>,
) -> Result<(), Stop> {
    let (id, state, is_daemon, priority) =
        (thread.id()?, thread.state()?, thread.is_daemon()?, thread.priority()?);
    report.say(format_args!(" #{id}"))?;
    report.members(&[
        ("id", Datum::Java(Value::Long(id))),
        ("object", Datum::Text(&thread.object()?.address())),
        ("virtual", Datum::Bare(&thread.is_virtual())),
        ("daemon", Datum::Bare(&is_daemon)),
        ("state", Datum::Text(&state.name())),
    ])?;
    if let (Some(native), Some(priority)) = (thread.native(), priority) {
        let daemon = if is_daemon { " daemon" } else { "" };
        report.say(format_args!("{daemon} prio={priority} tid={}", Padded(native.address())))?;
        report.members(&[("priority", Datum::Bare(&priority))])?;
        // The Zero VM does not say where it keeps this.
        if let Ok(os_id) = native.os_id() {
            report.say(format_args!(" nid={os_id:#x}"))?;
            report.members(&[("os_id", Datum::Bare(&os_id))])?;
        }
    }
    let doing = match state {
        State::Sleeping | State::Parked { .. } => "waiting on condition",
        State::Waiting { .. } => "in Object.wait()",
        State::Blocked => "waiting for monitor entry",
        _ => "runnable",
    };
    report.say(format_args!("{} {doing}\n", if thread.is_virtual() { " virtual" } else { "" }))?;
    if let Some(mounted) = thread.mounted()?.map(|it| it.id()).transpose()? {
        report.members(&[("carries", Datum::Java(Value::Long(mounted)))])?;
        return Ok(report.say(format_args!("   Carrying virtual thread #{mounted}"))?);
    }
    Ok(report.say(format_args!("   java.lang.Thread.State: {state}"))?)
}

pub fn write_stack<'a, M: Backing>(
    thread: &JavaThread<'a, M>,
    lines: &mut Lines,
    report: &mut Report<'_>,
) -> Result<Fault, fmt::Error> {
    let (awaited, mut fault) = match thread.awaited() {
        Ok(awaited) => (awaited, None),
        Err(error) => (None, Some(error.into())),
    };
    report.open_list("frames")?;
    let (mut pending, mut written) = (awaited, Ok(()));
    let walked = thread.for_each_frame(&mut |frame| {
        let outcome = fault_of(write_frame(&frame, pending.take(), lines, report));
        fault = fault.or(outcome.unwrap_or_default());
        written = outcome.map(drop);
        written.map_err(|_| StackError::BetweenFrames)
    });
    written.and_then(|()| report.close())?;
    // Text has it under the innermost frame, if there is one.
    if let Some(awaited) = if report.is_json() { awaited } else { pending } {
        let (text, key) = wait_words(awaited.wait);
        fault =
            fault.or(fault_of(write_object(text, key, awaited.object, Some("awaits"), report))?);
    }
    walked
        .err()
        .map_or(Ok(()), |error| report.say(format_args!("\t(frames are missing: {error})\n")))?;
    Ok(fault.or(walked.err()))
}

/// How a wait reads in text, and in JSON.
const fn wait_words(wait: Wait) -> (&'static str, &'static str) {
    match wait {
        Wait::Enter => ("waiting to lock ", "entering"),
        Wait::Notification => ("waiting on ", "waiting"),
        Wait::Reenter => ("waiting to re-lock in wait() ", "reentering"),
        Wait::Park => ("parking to wait for  ", "parking"),
    }
}

/// The innermost frame is given what its thread waits for.
fn write_frame<'a, M: Backing>(
    frame: &JavaFrame<'a, M>,
    awaited: Option<Awaited<'a, M>>,
    lines: &mut Lines,
    report: &mut Report<'_>,
) -> Result<(), Stop> {
    match if report.is_json() { None } else { lines.of(frame)? } {
        Some(line) => report.say(format_args!("\tat {line}\n"))?,
        None => write_location(frame, report)?,
    }
    report.open_list("locks")?;
    let mut outcome = awaited.map_or(Ok(()), |it| {
        let (text, key) = wait_words(it.wait);
        write_object(text, key, it.object, None, report)
    });
    // The frame has the lock that it is entering among its own.
    let mut entered = awaited.filter(|it| it.wait == Wait::Enter).map(|it| it.object);
    let listed = frame.for_each_lock(&mut |lock| {
        if outcome.is_ok() {
            outcome = match lock {
                FrameLock::On(object) if entered.take() == Some(object) => Ok(()),
                FrameLock::On(object) => write_object("locked ", "locked", object, None, report),
                FrameLock::Eliminated(object) => {
                    write_object("eliminated ", "eliminated", object, None, report)
                }
                FrameLock::Dissolved(klass) => write_dissolved(klass, report),
            };
        }
    });
    report.close().and_then(|()| report.close())?;
    outcome.and(listed.map_err(Stop::Fault))
}

/// In JSON it leaves the frame's object open.
fn write_location<M: Backing>(
    frame: &JavaFrame<'_, M>,
    report: &mut Report<'_>,
) -> Result<(), Stop> {
    let location = frame.location()?;
    report.say(format_args!("\tat {location}\n"))?;
    report.open_object()?;
    let absent = Datum::Absent("");
    report.members(&[
        ("class", Datum::Text(&location.class)),
        ("method", Datum::Text(&location.method)),
        ("module", location.module[0].as_ref().map_or(absent, |it| Datum::Text(it))),
        ("file", location.file.as_ref().map_or(absent, |it| Datum::Text(it))),
        ("line", location.line.as_ref().map_or(absent, |it| Datum::Bare(it))),
        ("bci", frame.bci().as_ref().map_or(absent, |it| Datum::Bare(it))),
        ("native", Datum::Bare(&location.is_native)),
        ("tier", Datum::Text(&frame.tier())),
    ])?;
    Ok(())
}

fn write_dissolved<M: Backing>(
    klass: Option<Klass<'_, M>>,
    report: &mut Report<'_>,
) -> Result<(), Stop> {
    let class = klass.map(|it| it.name()).transpose()?;
    let class =
        class.as_ref().map_or(Datum::Absent("class that is not known"), |it| Datum::Text(it));
    Ok(report.row(
        format_args!("\t- eliminated <owner is scalar replaced> (a {class})\n"),
        &[("state", Datum::Text(&"eliminated")), ("object", Datum::Absent("")), ("class", class)],
    )?)
}

fn write_object<M: Backing>(
    text: &str,
    key: &str,
    object: Object<'_, M>,
    member: Option<&str>,
    report: &mut Report<'_>,
) -> Result<(), Stop> {
    let (at, class) = (object.address(), object.klass().name()?);
    let mirrored = if let Some(Mirrored::Klass(klass)) = object.mirrored()? {
        Some(klass.name()?)
    } else {
        None
    };
    let class = fmt::from_fn(|f| match mirrored {
        Some(mirrored) => write!(f, "{class} for {mirrored}"),
        None => class.fmt(f),
    });
    member.map(|it| report.key(&it)).transpose()?;
    Ok(report.row(
        format_args!("\t- {text}<{}> (a {class})\n", Padded(at)),
        &[
            ("state", Datum::Text(&key)),
            ("object", Datum::Text(&at)),
            ("class", Datum::Text(&class)),
        ],
    )?)
}
