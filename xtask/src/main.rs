//! Sets up, tests, demonstrates and measures hotcore.

mod bench;
mod c_example;
mod capi;
mod demo;
mod features;
mod fetcher;
mod fuzz;
mod layers;
mod library;
mod matrix;
mod outside;
mod suite;
mod workspace;

use clap::Parser;
use hotcore_setup::{Board, jvm_environment};
use std::process::ExitCode;
pub(crate) use workspace::{exit_code, hotcore_tool, in_workspace};

/// Sets up, tests, demonstrates and measures hotcore. Each task installs what it needs.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check format and lints, and run the tests on the host and under QEMU
    Test,
    /// Read real JVMs of every release, collector and architecture, and print the table of them
    Matrix {
        /// Run only the JVMs whose row has all these words, such as `25 G1`
        words: Vec<String>,
        /// How often each busy JVM is read while it is stopped, and while it runs
        #[arg(long, value_name = "N")]
        stops: Option<u32>,
    },
    /// Run only the test that installs the tool and makes a firmware outside the checkout
    Outside,
    /// Boot the monitor firmware and run one command, or a short tour
    Demo(demo::Demo),
    /// Print every figure beside its peer and its target
    Bench {
        /// Run only the topics whose name contains this
        filter: Option<String>,
    },
    /// Build libhotcore.a for C firmware, and bring its header up to date
    Capi {
        /// Change nothing: check the header and the symbols, and boot the C example
        #[arg(long)]
        check: bool,
        /// sun4u or leon3. The library for sun4u serves every V9 machine
        #[arg(long, default_value_t)]
        board: Board,
    },
    /// Build the library for the target with no feature, and with each one alone
    Features,
    /// Check that no files or modules use each other in a circle, and the order of the core's
    Layers,
    /// Lint all of the conda downloader, and build an image through it with an empty cache
    Fetcher,
    /// Fuzz the readers
    Fuzz(fuzz::Fuzz),
    /// Run a Cargo command for a board; `cargo sparc64`, `cargo openboot` and `cargo leon3` do this
    #[command(disable_help_flag = true)]
    Cargo {
        /// sun4u, openboot or leon3
        board: Board,
        /// Such as build, clippy, run or test
        subcommand: String,
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<String>,
    },
}

fn main() -> ExitCode {
    shield_jvms();
    let result = match Task::parse() {
        Task::Test => suite::run().map(|()| ExitCode::SUCCESS),
        Task::Matrix { words, stops } => matrix::run(&words, stops),
        Task::Outside => outside::install().and_then(outside::check).map(|()| ExitCode::SUCCESS),
        Task::Demo(demo) => demo.run(),
        Task::Bench { filter } => bench::run(filter.as_deref().unwrap_or_default()),
        Task::Capi { check: false, board } => capi::run(board).map(|()| ExitCode::SUCCESS),
        Task::Capi { check: true, board } => capi::check(&[board]).map(|()| ExitCode::SUCCESS),
        Task::Features => features::check().map(|()| ExitCode::SUCCESS),
        Task::Layers => layers::check().map(|()| ExitCode::SUCCESS),
        Task::Fetcher => fetcher::check_online().map(|()| ExitCode::SUCCESS),
        Task::Fuzz(fuzz) => fuzz.run().map(|()| ExitCode::SUCCESS),
        // clap swallows a leading `--`, which Cargo must see.
        Task::Cargo { board, subcommand, .. } => workspace::cargo_for(board, &subcommand)
            .and_then(|mut cargo| exit_code(cargo.args(std::env::args_os().skip(4)))),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

/// Keeps the user's settings from each JVM that a test or a benchmark starts.
fn shield_jvms() {
    for (variable, value) in jvm_environment() {
        // SAFETY: `main` calls this before it starts any thread.
        unsafe {
            match value {
                Some(value) => std::env::set_var(variable, value),
                None => std::env::remove_var(variable),
            }
        }
    }
}
