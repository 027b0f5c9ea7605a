//! `cargo xtask test`: everything that CI checks.

use crate::in_workspace;
use crate::outside::Installed;
use crate::workspace::with_runner;
use anyhow::{Context, Result};
use hotcore_setup::{Board, TESTED_CPUS, host_cargo};
use std::panic::resume_unwind;
use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};

/// The runtime's own tests. Each fits in the PROM.
const RUNTIME_TESTS: &[&str] = &["boot", "console", "mapped", "traps"];
/// The tests of the decoder, kinds, frames and interpreter that run on 32 bits too.
const LEON3_TESTS: &[&str] = &["decoding", "embedding", "exec", "floats", "frames", "kinds"];
/// The only CPU on which QEMU has quad instructions.
const QUAD_CPU: &str = "TI-UltraSparc-IIi,+float128";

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
    let folder = tempfile::tempdir()?;
    let tool = folder.path().join("hotcore");
    // Each side has a build folder of its own, so that neither waits for the other's lock.
    let installed = together(|| lint_and_build_host(&tool), other_lints)?;
    together(
        || step("host tests", host_cargo("test"), "--workspace --tests --no-fail-fast"),
        || {
            target_tests(&tool)?;
            crate::outside::check(installed)?;
            step("documentation tests", host_cargo("test"), "--workspace --doc")
        },
    )
}

/// Runs both at once, since much of each keeps only one core busy.
fn together<T>(
    first: impl FnOnce() -> Result<T>,
    second: impl FnOnce() -> Result<()> + Send,
) -> Result<T> {
    thread::scope(|scope| {
        let second = scope.spawn(second);
        let (first, second) = (first(), second.join().unwrap_or_else(|panic| resume_unwind(panic)));
        first.and_then(|value| second.map(|()| value))
    })
}

/// Copies the built tool to `tool`, since `outside` builds another in its place.
fn lint_and_build_host(tool: &Path) -> Result<Installed> {
    step("host lints", host_cargo("clippy"), "--workspace --all-targets -- -D warnings")?;
    crate::fuzz::check()?;
    // Most examples are firmware, which the lints see and the tests build for the target.
    step("host build", host_cargo("test"), "--workspace --tests --no-run --quiet")?;
    step("the walkthrough's example", host_cargo("build"), "--workspace --example ages --quiet")?;
    fs::copy(env::current_exe()?.with_file_name("hotcore"), tool)?;
    crate::outside::install()
}

fn other_lints() -> Result<()> {
    hotcore_setup::qemu()?;
    for (board, targets) in [
        (Board::Sun4u, "--lib --examples --test * --bench *"),
        (Board::Leon3, "--lib --examples --test * --bench *"),
        // Nothing else differs from `sun4u`.
        (Board::OpenBoot, "--lib --test boot"),
    ] {
        let arguments = format!("{targets} -- -D warnings");
        step(&format!("lints for {board}"), board.cargo("clippy")?, &arguments)?;
    }
    let crates = "--manifest-path examples/crates/Cargo.toml";
    step(
        "format of the example crates",
        host_cargo("fmt"),
        &format!("{crates} --check -p logger -p own-board"),
    )?;
    let arguments = format!("{crates} --locked -- -D warnings");
    step("lints of the example crates", Board::Sun4u.cargo("clippy")?, &arguments)?;
    crate::features::check()?;
    crate::fetcher::check()
}

fn target_tests(tool: &Path) -> Result<()> {
    let on_leon3 = [RUNTIME_TESTS, LEON3_TESTS].concat();
    for (board, tests) in
        [(Board::Sun4u, &["*"][..]), (Board::OpenBoot, RUNTIME_TESTS), (Board::Leon3, &on_leon3)]
    {
        step(&format!("tests on {board}"), with_runner(board, "test", tool)?, &named(tests))?;
    }
    every_machine(tool)?;
    crate::capi::check(&[Board::Sun4u, Board::Leon3])
}

/// Runs the runtime's tests for each way to boot, and on other numbers of register windows.
fn every_machine(tool: &Path) -> Result<()> {
    let run = |board, boot, cpu, tests: &str| {
        let mut cargo = with_runner(board, "test", tool)?;
        cargo.env("HOTCORE_BOOT", boot).env("HOTCORE_CPU", cpu);
        step(&format!("runtime tests, {boot} on {cpu}"), cargo, tests)
    };
    // OpenBIOS takes seconds to start, so it boots on one CPU only.
    let [.., default_cpu] = TESTED_CPUS;
    let quick = TESTED_CPUS.into_iter().flat_map(|cpu| [("direct", cpu), ("prom", cpu)]);
    for (boot, cpu) in quick.chain([("openbios", default_cpu)]) {
        run(Board::Sun4u, boot, cpu, &named(RUNTIME_TESTS))?;
    }
    for cpu in ["LEON3,nwindows=3", "LEON3,nwindows=32"] {
        run(Board::Leon3, "direct", cpu, "--test boot --test traps")?;
    }
    run(Board::Sun4u, "direct", QUAD_CPU, "--test traps emulation")
}

fn named(tests: &[&str]) -> String {
    format!("--test {}", tests.join(" --test "))
}

fn step(name: &str, mut cargo: Command, arguments: &str) -> Result<()> {
    eprintln!("==> {name}");
    hotcore_setup::run(cargo.args(arguments.split(' '))).context(name.to_owned())
}
