//! The QEMU process for one run.

use crate::board::Board;
use crate::boot::Boot;
use crate::firmware::Firmware;
use crate::options::Options;
use crate::prom_line::{FromProm, ToProm};
use crate::{leon3, openboot, parameters, sun4u};
use anyhow::{Context, Result};
use nix::sys::prctl;
use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, getpid, getppid};
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, Command, Stdio};

/// V9 CPU models with 4, 5 and 8 register windows. The last is QEMU's default.
pub const TESTED_CPUS: [&str; 3] = ["Fujitsu-Sparc64", "Fujitsu-Sparc64-III", "TI-UltraSparc-IIi"];

const HEADLESS: &str = "-nic none -display none -vga none -monitor none -serial stdio -no-reboot";

/// A QEMU with piped streams, which dies with this value or with the thread that started it.
pub(crate) struct Machine {
    pub process: Child,
    _options: Options,
}

/// The two ends of the firmware's console, and QEMU's own messages.
pub(crate) struct Pipes {
    pub keyboard: Box<dyn Write + Send>,
    pub serial: Box<dyn Read + Send>,
    pub messages: ChildStderr,
}

impl Machine {
    pub fn start(boot: &Boot, firmware: &Firmware, is_terminal: bool) -> Result<Self> {
        let options = options(boot, firmware, is_terminal)?;
        let program = boot.qemu.clone().map_or_else(|| firmware.board().qemu(), Ok)?;
        let mut qemu = Command::new(&program);
        // Where an unpacked QEMU keeps its PROM; an installed one knows.
        qemu.arg("-L").arg(program.with_file_name("../usr/share/qemu"));
        qemu.args(HEADLESS.split(' ')).args(&options.words).args(&boot.qemu_args);
        qemu.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let runner = getpid();
        let die_with_runner = move || {
            prctl::set_pdeathsig(Signal::SIGKILL)?;
            if getppid() == runner { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
        };
        // SAFETY: the closure makes two system calls, and neither allocates nor locks.
        unsafe { qemu.pre_exec(die_with_runner) };
        Ok(Self { process: qemu.spawn().context("cannot start QEMU")?, _options: options })
    }

    /// `None` once they have been taken.
    pub fn take_pipes(&mut self, board: Board) -> Option<Pipes> {
        let qemu = &mut self.process;
        let (input, output, messages) =
            (qemu.stdin.take()?, qemu.stdout.take()?, qemu.stderr.take()?);
        Some(if board == Board::OpenBoot {
            let (keyboard, serial) = (Box::new(ToProm(input)), Box::new(FromProm::new(output)));
            Pipes { keyboard, serial, messages }
        } else {
            Pipes { keyboard: Box::new(input), serial: Box::new(output), messages }
        })
    }

    /// Has a running QEMU look for input again. It takes this signal only as a call to wake.
    pub fn wake(&self) {
        kill(Pid::from_raw(self.process.id().cast_signed()), Signal::SIGALRM).ok();
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

fn options(boot: &Boot, firmware: &Firmware, is_terminal: bool) -> Result<Options> {
    firmware.ensure_boots(boot.mode)?;
    let switches = parameters::switches(boot, is_terminal);
    let mut qemu = match firmware.board() {
        Board::Sun4u => sun4u::options(boot, firmware, switches),
        Board::OpenBoot => openboot::options(boot, firmware, switches),
        Board::Leon3 => leon3::options(boot, firmware, switches),
    }?;
    if let Some(model) = &boot.cpu {
        qemu.add("-cpu", model);
    }
    if boot.icount {
        qemu.add("-icount", "shift=10,sleep=off");
    }
    if let Some(port) = boot.gdb {
        // QEMU would find this out only after the runner has said how to attach.
        TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot wait for a debugger on port {port}"))?;
        qemu.add("-gdb", format!("tcp:127.0.0.1:{port}"));
        qemu.words.push("-S".into());
    }
    Ok(qemu)
}
