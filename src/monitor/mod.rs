//! The monitor's commands, written once for the firmware's console and the host's terminal.
//!
//! ```
//! use hotcore::heap::Tally;
//! use hotcore::jvm::{Jvm, Storage};
//! use hotcore::monitor::{Command, Monitor};
//!
//! # let bytes = hotcore_fixtures::SPARCV9_JDK8.snapshot;
//! let mut storage = Storage::for_snapshot();
//! let jvm = Jvm::open(bytes, &mut storage).unwrap();
//!
//! let mut tallies = vec![Tally::EMPTY; 1024];
//! let (mut out, mut notes) = (String::new(), String::new());
//! let mut monitor = Monitor::attached(jvm.attached(), jvm.memory(), &mut tallies);
//! monitor.run(&Command::Histo, &mut out, &mut notes).unwrap();
//! assert!(out.ends_with("Total         28911        1185360\n"));
//! ```

mod arguments;
mod calc;
mod class_name;
mod command;
mod datum;
mod error;
mod excerpt;
mod frame;
mod graph;
mod histo;
mod info;
mod instances;
mod json;
mod launch;
mod object;
mod quoting;
mod report;
mod run;
mod search;
mod stats;
mod threads;
mod usage;
mod value;
mod value_path;
mod words;

pub use crate::jvm::{Attached, OpenError, TableInUse, find_tables};
pub use calc::Calculation;
pub use command::{Command, Details};
pub use error::Error;
pub use excerpt::Excerpt;
pub use json::{Format, Json};
pub use launch::read_launch;
pub use run::Run;
pub use threads::Search;
pub use usage::UsageError;
pub use value_path::{DeadEnd, ValuePath};
pub use words::{MAX_WORDS, Words, split_words};

use core::fmt::Write;

use crate::heap::{Heap, Skipped, Tally};
use crate::memory::Memory;
use crate::oops::{Backing, Vm};
use report::Report;

/// How complete a command's answer is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Everything was read.
    Whole,
    /// Something could not be read, and the notes say what.
    Partial,
}

impl Answer {
    /// The exit status: 0 or 3. A failure is 1, and a wrong call 2.
    pub const fn status(self) -> u8 {
        match self {
            Self::Whole => 0,
            Self::Partial => 3,
        }
    }
}

/// Runs [`Command`]s on one VM.
pub struct Monitor<'a, M> {
    vm: Vm<'a, M>,
    heap: Heap<'a>,
    attached: Option<&'a Attached<'a>>,
    tallies: &'a mut [Tally],
}

impl<'a, M: Memory> Monitor<'a, M> {
    /// A monitor of a JVM.
    pub const fn attached(
        attached: &'a Attached<'a>,
        memory: &'a M,
        tallies: &'a mut [Tally],
    ) -> Self {
        Self {
            attached: Some(attached),
            ..Self::new(attached.vm(memory), attached.heap(), tallies)
        }
    }
}

impl<'a, M: Backing> Monitor<'a, M> {
    /// A monitor of any heap. Commands that walk it need a third more `tallies` than it has classes.
    pub const fn new(vm: Vm<'a, M>, heap: Heap<'a>, tallies: &'a mut [Tally]) -> Self {
        Self { vm, heap, attached: None, tallies }
    }

    /// Runs one command. Its result goes to `out`, and what it could not read to `notes`.
    pub fn run<'c>(
        &mut self,
        command: &Command<'c>,
        out: &mut dyn Write,
        notes: &mut dyn Write,
    ) -> Result<Answer, Error<'c>> {
        self.run_as(command, Format::Text, out, notes)
    }

    /// The same in either format. In JSON, `out` gets one whole object even if the command fails.
    ///
    /// ```
    /// use hotcore::monitor::{Command, Format, Monitor};
    ///
    /// let command = Command::parse(["value", "Zoo.ROOTS[0].span"]).unwrap();
    /// let (mut out, mut notes) = (String::new(), String::new());
    /// hotcore_fixtures::SPARCV9_JDK8.attach(|attached, memory| {
    ///     let mut monitor = Monitor::attached(attached, memory, &mut []);
    ///     monitor.run_as(&command, Format::Json, &mut out, &mut notes).unwrap();
    /// });
    /// assert_eq!(out.trim_end(), r#"{"type":"float","value":1.5,"warnings":[],"partial":false}"#);
    /// ```
    pub fn run_as<'c>(
        &mut self,
        command: &Command<'c>,
        format: Format,
        out: &mut dyn Write,
        notes: &mut dyn Write,
    ) -> Result<Answer, Error<'c>> {
        let mut report = Report::begin(format, out, notes)?;
        let outcome = self.answer(command, &mut report);
        end(report, outcome)
    }

    fn answer<'c>(&mut self, command: &Command<'c>, out: &mut Report<'_>) -> Result<(), Error<'c>> {
        let nothing = |()| Skipped::default();
        let skipped = match *command {
            Command::Histo => return self.histo(out),
            Command::Threads => return self.threads(out),
            Command::Calc(calculation) => return calculation.report(out),
            Command::Instances(class) => self.instances(class, out),
            Command::Graphs => self.graphs(out),
            Command::Info => self.info(out).map(nothing),
            Command::Details(details) => self.details(details, out).map(nothing),
            Command::Fields(pattern) => self.fields(pattern, out).map(nothing),
            Command::Object(at) => return self.object(at, Excerpt::START, out),
            Command::Excerpt(at, excerpt) => return self.object(at, excerpt, out),
            Command::Value(path, excerpt) => self.value(path, excerpt, out),
            Command::Frame(at) => self.frame(at, out),
            Command::Graph { at, dot } => self.graph(at, dot, out),
        }?;
        Ok(self.conclude(skipped, out)?)
    }

    /// Says in one line what an answer lacks.
    fn conclude(&self, skipped: Skipped, report: &mut Report<'_>) -> core::fmt::Result {
        match self.attached.map_or(0, Attached::missing_bytes) {
            _ if !skipped.is_nothing() => report.warn(&skipped.explain(&self.vm, &self.heap)),
            0 => Ok(()),
            missing => {
                report.warn(&format_args!("the core is cut off: it lacks its last {missing} bytes"))
            }
        }
    }
}

/// Ends a report with its command's outcome.
fn end<'c>(report: Report<'_>, outcome: Result<(), Error<'c>>) -> Result<Answer, Error<'c>> {
    let is_partial = report.end(outcome.as_ref().err().map(|error| error as _));
    outcome?;
    Ok(if is_partial? { Answer::Partial } else { Answer::Whole })
}
