//! `hotcore pack`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use hotcore_setup::{BootMode, Firmware};

use hotcore_host::whole_file::write_to_file_or_stream;

#[derive(clap::Args)]
pub struct Args {
    /// The firmware's ELF file
    firmware: PathBuf,
    /// For sun4u, prom (a raw PROM image) or openbios (a kernel's ELF file); for openboot, disk
    #[arg(long, value_name = "WAY")]
    boot: BootMode,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<u8> {
    let packed = Firmware::open(&args.firmware)?.pack(args.boot)?;
    let name = args.output.display();
    let is_input = args.output.canonicalize().ok() == Some(args.firmware.canonicalize()?);
    ensure!(!is_input, "{name} is the firmware itself; name another file");
    write_to_file_or_stream(&args.output, &packed)?;
    Ok(0)
}
