//! Running other programs.

use crate::scratch::supervised;
use anyhow::{Context, Result, ensure};
use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;

/// Runs a command on this process's streams. A failing status is an error.
pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = supervised(command).status().with_context(|| format!("cannot start {program}"))?;
    ensure!(status.success(), "{program} failed ({status})");
    Ok(())
}

/// Runs a command for its standard output. A failing status is an error with its messages.
pub fn output_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = supervised(command).output().with_context(|| format!("cannot start {program}"))?;
    let messages = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} failed ({}) {}", output.status, messages.trim());
    Ok(String::from_utf8(output.stdout)?)
}

/// Tells the user what is being installed. Unlike `eprintln!`, it survives a closed pipe.
pub(crate) fn announce(what: fmt::Arguments<'_>) {
    _ = writeln!(io::stderr(), "hotcore: installing {what}");
}

pub(crate) fn on_path(program: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders).map(|folder| folder.join(program)).find(|path| path.is_file())
}

/// A path from the environment; an empty variable counts as unset.
pub(crate) fn path_from_env(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
