//! The monitor's commands, each of which reads no more of a source than it needs.

use std::fmt::{self, Write};

use anyhow::{Context, anyhow};
use hotcore::exec::Image;
use hotcore::heap::Tally;
use hotcore::memory::{Address, Memory};
use hotcore::monitor::{Answer, Command, Excerpt, Format, Monitor};
use hotcore::oops::Vm;
use hotcore::threads::Threads;

use crate::cached_segments::CachedSegments;
use crate::error::{Error, Result};
use crate::jvm::Jvm;
use crate::source::Source;
use crate::{histogram, live, reach, threads};

/// A walk to one object remembers this many classes' sizes, and decodes any others each time.
const TALLIES_FOR_ONE_OBJECT: usize = 1 << 14;
/// The most text that is made while a JVM waits. A longer answer is quicker to make from a copy.
const MAX_TEXT_IN_PAUSE: usize = 4 << 20;
/// The same for more entries of a value than it has by default. Each may be on a page of its own.
const MAX_ENTRY_TEXT_IN_PAUSE: usize = 256 << 10;

impl Source {
    /// Runs one of the monitor's commands. Its result goes to `out`, and what it could not read to
    /// `notes`. The source may also be an image of a Java program.
    ///
    /// One object, value, frame or graph of a live JVM is read in place, and its heap is not copied.
    ///
    /// ```
    /// # let source = hotcore_host::Source::new("../tests/vms/sparcv9-jdk8/snapshot.xz");
    /// use hotcore_host::hotcore::monitor::Command;
    ///
    /// let (mut out, mut notes) = (String::new(), String::new());
    /// source.run(&Command::Instances("Zoo$Owl"), &mut out, &mut notes)?;
    /// assert_eq!(out, "0x7bf592d78\n");
    /// # Ok::<(), hotcore_host::Error>(())
    /// ```
    pub fn run(
        &self,
        command: &Command<'_>,
        out: &mut dyn Write,
        notes: &mut dyn Write,
    ) -> Result<Answer> {
        self.run_as(command, Format::Text, out, notes)
    }

    /// The same in either format. If the source cannot be opened, `out` gets nothing.
    pub fn run_as(
        &self,
        command: &Command<'_>,
        format: Format,
        out: &mut dyn Write,
        notes: &mut dyn Write,
    ) -> Result<Answer> {
        if let Some(bytes) = self.read_image()? {
            return run_on_image(&bytes, command, format, out, notes).map_err(Error);
        }
        if let Some(printed) = self.run_in_place(command, format).map_err(Error)? {
            return printed.repeat(out, notes).map_err(Error);
        }
        let jvm = match command {
            Command::Info | Command::Fields(_) | Command::Calc(_) => self.open_tables()?,
            _ => self.open()?,
        };
        jvm.run(command, format, out, notes)
    }

    /// Runs a command that reads little of a live JVM. It is `None` if that needs a copy after all.
    fn run_in_place(
        &self,
        command: &Command<'_>,
        format: Format,
    ) -> anyhow::Result<Option<Printed>> {
        let Some((id, at)) = self.process_id().zip(subject(command)) else { return Ok(None) };
        self.saved_tables()?;
        let printed = live::read_in_place(id, at, |attached, memory| {
            let (mut out, mut notes) = (LimitedText::for_answer_to(command), String::new());
            let mut tallies = vec![Tally::EMPTY; TALLIES_FOR_ONE_OBJECT];
            let answer = Monitor::attached(attached, memory, &mut tallies)
                .run_as(command, format, &mut out, &mut notes);
            // Tracing may settle the doubt, and it reads the whole heap.
            let needs_tracing = answer != Ok(Answer::Whole)
                && !at.is_null()
                && reach::span_to_trace(&attached.vm(memory), attached.heap()).is_some();
            let answer = answer.map_err(|it| anyhow!("{it}"));
            (!out.is_full && !needs_tracing).then_some(Printed { out: out.text, notes, answer })
        });
        Ok(printed.with_context(|| self.name())?.flatten())
    }
}

impl Jvm {
    /// Runs one of the monitor's commands, as [`Source::run_as`] does. Any number can be asked of one
    /// `Jvm`, and all see the same instant.
    ///
    /// ```
    /// # let jvm = hotcore_host::open("../tests/vms/sparcv9-jdk8/snapshot.xz")?;
    /// use hotcore_host::hotcore::monitor::{Command, Format};
    ///
    /// let (mut out, mut notes) = (String::new(), String::new());
    /// for line in ["instances Zoo$Owl", "value Zoo.ROOTS[0].name"] {
    ///     jvm.run(&Command::parse(line.split(' '))?, Format::Text, &mut out, &mut notes)?;
    /// }
    /// assert_eq!(out, "0x7bf592d78\n\"Hedwig café\"\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run(
        &self,
        command: &Command<'_>,
        format: Format,
        out: &mut dyn Write,
        notes: &mut dyn Write,
    ) -> Result<Answer> {
        let counted = (*command == Command::Histo).then(|| self.histogram()).transpose()?;
        self.read(|view| {
            let mut tallies =
                if counted.is_some() { vec![] } else { tallies(command, &view.vm())? };
            let mut monitor = Monitor::attached(&view.attached, &view.memory, &mut tallies);
            let answer = match counted {
                Some(it) => {
                    monitor.report_classes_as(&it.classes, it.skipped, &[], format, out, notes)
                }
                None if *command == Command::Threads => {
                    let search = |it: &Threads<'_, _>| threads::search(view, it, self.observer());
                    let memory = CachedSegments::new(view.memory);
                    let monitor = Monitor::attached(&view.attached, &memory, &mut []);
                    monitor.report_threads(view.registers, search, format, out, notes)
                }
                None => monitor.run_as(command, format, out, notes),
            };
            answer.map_err(|it| anyhow!("{it}"))
        })
    }
}

/// The one object that a command is about. It is null for one that starts from a class.
fn subject(command: &Command<'_>) -> Option<Address> {
    match *command {
        Command::Object(at)
        | Command::Excerpt(at, _)
        | Command::Frame(at)
        | Command::Graph { at, .. } => Some(at),
        Command::Value(path, _) => Some(path.address().unwrap_or(Address::NULL)),
        Command::Details(_) => Some(Address::NULL),
        _ => None,
    }
}

fn tallies(command: &Command<'_>, vm: &Vm<'_, impl Memory>) -> anyhow::Result<Vec<Tally>> {
    match command {
        Command::Info | Command::Fields(_) | Command::Calc(_) | Command::Threads => Ok(Vec::new()),
        _ if subject(command) == Some(Address::NULL) => Ok(Vec::new()),
        _ if subject(command).is_some() => Ok(vec![Tally::EMPTY; TALLIES_FOR_ONE_OBJECT]),
        _ => histogram::tallies(vm),
    }
}

fn run_on_image(
    bytes: &[u8],
    command: &Command<'_>,
    format: Format,
    out: &mut dyn Write,
    notes: &mut dyn Write,
) -> anyhow::Result<Answer> {
    let image = Image::parse(bytes)?;
    let mut tallies = tallies(command, &image.vm())?;
    let mut monitor = Monitor::new(image.vm(), image.heap(), &mut tallies);
    monitor.run_as(command, format, out, notes).map_err(|it| anyhow!("{it}"))
}

/// A command's outcome, held back until the JVM runs again, since a reader may block.
struct Printed {
    out: String,
    notes: String,
    answer: anyhow::Result<Answer>,
}

impl Printed {
    fn repeat(self, out: &mut dyn Write, notes: &mut dyn Write) -> anyhow::Result<Answer> {
        out.write_str(&self.out).and_then(|()| notes.write_str(&self.notes))?;
        self.answer
    }
}

struct LimitedText {
    text: String,
    limit: usize,
    is_full: bool,
}

impl LimitedText {
    const fn for_answer_to(command: &Command<'_>) -> Self {
        let limit = match command {
            Command::Value(_, part) if part.count > Excerpt::START.count => MAX_ENTRY_TEXT_IN_PAUSE,
            _ => MAX_TEXT_IN_PAUSE,
        };
        Self { text: String::new(), limit, is_full: false }
    }
}

impl Write for LimitedText {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.is_full |= self.text.len() + text.len() > self.limit;
        if self.is_full { Err(fmt::Error) } else { self.text.write_str(text) }
    }
}
