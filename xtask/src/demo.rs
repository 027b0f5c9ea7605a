//! `cargo xtask demo`: the monitor firmware on a real heap, and then on a Java program.

use crate::{exit_code, hotcore_tool, in_workspace};
use anyhow::Result;
use hotcore_setup::{Board, Profile};
use std::io::{self, ErrorKind::BrokenPipe, Write, stderr, stdout};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

pub const BUNDLED_SNAPSHOT: &str = "tests/vms/sparcv9-jdk11/snapshot.xz";

/// What the tour says, the monitor's command, and how many lines of its answer are shown.
const TOUR: &[(&str, &str, usize)] = &[
    ("The VM. Every answer comes from firmware on QEMU's bare-metal SPARC.", "info", ALL),
    ("Its largest classes.", "histo", 12),
    ("One object, from its header to its klass to its fields.", "object 0x7bf748fc0", ALL),
    ("The Graal graphs in the heap.", "graph", ALL),
    ("One of them, each node read through its node class.", "graph 0x7bf7a3b78", ALL),
];
/// The tour's last step, on the image of `examples/java/Primes.java`.
const PROGRAM: &str = "examples/java/primes.img";
const RUN: (&str, &str, usize) = (
    "Java with no JVM: examples/java/Primes.java, compiled to SPARC code and run by the firmware.",
    "run Primes.gaps 1000000 3",
    ALL,
);
/// What the tour says there on a board whose CPU cannot run the image's V9 code.
const INTERPRETED: &str =
    "Java with no JVM: examples/java/Primes.java, interpreted by the firmware.";
const ALL: usize = usize::MAX;
/// The steps that name no address, and so suit any heap.
const STEPS_FOR_ANY_HEAP: usize = 2;

#[derive(clap::Args)]
pub struct Demo {
    /// sun4u, openboot or leon3
    #[arg(long, default_value_t)]
    board: Board,
    /// The heap or image [default: a snapshot of a SPARC JDK 11, and for `run` a bundled program]
    #[arg(long, value_name = "SOURCE")]
    image: Option<PathBuf>,
    /// Tables saved by `fields`, for memory that lacks its own
    #[arg(long, value_name = "FILE", requires = "image")]
    vmstructs: Option<PathBuf>,
    /// Count instructions, which `run --stats` then prints
    #[arg(long)]
    icount: bool,
    /// A command of the monitor
    #[arg(last = true)]
    command: Vec<String>,
}

impl Demo {
    pub fn run(self) -> Result<ExitCode> {
        self.show().or_else(|error| match error.downcast_ref().map(io::Error::kind) {
            // The reader has seen enough, as with `| head`.
            Some(BrokenPipe) => Ok(ExitCode::SUCCESS),
            _ => Err(error),
        })
    }

    fn show(self) -> Result<ExitCode> {
        let (tool, monitor) =
            (hotcore_tool()?, self.board.build_example("monitor", Profile::Release)?);
        let steps = if self.image.is_some() { STEPS_FOR_ANY_HEAP } else { TOUR.len() };
        let program = self.image.is_none().then(|| in_workspace(PROGRAM));
        let image = self.image.unwrap_or_else(|| in_workspace(BUNDLED_SNAPSHOT));
        let boot = |image: &Path| {
            let mut command = Command::new(&tool);
            command.arg("qemu").arg(&monitor).arg("--image").arg(image);
            command.args(self.icount.then_some("--icount"));
            command
                .args(self.vmstructs.iter().flat_map(|file| [Path::new("--vmstructs"), file]))
                .arg("--");
            command
        };
        if !self.command.is_empty() {
            let image = program.filter(|_| self.command[0] == "run").unwrap_or(image);
            return exit_code(boot(&image).args(&self.command));
        }
        let run = if self.board == Board::Leon3 { (INTERPRETED, RUN.1, RUN.2) } else { RUN };
        let tour = TOUR[..steps].iter().map(|step| (step, &image));
        for (&(caption, command, shown), image) in tour.chain([&run].into_iter().zip(&program)) {
            let stats = if self.icount && command == RUN.1 { " --stats" } else { "" };
            let command = format!("{command}{stats}");
            writeln!(stdout(), "\n# {caption}\nhotcore> {command}")?;
            let answer = boot(image).args(command.split(' ')).output()?;
            let text = String::from_utf8_lossy(&answer.stdout);
            text.lines().take(shown).try_for_each(|line| writeln!(stdout(), "{line}"))?;
            if let Some(last) = text.lines().skip(shown).last() {
                writeln!(stdout(), "   ...\n{last}")?;
            }
            stderr().write_all(&answer.stderr)?;
            if !answer.status.success() {
                return Ok(ExitCode::from(answer.status.code().unwrap_or(1) as u8));
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
