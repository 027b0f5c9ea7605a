//! QEMU and the C cross compiler.

use crate::debian::{self, Packages};
use crate::process::{on_path, output_of};
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::process::Command;

const QEMU: &str = "qemu-system-sparc64";
const QEMU_PACKAGES: Packages =
    Packages { names: &["qemu-system-sparc"], architecture: None, backports: false };

/// `qemu-system-sparc64` of version 10 or later; older ones get several VIS instructions wrong.
pub fn qemu() -> Result<PathBuf> {
    let is_recent = |program: &PathBuf| {
        let banner = output_of(Command::new(program).arg("--version")).unwrap_or_default();
        let version = banner.strip_prefix("QEMU emulator version ").unwrap_or_default();
        version.split('.').next().and_then(|major| major.parse::<u32>().ok()) >= Some(10)
    };
    if let Some(program) = on_path(QEMU).filter(is_recent) {
        return Ok(program);
    }
    let backports = debian::release().as_deref() == Some("bookworm");
    Packages { backports, ..QEMU_PACKAGES }.program(QEMU).context("QEMU 10 or later is needed")
}

/// The `qemu-system-sparc64` that this Debian release installs by default: 7.2 on Debian 12.
pub fn debian_default_qemu() -> Result<PathBuf> {
    QEMU_PACKAGES.program(QEMU)
}

/// `sparc64-linux-gnu-gcc`. Its binutils, such as `sparc64-linux-gnu-objdump`, lie beside it.
pub fn sparc64_gcc() -> Result<PathBuf> {
    const GCC: &str = "sparc64-linux-gnu-gcc";
    let packages = Packages { names: &["gcc-sparc64-linux-gnu"], ..Packages::default() };
    on_path(GCC).map_or_else(|| packages.program(GCC), Ok)
}
