//! Running Cargo.

use crate::process::output_of;
use anyhow::{Context, Result};
use serde_json::Value;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// `cargo SUBCOMMAND` in the current folder.
pub fn host_cargo(subcommand: &str) -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.arg(subcommand);
    // Under `cargo run` these describe the caller; build scripts that watch them would rerun.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// Runs a `cargo build` or `cargo rustc` of one program, and returns that program's path.
///
/// The caller passes `--message-format=json-render-diagnostics`, ahead of any `--`.
pub fn build_executable(cargo: &mut Command) -> Result<PathBuf> {
    let messages = output_of(cargo.stderr(Stdio::inherit()))?;
    let executable = |line: &str| {
        Some(PathBuf::from(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?))
    };
    messages.lines().rev().find_map(executable).context("Cargo built no program")
}
