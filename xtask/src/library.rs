//! Libraries built for the target, and their symbols.

use anyhow::{Context, Result};
use hotcore_setup::{Board, binutil, output_of};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Stdio;

/// Builds a package's library, and returns its archive.
pub fn build(board: Board, package: &str, arguments: &[&str]) -> Result<PathBuf> {
    let mut cargo = board.cargo("build")?;
    cargo.args(["-q", "--message-format=json-render-diagnostics", "--lib", "-p", package]);
    let messages = output_of(cargo.args(arguments).stderr(Stdio::inherit()))?;
    let archive = |line: &str| {
        Some(PathBuf::from(serde_json::from_str::<Value>(line).ok()?["filenames"][0].as_str()?))
    };
    messages.lines().rev().find_map(archive).context("Cargo built no library")
}

/// The global symbols that pass a filter of `nm`'s, such as `--defined-only`.
pub fn symbols(board: Board, archive: &Path, filter: &str) -> Result<Vec<String>> {
    let mut nm = binutil("nm")?;
    // Naming the format keeps `nm` from reading embedded bitcode through a plug-in.
    nm.arg(if board == Board::Leon3 { "--target=elf32-sparc" } else { "--target=elf64-sparc" });
    nm.args(["--extern-only", "--format=just-symbols", filter]);
    Ok(output_of(nm.arg(archive))?.lines().map(str::to_owned).collect())
}
