//! A thread dump as a whole: how the JVM ended, its threads, and its deadlocks.

use core::fmt;

use super::entry::{Name, Padded, write_stack, write_thread};
use super::lines::Lines;
use crate::monitor::error::Error;
use crate::monitor::report::{Datum, Report};
use crate::oops::{Backing, Version};
use crate::threads::{Crash, Deadlock, JavaThread, Stalled, Threads};

type Outcome = Result<(), Error<'static>>;

pub fn write_dump<'a, M: Backing>(
    threads: &'a Threads<'a, M>,
    version: &Version,
    report: &mut Report<'_>,
) -> Outcome {
    let crash = threads.crash();
    report.key(&"crash")?;
    match &crash {
        Some(crash) => write_crash(crash, report),
        None => report.datum(Datum::Absent("")),
    }?;
    report.say(format_args!("Full thread dump of HotSpot {version}:\n\n"))?;
    report.members(&[("version", Datum::Text(version))])?;

    report.open_list("threads")?;
    let (mut lines, mut first_fault, mut faults) = (Lines::new(), None, 0_u64);
    let mut write = |thread: JavaThread<'a, M>| {
        let fault = write_thread(&thread, &mut lines, report)?;
        (first_fault, faults) =
            (first_fault.or(fault.map(|it| (thread, it))), faults + u64::from(fault.is_some()));
        Ok::<_, Error<'static>>(())
    };
    let crashed = crash.and_then(|it| it.thread);
    crashed.map_or(Ok(()), &mut write)?;
    let listed = threads.for_each_thread(|it| if Some(it) == crashed { Ok(()) } else { write(it) });
    if listed == Err(Error::Output) {
        return listed;
    }
    report.close()?;

    report.open_list("deadlocks")?;
    let mut deadlocks = 0_u64;
    let found = threads.for_each_deadlock(|deadlock| {
        deadlocks += 1;
        write_deadlock(&deadlock, &mut lines, report)
    });
    match deadlocks {
        0 => Ok(()),
        1 => report.say(format_args!("Found 1 deadlock.\n")),
        many => report.say(format_args!("Found {many} deadlocks.\n")),
    }?;
    report.close()?;

    if let Some((thread, fault)) = first_fault {
        let others = fmt::from_fn(|f| match faults - 1 {
            0 => Ok(()),
            more => write!(f, ", nor are {more} others"),
        });
        report
            .warn(&format_args!("the thread \"{}\" is not whole{others}: {fault}", Name(thread)))?;
    }
    match listed.and(found) {
        Err(error) => Ok(report.warn(&format_args!("the list of threads is not whole: {error}"))?),
        Ok(()) => Ok(()),
    }
}

fn write_crash<M: Backing>(crash: &Crash<'_, M>, report: &mut Report<'_>) -> fmt::Result {
    let Crash { signal, fault, thread, is_reported } = crash;
    report.open_object()?;
    match signal {
        Some(signal) => {
            report.say(format_args!("{signal} (signal {})", signal.number))?;
            report.members(&[
                ("signal", Datum::Text(signal)),
                ("number", Datum::Bare(&signal.number)),
            ])
        }
        None => report.say(format_args!("A fatal error")),
    }?;
    match thread.map(Name) {
        Some(name) => {
            report.say(format_args!(" in thread \"{name}\""))?;
            report.members(&[("thread", Datum::Text(&name))])
        }
        None => report.say(format_args!(" outside the Java threads")),
    }?;
    if let Some((pc, address)) = fault {
        report.say(format_args!(", at pc {pc}, on address {address}"))?;
        report.members(&[("pc", Datum::Text(pc)), ("address", Datum::Text(address))])?;
    }
    let cause =
        if *is_reported { "The JVM reported a fatal error" } else { "It ended the process" };
    report.say(format_args!(". {cause}.\n\n"))?;
    report.members(&[("reported", Datum::Bare(is_reported))])?;
    report.close()
}

fn write_deadlock<M: Backing>(
    deadlock: &Deadlock<'_, M>,
    lines: &mut Lines,
    report: &mut Report<'_>,
) -> Outcome {
    report.say(format_args!("Found one Java-level deadlock:\n{:=<29}\n", ""))?;
    report.open_object()?;
    report.open_list("threads")?;
    for Stalled { thread, awaited, holder } in deadlock.threads() {
        let (at, class) = (awaited.object.address(), awaited.object.klass().name()?);
        let what = fmt::from_fn(|f| match awaited.monitor {
            Some(monitor) => {
                write!(f, "to lock monitor {} (object {}, a {class})", Padded(monitor), Padded(at))
            }
            None => write!(f, "for ownable synchronizer {}, (a {class})", Padded(at)),
        });
        let (name, holder) = (Name(thread), Name(holder));
        report.row(
            format_args!("\"{name}\":\n  waiting {what},\n  which is held by \"{holder}\"\n"),
            &[
                ("name", Datum::Text(&name)),
                ("id", Datum::Java(crate::oops::Value::Long(thread.id()?))),
                ("awaits", Datum::Text(&at)),
                ("class", Datum::Text(&class)),
                ("is_monitor", Datum::Bare(&awaited.monitor.is_some())),
                ("holder", Datum::Text(&holder)),
            ],
        )?;
    }
    report.close().and_then(|()| report.close())?;
    if report.is_json() {
        return Ok(());
    }
    report.say(format_args!(
        "\nJava stack information for the threads listed above:\n{:=<51}\n",
        ""
    ))?;
    for Stalled { thread, .. } in deadlock.threads() {
        report.say(format_args!("\"{}\":\n", Name(thread)))?;
        let _told_above = write_stack(&thread, lines, report)?;
    }
    Ok(report.say(format_args!("\n"))?)
}
