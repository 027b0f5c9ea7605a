//! QEMU, the C cross compiler, its binutils and the maker of disks.

use crate::board::Board;
use crate::debian::{self, Packages};
use crate::process::{on_path, output_of};
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::process::Command;

const QEMU: &str = "qemu-system-sparc64";
const QEMU_PACKAGES: Packages =
    Packages { names: &["qemu-system-sparc"], architecture: None, backports: false };

impl Board {
    /// The board's QEMU, of version 10 or later; older ones get several VIS instructions wrong.
    pub fn qemu(self) -> Result<PathBuf> {
        let name = if self == Self::Leon3 { "qemu-system-sparc" } else { QEMU };
        let is_recent = |program: &PathBuf| {
            let banner = output_of(Command::new(program).arg("--version")).unwrap_or_default();
            let version = banner.strip_prefix("QEMU emulator version ").unwrap_or_default();
            version.split('.').next().and_then(|major| major.parse::<u32>().ok()) >= Some(10)
        };
        if let Some(program) = on_path(name).filter(is_recent) {
            return Ok(program);
        }
        let backports = debian::release().as_deref() == Some("bookworm");
        Packages { backports, ..QEMU_PACKAGES }.program(name).context("QEMU 10 or later is needed")
    }
}

/// [`Board::qemu`] for the V9 boards: `qemu-system-sparc64`.
pub fn qemu() -> Result<PathBuf> {
    Board::Sun4u.qemu()
}

/// The `qemu-system-sparc64` that this Debian release installs by default: 7.2 on Debian 12.
pub fn debian_default_qemu() -> Result<PathBuf> {
    QEMU_PACKAGES.program(QEMU)
}

/// `sparc64-linux-gnu-gcc`, which compiles for 32 bits too.
pub fn sparc64_gcc() -> Result<PathBuf> {
    program("sparc64-linux-gnu-gcc", "gcc-sparc64-linux-gnu")
}

/// One of GNU's binutils for SPARC, such as `nm`. They need no C compiler.
pub fn binutil(name: &str) -> Result<Command> {
    program(&format!("sparc64-linux-gnu-{name}"), "binutils-sparc64-linux-gnu").map(Command::new)
}

/// `genisoimage`, which makes boot disks.
pub(crate) fn genisoimage() -> Result<Command> {
    program("genisoimage", "genisoimage").map(Command::new)
}

/// A program on the path, or else from its Debian package.
fn program(name: &str, package: &str) -> Result<PathBuf> {
    let packages = Packages { names: &[package], ..Packages::default() };
    on_path(name).map_or_else(|| packages.program(name), Ok)
}
