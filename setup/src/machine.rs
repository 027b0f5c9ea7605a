//! The QEMU process for one run.

use crate::boot::Boot;
use crate::firmware::{BootMode, Firmware};
use anyhow::{Context, Result, ensure};
use nix::sys::{prctl, signal::Signal};
use nix::unistd::{getpid, getppid};
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::os::{fd::AsRawFd, unix::process::CommandExt};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

/// CPU models with 4, 5 and 8 register windows. The last is QEMU's default.
pub const TESTED_CPUS: [&str; 3] = ["Fujitsu-Sparc64", "Fujitsu-Sparc64-III", "TI-UltraSparc-IIi"];

const MACHINE: &str =
    "-M sun4u -nic none -display none -vga none -monitor none -serial stdio -no-reboot";
/// The RAM for the firmware and its free memory. The host pays only for the pages touched.
const WORKING_RAM: u64 = 2 << 30;
/// OpenBIOS works at the top of RAM, which must therefore lie above the image.
const OPENBIOS_RAM: u64 = 64 << 20;
/// RAM must end below the guard of the firmware's stack, which is mirrored at 30 GB.
const MAX_IMAGE: u64 = 25 << 30;
/// RAM comes in whole pages of the size that the firmware maps.
const LARGE_PAGE: u64 = 4 << 20;
/// The size of the firmware's buffer for arguments, each with its terminator.
const MAX_COMMAND_LINE: usize = 4096;
const ARGUMENT_END: char = '\x1f';

/// A QEMU with piped streams, which dies with this value or with the thread that started it.
pub(crate) struct Machine {
    pub process: Child,
    _packed: File,
}

impl Machine {
    pub fn start(boot: &Boot, firmware: &Firmware, is_terminal: bool) -> Result<Self> {
        let bytes = firmware.pack(boot.mode)?;
        let packed = tempfile::tempfile()
            .and_then(|mut file| file.write_all(&bytes).map(|()| file))
            .with_context(|| format!("cannot write to {}", std::env::temp_dir().display()))?;
        let options = options(boot, firmware, is_terminal)?;
        let program = boot.qemu.clone().map_or_else(crate::qemu, Ok)?;
        let mut qemu = Command::new(&program);
        // Where an unpacked QEMU keeps its PROM; an installed one knows.
        qemu.arg("-L").arg(program.with_file_name("../usr/share/qemu"));
        qemu.arg(if boot.mode == BootMode::Prom { "-bios" } else { "-kernel" });
        qemu.arg(path_of(&packed)).args(MACHINE.split(' ')).args(options);
        qemu.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let runner = getpid();
        let die_with_runner = move || {
            prctl::set_pdeathsig(Signal::SIGKILL)?;
            if getppid() == runner { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
        };
        // SAFETY: the closure makes two system calls, and neither allocates nor locks.
        unsafe { qemu.pre_exec(die_with_runner) };
        Ok(Self { process: qemu.spawn().context("cannot start QEMU")?, _packed: packed })
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

/// How another process opens a file that has no name.
pub fn path_of(file: &File) -> PathBuf {
    format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd()).into()
}

fn options(boot: &Boot, firmware: &Firmware, is_terminal: bool) -> Result<Vec<String>> {
    let mut options = Vec::new();
    let mut add = |option: &str, value: String| options.extend([option.into(), value]);
    let mut ram = WORKING_RAM;
    if let Some(image) = &boot.image {
        let name = image.to_str().context("the image's path is not UTF-8")?;
        let file = fs::metadata(image).with_context(|| format!("cannot read {name}"))?;
        ensure!(file.is_file(), "{name} is not a file");
        ensure!(file.len() <= MAX_IMAGE, "{name} is over {} GB", MAX_IMAGE >> 30);
        if file.len() > 0 {
            add("-device", format!("loader,file={},addr={ram:#x},force-raw=on", escape(name)));
        }
        add("-fw_cfg", parameter("image", &format!("{ram:016x}{:016x}", file.len())));
        ram += file.len().next_multiple_of(LARGE_PAGE);
    }
    match boot.mode {
        BootMode::Direct => {
            add("-device", format!("loader,addr={:#x},cpu-num=0", firmware.elf()?.ehdr.e_entry));
        }
        BootMode::OpenBios => ram += OPENBIOS_RAM,
        BootMode::Prom => {}
    }
    add("-m", format!("{}M", ram >> 20));
    // The firmware's random seed.
    let seed = format!("{:016x}", RandomState::new().hash_one(()));
    add("-uuid", format!("{}-{}-{}-0000-000000000000", &seed[..8], &seed[8..12], &seed[12..]));
    if !boot.args.is_empty() {
        add("-fw_cfg", parameter("args", &command_line(&boot.args)?));
    }
    if is_terminal {
        add("-fw_cfg", parameter("terminal", "1"));
    }
    if let Some(model) = &boot.cpu {
        add("-cpu", model.clone());
    }
    if boot.icount {
        add("-icount", "shift=10,sleep=off".into());
        add("-fw_cfg", parameter("icount", "1"));
    }
    if let Some(port) = boot.gdb {
        // QEMU would find this out only after the runner has said how to attach.
        TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot wait for a debugger on port {port}"))?;
        add("-fw_cfg", parameter("debugger", "1"));
        add("-gdb", format!("tcp:127.0.0.1:{port}"));
        options.push("-S".into());
    }
    Ok(options)
}

fn command_line(args: &[String]) -> Result<String> {
    let has_reserved = args.iter().any(|word| word.contains([ARGUMENT_END, '\0']));
    ensure!(!has_reserved, "an argument holds the control character U+0000 or U+001F");
    let line: String = args.iter().map(|word| format!("{word}{ARGUMENT_END}")).collect();
    ensure!(line.len() <= MAX_COMMAND_LINE, "the command is over {MAX_COMMAND_LINE} bytes long");
    Ok(line)
}

/// The value of `-fw_cfg` that hands the firmware a named value.
fn parameter(name: &str, value: &str) -> String {
    format!("name=opt/hotcore/{name},string={}", escape(value))
}

fn escape(option_value: &str) -> String {
    option_value.replace(',', ",,")
}
