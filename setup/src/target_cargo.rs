//! Cargo, set up for a board.

use crate::board::Board;
use crate::cargo::{build_executable, host_cargo};
use crate::process::output_of;
use crate::sysroot::Compiler;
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

impl Board {
    /// `cargo SUBCOMMAND` in the current folder, for this board.
    ///
    /// It builds in `target/firmware`, so nothing that a host build uses is compiled with
    /// `RUSTC_BOOTSTRAP`.
    pub fn cargo(self, subcommand: &str) -> Result<Command> {
        let metadata = output_of(host_cargo("metadata").args(["--no-deps", "--format-version=1"]))?;
        let metadata: Value = serde_json::from_str(&metadata)?;
        let folder = metadata["target_directory"].as_str().context("Cargo has no target folder")?;
        let mut folder = Path::new(folder).join("firmware");
        let flags = Compiler::default().flags(self)?.join("\x1f");
        let mut cargo = host_cargo(subcommand);
        if let Some(feature) = self.feature() {
            // Two boards of one target share what they can, but their ELF files have the same names.
            cargo.args(["--features", feature]).env("CARGO_BUILD_BUILD_DIR", &folder);
            folder.push(feature);
        }
        cargo.args(["--target", self.target(), "--target-dir"]).arg(folder);
        cargo.env("RUSTC_BOOTSTRAP", "1");
        cargo.env("CARGO_ENCODED_RUSTFLAGS", &flags).env("CARGO_ENCODED_RUSTDOCFLAGS", &flags);
        Ok(cargo)
    }

    /// Builds the firmware `examples/NAME.rs` of the `hotcore` package, and returns its ELF file.
    pub fn build_example(self, name: &str, profile: Profile) -> Result<PathBuf> {
        let mut cargo = self.cargo("build")?;
        cargo.args(["-q", "--message-format=json-render-diagnostics", "-p", "hotcore"]);
        cargo.args(["--example", name]).args((profile == Profile::Release).then_some("--release"));
        build_executable(&mut cargo)
    }
}

/// [`Board::cargo`] for `sun4u`.
pub fn target_cargo(subcommand: &str) -> Result<Command> {
    Board::Sun4u.cargo(subcommand)
}

/// [`Board::build_example`] for `sun4u`.
pub fn build_example(name: &str, profile: Profile) -> Result<PathBuf> {
    Board::Sun4u.build_example(name, profile)
}
