//! `cargo xtask test`: everything that CI checks.

use crate::{in_workspace, with_runner};
use anyhow::{Context, Result};
use hotcore_setup::{TESTED_CPUS, host_cargo, target_cargo};
use std::panic::resume_unwind;
use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};

/// The runtime's own tests. Each fits in the PROM.
const RUNTIME_TESTS: &[&str] = &["boot", "console", "mapped", "traps"];

/// The releases that the tests start.
const JDKS: [u32; 7] = [11, 8, 17, 21, 25, 26, 27];

pub fn run() -> Result<()> {
    env::set_current_dir(in_workspace(""))?;
    // These download while the code compiles. A test that needs one waits for it, or gets its error.
    thread::spawn(|| {
        let _ = hotcore_setup::sparc64_gcc();
        JDKS.into_iter().for_each(|release| drop(hotcore_setup::jdk(release)));
        let _ = (hotcore_setup::foreign_java("i386"), hotcore_setup::debian_default_qemu());
    });
    step("format", host_cargo("fmt"), "--all --check")?;
    crate::layers::check()?;
    together(host_lints, || hotcore_setup::qemu().and_then(|_| other_lints()))?;
    // Most examples are firmware, which the lints have seen and the tests build for the target.
    step("host build", host_cargo("test"), "--workspace --tests --no-run --quiet")?;
    step("the walkthrough's example", host_cargo("build"), "--workspace --example ages --quiet")?;

    // The tool that was just built. It is copied, since `outside` builds another in its place.
    let folder = tempfile::tempdir()?;
    let tool = folder.path().join("hotcore");
    fs::copy(env::current_exe()?.with_file_name("hotcore"), &tool)?;
    together(
        || {
            step("host tests", host_cargo("test"), "--workspace --tests --no-fail-fast")?;
            step("documentation tests", host_cargo("test"), "--workspace --doc")?;
            crate::outside::check()
        },
        || crate::features::check().and_then(|()| target_tests(&tool)),
    )
}

/// Runs both at once, since much of each keeps only one core busy.
fn together(
    first: impl FnOnce() -> Result<()>,
    second: impl FnOnce() -> Result<()> + Send,
) -> Result<()> {
    thread::scope(|scope| {
        let second = scope.spawn(second);
        first().and(second.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}

fn host_lints() -> Result<()> {
    step("host lints", host_cargo("clippy"), "--workspace --all-targets -- -D warnings")
}

fn other_lints() -> Result<()> {
    let arguments = "--lib --examples --test * --bench * -- -D warnings";
    step("target lints", target_cargo("clippy")?, arguments)?;
    crate::fuzz::check()?;
    crate::fetcher::check()
}

fn target_tests(tool: &Path) -> Result<()> {
    step("target tests", with_runner("test", tool)?, "--test *")?;
    every_machine(tool)?;
    crate::capi::check(hotcore_setup::Board::Sun4u)
}

/// Runs the runtime's tests for each way to boot, and on each number of register windows.
fn every_machine(tool: &Path) -> Result<()> {
    let tests = format!("--test {}", RUNTIME_TESTS.join(" --test "));
    // OpenBIOS takes seconds to start, so it boots on one CPU only.
    let [.., default_cpu] = TESTED_CPUS;
    let quick = TESTED_CPUS.into_iter().flat_map(|cpu| [("direct", cpu), ("prom", cpu)]);
    for (boot, cpu) in quick.chain([("openbios", default_cpu)]) {
        let mut cargo = with_runner("test", tool)?;
        cargo.env("HOTCORE_BOOT", boot).env("HOTCORE_CPU", cpu);
        step(&format!("runtime tests, {boot} on {cpu}"), cargo, &tests)?;
    }
    Ok(())
}

fn step(name: &str, mut cargo: Command, arguments: &str) -> Result<()> {
    eprintln!("==> {name}");
    hotcore_setup::run(cargo.args(arguments.split(' '))).context(name.to_owned())
}
