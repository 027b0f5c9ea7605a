//! How a JVM was started: its command line, and the flags that do not have their defaults.

use core::fmt::{self, Display};

use super::error::Error;
use super::json::Format;
use super::report::{Datum, Discard, Report};
use crate::config::flag_text::write_c_string;
use crate::config::{BindError, Row, RowKind, snapshot};
use crate::heap::HeapError;
use crate::jvm::Attached;
use crate::memory::{Address, Memory};
use crate::oops::{self, Backing, Value, Vm};

crate::declarations! {
    /// Where a JVM keeps its arguments and flags.
    struct Statics {
        command = value "Arguments::_java_command";
        arguments = value "Arguments::_jvm_args_array";
        argument_count = value "Arguments::_num_jvm_args";
        flags = value "JVMFlag::flags" | "Flag::flags";
        flag_count = value "JVMFlag::numFlags" | "Flag::numFlags";
        flag_size = size "JVMFlag" | "Flag";
        flag_name = offset "JVMFlag::_name" | "Flag::_name";
        flag_bits = offset "JVMFlag::_flags" | "Flag::_flags";
    }
}

/// More arguments or flags than this are taken for damage.
const MAX_COUNT: u64 = 16_384;
/// The most that is read of one argument. A class path can be long.
const MAX_ARGUMENT_BYTES: u64 = 1 << 20;
/// Who set a flag, by the number in its low four bits.
const ORIGINS: [&str; 9] = [
    "default",
    "command line",
    "environment",
    "config file",
    "management",
    "ergonomic",
    "attach",
    "internal",
    "jimage",
];

/// Why the command line or the flags are not all there.
#[derive(Clone, Copy)]
pub(super) enum Lack {
    OldSnapshot(u32),
    Unbound(BindError),
    Unreadable(HeapError),
}

impl Display for Lack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OldSnapshot(format) => {
                write!(f, "a snapshot of format {format} lacks that; capture its source again")
            }
            Self::Unbound(error) => error.fmt(f),
            Self::Unreadable(error) => error.fmt(f),
        }
    }
}

pub(super) struct Launch<'l, M> {
    attached: &'l Attached<'l>,
    vm: &'l Vm<'l, M>,
    statics: Statics,
}

/// Reads all that `info` prints of a JVM's command line and flags. A memory that records its loads
/// then knows what a snapshot must hold. What cannot be read is passed over.
///
/// ```
/// hotcore_fixtures::SPARCV9_JDK8.attach(|attached, memory| {
///     hotcore::monitor::read_launch(attached, memory);
/// });
/// ```
pub fn read_launch(attached: &Attached<'_>, memory: &impl Memory) {
    let (vm, mut out, mut notes) = (attached.vm(memory), Discard, Discard);
    if let Ok(launch) = Launch::bind(attached, &vm)
        && let Ok(mut report) = Report::begin(Format::Text, &mut out, &mut notes)
    {
        let _ = (launch.command_line(&mut report), launch.flags(&mut report));
    }
}

impl<'l, M: Backing> Launch<'l, M> {
    pub fn bind(attached: &'l Attached<'l>, vm: &'l Vm<'l, M>) -> Result<Self, Lack> {
        // An older snapshot may have zeros in these places, which would read as no arguments.
        if let Some(format) =
            attached.snapshot_format().filter(|&it| it < snapshot::FIRST_WITH_THREADS)
        {
            return Err(Lack::OldSnapshot(format));
        }
        let statics = Statics::bind(attached.binding().arch(), attached.tables(), vm.memory());
        Ok(Self { attached, vm, statics: statics.map_err(Lack::Unbound)? })
    }

    pub fn command_line(&self, report: &mut Report<'_>) -> Result<(), Error<'static>> {
        let array = Address::new(self.statics.arguments());
        let count = plausible(self.statics.argument_count(), array)?;
        report.open_list("jvm_arguments")?;
        let listed = (0..count).try_for_each(|index| {
            let argument = self.c_string(self.vm.pointer_in(array, index)?)?;
            report.say(format_args!("jvm argument: "))?;
            report.datum(Datum::Text(&argument))?;
            Ok::<_, Error<'static>>(report.say(format_args!("\n"))?)
        });
        report.close()?;
        listed?;
        // A program that embeds a JVM gives it no command.
        Ok(match Address::new(self.statics.command()).non_null() {
            Some(at) => report.fact("java command", Datum::Text(&self.c_string(at)?)),
            None => report.fact("java command", Datum::Absent("none")),
        }?)
    }

    pub fn flags(&self, report: &mut Report<'_>) -> Result<(), Error<'static>> {
        let (statics, table) = (&self.statics, Address::new(self.statics.flags()));
        let count = plausible(statics.flag_count(), table)?;
        report.open_list("flags")?;
        let listed = (0..count).try_for_each(|index| {
            let flag = table + index.wrapping_mul(statics.flag_size());
            match self.vm.memory().load::<u32>(flag + statics.flag_bits())? & 15 {
                0 => Ok::<_, Error<'static>>(()),
                origin => {
                    let origin = ORIGINS.get(origin as usize).unwrap_or(&"unknown");
                    Ok(write_flag(&self.row_of(flag)?, origin, report)?)
                }
            }
        });
        report.close()?;
        listed
    }

    /// The row of the VM's tables that has a flag's value.
    fn row_of(&self, flag: Address) -> Result<Row<'l>, Error<'static>> {
        let (at, mut name) = (flag + self.statics.flag_name(), heapless::String::<128>::new());
        let fits = write_c_string(self.vm.memory(), self.vm.pointer(at)?, 128, &mut name).is_ok();
        let row = self.attached.tables().find(RowKind::Flag, &name).filter(|_| fits);
        Ok(row.ok_or(oops::Error::Damaged(flag))?)
    }

    /// The C string at `start`, after a check that it can be read to its end.
    fn c_string(&self, start: Address) -> Result<impl Display, Error<'static>> {
        let memory = self.vm.memory();
        for length in 0..MAX_ARGUMENT_BYTES {
            if memory.load::<u8>(start + length)? == 0 {
                return Ok(fmt::from_fn(move |f| write_c_string(memory, start, length, f)));
            }
        }
        Err(oops::Error::Damaged(start).into())
    }
}

fn plausible(count: u64, table: Address) -> Result<u64, oops::Error> {
    if count <= MAX_COUNT { Ok(count) } else { Err(oops::Error::Damaged(table)) }
}

fn write_flag(row: &Row<'_>, origin: &str, report: &mut Report<'_>) -> fmt::Result {
    let (name, value) = (row.name, row_value(row));
    let option = fmt::from_fn(|f| match value {
        Datum::Java(Value::Boolean(true)) => write!(f, "+{name}"),
        Datum::Java(Value::Boolean(false)) => write!(f, "-{name}"),
        _ => write!(f, "{name}={value}"),
    });
    report.row(
        format_args!("flag: -XX:{option} ({origin})\n"),
        &[("name", Datum::Text(&name)), ("value", value), ("origin", Datum::Text(&origin))],
    )
}

/// A flag's value, or another row's offset, size or constant.
pub(super) fn row_value<'r>(row: &'r Row<'_>) -> Datum<'r> {
    match (&row.text, row.kind, row.detail) {
        (Some(text), ..) => Datum::Text(text),
        (None, RowKind::Flag, "bool") => Datum::Java(Value::Boolean(row.number != 0)),
        (None, RowKind::Flag, unsigned) if !matches!(unsigned, "" | "int" | "intx") => {
            Datum::Unsigned(row.number)
        }
        _ => Datum::Java(Value::Long(row.number.cast_signed())),
    }
}
