//! The checkout: its paths, its `hotcore` tool, and Cargo for the target.

use anyhow::Result;
use hotcore_setup::{Board, build_executable, host_cargo};
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

/// A path in the checkout.
pub fn in_workspace(path: &str) -> PathBuf {
    // Read at run time, so that a moved checkout needs no rebuild.
    let xtask = env::var_os("CARGO_MANIFEST_DIR");
    let xtask = xtask.as_ref().map_or(Path::new(env!("CARGO_MANIFEST_DIR")), Path::new);
    xtask.with_file_name(path)
}

/// Builds the `hotcore` tool.
pub fn hotcore_tool() -> Result<PathBuf> {
    let arguments = ["-q", "--message-format=json-render-diagnostics", "-p", "hotcore-cli"];
    build_executable(host_cargo("build").args(arguments))
}

/// The value of `PATH` with a folder in front, so that a user's crate finds the tool there.
pub fn path_with(folder: &Path) -> Result<OsString> {
    let path = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths([folder.to_owned()].into_iter().chain(env::split_paths(&path)))?)
}

/// Cargo for a board, with `hotcore qemu` as the runner where something will run.
pub fn cargo_for(board: Board, subcommand: &str) -> Result<Command> {
    match subcommand {
        "run" | "test" => with_runner(board, subcommand, &hotcore_tool()?),
        _ => board.cargo(subcommand),
    }
}

/// `cargo run` or `cargo test` for a board, through this build of the tool.
pub fn with_runner(board: Board, subcommand: &str, tool: &Path) -> Result<Command> {
    let options = if subcommand == "test" { r#", "--icount", "--timeout=300""# } else { "" };
    let (mut cargo, target) = (board.cargo(subcommand)?, board.target());
    cargo.arg(format!(r#"--config=target.{target}.runner=[{tool:?}, "qemu"{options}]"#));
    Ok(cargo)
}

/// Runs a command that reports its own errors, and passes its status on.
pub fn exit_code(command: &mut Command) -> Result<ExitCode> {
    Ok(command.status()?.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}
