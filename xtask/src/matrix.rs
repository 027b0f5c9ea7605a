//! `cargo xtask matrix`: the whole of the test in `cli/tests/matrix`.

use crate::{exit_code, in_workspace};
use anyhow::Result;
use hotcore_setup::host_cargo;
use std::process::ExitCode;

pub fn run(words: &[String], stops: Option<u32>) -> Result<ExitCode> {
    let mut cargo = host_cargo("test");
    cargo.current_dir(in_workspace("")).args(["-q", "-p", "hotcore-cli", "--test", "matrix"]);
    cargo.args(["--", "--all"]).args(stops.map(|count| format!("--stops={count}")));
    exit_code(cargo.args(words))
}
