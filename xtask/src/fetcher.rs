//! Checks of `setup/fetcher`, a workspace of its own that downloads conda packages.

use crate::in_workspace;
use anyhow::Result;
use hotcore_setup::{host_cargo, run};

/// What CI affords: all but the lints of `main.rs`, which needs some 130 more crates.
pub fn check() -> Result<()> {
    eprintln!("==> format, lints and tests of the conda downloader");
    run(host_cargo("fmt").current_dir(in_workspace("setup/fetcher")).arg("--check"))?;
    cargo("clippy", "--no-default-features -- -D warnings")?;
    cargo("test", "--no-default-features --test channel")
}

/// `cargo xtask fetcher`.
pub fn check_online() -> Result<()> {
    check()?;
    cargo("clippy", "--all-targets -- -D warnings")?;
    let test = ["-p", "hotcore-cli", "--test", "install", "--", "--ignored"];
    run(host_cargo("test").current_dir(in_workspace("")).args(test))
}

fn cargo(subcommand: &str, arguments: &str) -> Result<()> {
    let mut cargo = host_cargo(subcommand);
    cargo.current_dir(in_workspace("setup/fetcher")).args(["-q", "--locked", "--target-dir"]);
    run(cargo.arg(in_workspace("target/fetcher")).args(arguments.split(' ')))
}
