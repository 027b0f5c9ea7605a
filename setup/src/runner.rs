//! Booting firmware under QEMU.

use crate::backtrace::Annotated;
use crate::board::Board;
use crate::boot::Boot;
use crate::console::{self, Console, Request};
use crate::firmware::Firmware;
use crate::machine::{Machine, Pipes};
use crate::pack::BootMode;
use crate::terminal::RawMode;
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::io::{self, IsTerminal, Read, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// What a firmware printed, and how it ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// The exit status.
    pub status: u8,
    /// The text written to `rt::stdout()`.
    pub stdout: String,
    /// The text written to `rt::stderr()`.
    pub stderr: String,
}

impl Boot {
    /// Runs on this process's streams, and returns the firmware's exit status.
    ///
    /// A time-out, a reset and the death of QEMU are errors.
    pub fn run(&self) -> Result<u8> {
        self.run_with(io::stdin(), io::stdin().is_terminal(), &mut io::stdout(), &mut io::stderr())
    }

    /// As [`run`](Self::run), but types `input` on the console and collects the output.
    pub fn capture(&self, input: &str) -> Result<Output> {
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let input = io::Cursor::new(input.to_owned());
        let status = self.run_with(input, false, &mut stdout, &mut stderr)?;
        Ok(Output { status, stdout: stdout.try_into()?, stderr: stderr.try_into()? })
    }

    fn run_with(
        &self,
        input: impl Read + Send + 'static,
        is_terminal: bool,
        stdout: &mut dyn Write,
        stderr: &mut dyn Write,
    ) -> Result<u8> {
        let firmware = Firmware::open(&self.firmware)?;
        let has_prom = firmware.board() == Board::OpenBoot || self.mode == BootMode::OpenBios;
        let mut console = Console::new(has_prom);
        let status = self.converse(&firmware, &mut console, input, is_terminal, stdout, stderr);
        status.map_err(|error| match console.prom_text() {
            Some(text) => anyhow!("{error:#}. The PROM said:{text}"),
            None => error,
        })
    }

    fn converse(
        &self,
        firmware: &Firmware,
        console: &mut Console,
        mut input: impl Read + Send + 'static,
        is_terminal: bool,
        stdout: &mut dyn Write,
        stderr: &mut dyn Write,
    ) -> Result<u8> {
        let mut machine = Machine::start(self, firmware, is_terminal)?;
        let Pipes { mut keyboard, serial, messages } =
            machine.take_pipes(firmware.board()).context("QEMU has no pipes")?;
        if let Some(port) = self.gdb {
            let attach =
                format!("gdb-multiarch {:?} -ex 'target remote 127.0.0.1:{port}'", self.firmware);
            writeln!(stderr, "waiting for a debugger: {attach}")?;
        }
        let messages = thread::spawn(|| io::read_to_string(messages).unwrap_or_default());
        let chunks = read_in_background(serial);
        // Started on demand, so a firmware that reads nothing leaves the caller's input alone.
        let mut forward_input = Some(move || console::forward_input(&mut input, &mut keyboard));
        let mut stderr = Annotated::new(firmware, stderr);
        let limit = |length: Option<Duration>| Limit::new(length.filter(|_| self.gdb.is_none()));
        let (run, mut watchdog, mut raw_mode) = (limit(self.timeout), limit(None), None);
        loop {
            let mut left = run.left("the firmware")?.min(watchdog.left("the test")?);
            // Once QEMU's APBUART has been full, it takes no more input until something wakes QEMU.
            if firmware.board() == Board::Leon3 && forward_input.is_none() {
                machine.wake();
                left = left.min(Duration::from_millis(5));
            }
            let chunk = match chunks.recv_timeout(left) {
                Ok(chunk) => chunk,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => break,
            };
            let requests = console.feed(&chunk, stdout, &mut stderr);
            for request in requests.context("cannot print the firmware's output")? {
                match request {
                    Request::Input => drop(forward_input.take().map(thread::spawn)),
                    Request::Raw(true) if is_terminal && raw_mode.is_none() => {
                        raw_mode = Some(RawMode::enter()?);
                    }
                    Request::Raw(true) => {}
                    Request::Raw(false) => raw_mode = None,
                    Request::Watchdog(length) => watchdog = limit(length),
                    Request::Exit(status) => return Ok(status),
                }
            }
            ensure!(!console.has_prom_given_up(), "the firmware did not start");
        }
        let status = machine.process.wait()?;
        ensure!(!status.success(), "the machine reset or stopped before the firmware had finished");
        let messages = messages.join().unwrap_or_default();
        bail!("QEMU died ({status}): {}", messages.lines().next().unwrap_or("no message"))
    }
}

/// A time limit that runs from its making.
struct Limit {
    start: Instant,
    length: Duration,
}

impl Limit {
    fn new(length: Option<Duration>) -> Self {
        Self { start: Instant::now(), length: length.unwrap_or(Duration::MAX) }
    }

    fn left(&self, what: &str) -> Result<Duration> {
        let left = self.length.saturating_sub(self.start.elapsed());
        ensure!(!left.is_zero(), "{what} timed out after {:?}", self.length);
        Ok(left)
    }
}

fn read_in_background(mut source: impl Read + Send + 'static) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::sync_channel(64);
    thread::spawn(move || {
        let mut buffer = [0; 8192];
        while let Ok(length @ 1..) = source.read(&mut buffer) {
            if sender.send(buffer[..length].to_vec()).is_err() {
                break;
            }
        }
    });
    receiver
}
