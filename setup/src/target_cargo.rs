//! Cargo, set up for the target.

use crate::cargo::{build_executable, host_cargo};
use crate::process::output_of;
use crate::sysroot::{TARGET, target_rustflags};
use anyhow::{Context, Result};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A Cargo profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// Quick to build, with overflow checks.
    Dev,
    /// Quick to run.
    Release,
}

/// `cargo SUBCOMMAND` in the current folder, for bare-metal sparc64.
///
/// It builds in `target/firmware`, so nothing that a host build uses is compiled with
/// `RUSTC_BOOTSTRAP`.
pub fn target_cargo(subcommand: &str) -> Result<Command> {
    let metadata = output_of(host_cargo("metadata").args(["--no-deps", "--format-version=1"]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let folder = metadata["target_directory"].as_str().context("Cargo has no target folder")?;
    let flags = target_rustflags()?.join("\x1f");
    let mut cargo = host_cargo(subcommand);
    cargo.args(["--target", TARGET, "--target-dir"]).arg(Path::new(folder).join("firmware"));
    cargo.env("RUSTC_BOOTSTRAP", "1");
    cargo.env("CARGO_ENCODED_RUSTFLAGS", &flags).env("CARGO_ENCODED_RUSTDOCFLAGS", &flags);
    Ok(cargo)
}

/// Builds the firmware `examples/NAME.rs` of the `hotcore` package, and returns its ELF file.
pub fn build_example(name: &str, profile: Profile) -> Result<PathBuf> {
    let mut cargo = target_cargo("build")?;
    cargo.args(["-q", "--message-format=json-render-diagnostics", "-p", "hotcore"]);
    cargo.args(["--example", name]).args((profile == Profile::Release).then_some("--release"));
    build_executable(&mut cargo)
}
