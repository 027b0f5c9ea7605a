//! `hotcore qemu`, which is also Cargo's runner for the target.

use std::env;
use std::io::{self, Write};
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::builder::FalseyValueParser;
use hotcore::monitor::Answer;
use hotcore_host::Source;
use hotcore_host::unnamed_file::UnnamedFile;
use hotcore_setup::{Boot, BootMode, path_of};

use crate::source::Options;

#[derive(clap::Args)]
pub struct Args {
    /// The firmware's ELF file
    firmware: PathBuf,
    /// What to put in the firmware's memory: an image, or the snapshot of a core or process
    #[arg(long, value_name = "SOURCE")]
    image: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// How the firmware gets into memory: direct; on sun4u also prom or openbios
    #[arg(long, value_name = "WAY", env = "HOTCORE_BOOT", default_value = "direct")]
    boot: BootMode,
    /// The CPU, as QEMU's `-cpu help` names it
    #[arg(long, value_name = "MODEL", env = "HOTCORE_CPU")]
    cpu: Option<String>,
    /// A raw file as an IDE disk; the first is the primary master [env: HOTCORE_DISK, with : between]
    #[arg(long, value_name = "FILE")]
    disk: Vec<PathBuf>,
    /// The size of RAM, such as 256M
    #[arg(long, value_name = "SIZE", env = "HOTCORE_RAM", value_parser = size)]
    ram: Option<u64>,
    /// A further word for QEMU's command line [env: HOTCORE_QEMU_ARG, with spaces between]
    #[arg(long, value_name = "WORD", allow_hyphen_values = true)]
    qemu_arg: Vec<String>,
    /// Wait for a debugger on the loopback address, and time nothing out
    #[arg(long, env = "HOTCORE_GDB", value_parser = FalseyValueParser::new())]
    gdb: bool,
    /// The port for --gdb
    #[arg(long, value_name = "PORT", env = "HOTCORE_GDB_PORT", default_value = "1234")]
    gdb_port: NonZeroU16,
    /// Make the firmware's clock count instructions
    #[arg(long)]
    icount: bool,
    /// Fail if the firmware has not finished after this many seconds
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
    /// The firmware's command line. It follows `--` if it has options of its own. Without one, the
    /// monitor reads commands from the console
    #[arg(allow_negative_numbers = true)]
    command: Vec<String>,
}

impl Args {
    /// Cargo appends its arguments with no `--` before them, so there the first word that is no
    /// option of the runner's starts the firmware's command line.
    pub fn as_runner(command: clap::Command) -> clap::Command {
        command.mut_arg("command", |words| words.trailing_var_arg(true).allow_hyphen_values(true))
    }

    /// Whether Cargo is running this firmware, and then lists its folder as one of libraries.
    /// `CARGO` alone would not tell: a test or a script that Cargo runs passes it on.
    pub fn is_from_cargo(&self) -> bool {
        let Ok(firmware) = self.firmware.canonicalize() else { return false };
        let folders = env::var_os("CARGO").and(env::var_os("LD_LIBRARY_PATH")).unwrap_or_default();
        let mut folders = env::split_paths(&folders).filter_map(|it| it.canonicalize().ok());
        folders.any(|folder| firmware.starts_with(folder))
    }
}

/// Boots the firmware, and returns its exit status.
pub fn run(args: Args) -> Result<u8> {
    let image = args.image.map(|path| snapshot_of(&args.options.source(&path)));
    let (image, answer) = image.transpose()?.unzip();
    let boot = Boot {
        image: image.as_ref().map(|it| path_of(&it.file)),
        args: args.command,
        mode: args.boot,
        cpu: args.cpu,
        disks: or_variable(args.disk, "HOTCORE_DISK", ':'),
        ram: args.ram,
        qemu_args: or_variable(args.qemu_arg, "HOTCORE_QEMU_ARG", ' '),
        gdb: args.gdb.then_some(args.gdb_port.get()),
        icount: args.icount,
        timeout: args.timeout.map(Duration::from_secs),
        ..Boot::new(args.firmware)
    };
    let status = match boot.run() {
        // The reader has gone, as `head` does. That needs no message, but nor is it a pass.
        Err(error) if is_closed_pipe(&error) => return Ok(1),
        status => status?,
    };
    Ok(answer.filter(|_| status == 0).map_or(status, Answer::status))
}

/// An option's values, or else a variable's. clap would split the option's at the separator too.
fn or_variable<T: for<'a> From<&'a str>>(given: Vec<T>, name: &str, separator: char) -> Vec<T> {
    if !given.is_empty() {
        return given;
    }
    let list = env::var_os(name).unwrap_or_default();
    list.to_string_lossy().split(separator).filter(|it| !it.is_empty()).map(T::from).collect()
}

/// Bytes, from such as `256M` or `4G`.
fn size(text: &str) -> Result<u64, &'static str> {
    let in_unit =
        |unit: [char; 2], bytes| text.strip_suffix(unit)?.parse::<u64>().ok()?.checked_mul(bytes);
    let size = in_unit(['M', 'm'], 1 << 20).or_else(|| in_unit(['G', 'g'], 1 << 30));
    size.ok_or("give a number and M or G, such as 256M")
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// A snapshot in a file with no name, so that a heap's secrets do not outlive the tool.
fn snapshot_of(source: &Source) -> Result<(UnnamedFile, Answer)> {
    let file = UnnamedFile::temporary()?;
    if let Some(image) = source.read_image()? {
        (&file).write_all(&image)?;
        return Ok((file, Answer::Whole));
    }
    let jvm = source.open()?;
    let answer = match jvm.as_snapshot() {
        Some(bytes) => {
            let written = (&file).write_all(bytes);
            jvm.ensure_unchanged()?;
            written.map(|()| Answer::Whole)?
        }
        None => jvm.write_snapshot(&file)?,
    };
    Ok((file, answer))
}
