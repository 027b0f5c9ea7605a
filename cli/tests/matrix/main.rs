//! Real JVMs of every release, collector and architecture, each checked against its own account.
//!
//! It runs the quick cells, or with `--all` every one, and prints a row for each. Any other
//! arguments are words that a cell's row must have.

mod busy;
mod cells;
mod churning;
#[expect(dead_code, reason = "the tool's tests use the rest")]
#[path = "../tool/cores.rs"]
mod cores;
mod flags;
mod histogram;
#[expect(dead_code, reason = "the tool's tests use the rest")]
#[path = "../tool/readers.rs"]
mod readers;
mod restless;
mod settled;
mod stepped;
mod stuck;
#[path = "../tool/thread_dump.rs"]
mod thread_dump;
#[expect(dead_code, reason = "the tool's tests use the rest")]
#[path = "../tool/zoo.rs"]
mod zoo;

use cells::{Cell, Heap};
use hotcore_setup::{jdk, output_of};
use std::path::Path;
use std::process::{Command, ExitCode};
use std::sync::{Mutex, OnceLock};
use std::thread;
use tempfile::TempDir;

/// A cell sleeps for about half of its time.
const CELLS_AT_ONCE: usize = 3;
/// How often a busy JVM is read in each way, unless `--stops=N` says otherwise.
const STOPS: u32 = 24;

fn main() -> ExitCode {
    let (options, words): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
    let all = options.iter().any(|option| option == "--all");
    let stops = options.iter().find_map(|option| option.strip_prefix("--stops="));
    let stops = stops.map_or(STOPS, |count| count.parse().expect("a number of stops"));
    let mut cells = cells::all();
    cells.retain(|cell| (all || cell.is_quick) && words.iter().all(|word| cell.is_named(word)));
    if cells.is_empty() {
        // `cargo test NAME` gives every test program the name of another's test.
        eprintln!("no JVM's row has the words {words:?}");
        return ExitCode::from(u8::from(all));
    }

    let classes = compile();
    let results: Vec<_> = cells.iter().map(|_| OnceLock::new()).collect();
    let queue = Mutex::new(cells.iter().zip(&results));
    let next = || queue.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..CELLS_AT_ONCE {
            scope.spawn(|| {
                while let Some((cell, result)) = next() {
                    result.get_or_init(|| check(cell, classes.path(), stops));
                }
            });
        }
    });

    println!("| Architecture | JDK | Collector | Variant | Heap | Result |");
    println!("|---|---|---|---|---|---|");
    let results: Vec<_> = results.into_iter().map(|result| result.into_inner().flatten()).collect();
    for (cell, result) in cells.iter().zip(&results) {
        println!("| {cell} | {} |", result.as_deref().unwrap_or("FAILED"));
    }
    ExitCode::from(u8::from(results.contains(&None)))
}

/// A folder with the programs in `zoo.jar`. A foreign JVM has no locale, and so could not open the
/// file of a class whose name is not ASCII.
fn compile() -> TempDir {
    let (home, folder) = (jdk(8).unwrap(), TempDir::new().unwrap());
    zoo::compile(
        &home,
        folder.path(),
        &["Zoo", "Variety", "Churn", "Busy", "Turns", "Idle", "Stuck", "Tangled", "Restless"],
    );
    let mut jar = Command::new(home.join("bin/jar"));
    jar.env("LC_ALL", "C.UTF-8").current_dir(folder.path());
    output_of(jar.args(["c0f", "zoo.jar", "."])).unwrap();
    folder
}

/// Runs a cell on a thread of its name, so that a panic names it and ends no other.
fn check(cell: &Cell, classes: &Path, stops: u32) -> Option<String> {
    let work = || match cell.heap {
        Heap::Settled | Heap::OnFirmware => settled::check(cell, classes),
        Heap::Churning | Heap::Orphaned => churning::check(cell, classes),
        Heap::Busy => busy::check(cell, classes, stops),
        Heap::Stepped => stepped::check(cell, classes),
        Heap::Stuck => stuck::check(cell, classes),
        Heap::Restless => restless::check(cell, classes, stops),
        Heap::Flat => settled::check_refusal(cell, classes),
        Heap::Unreadable => churning::check_refusal(cell, classes),
    };
    thread::scope(|scope| {
        thread::Builder::new().name(cell.to_string()).spawn_scoped(scope, work).unwrap().join().ok()
    })
}
