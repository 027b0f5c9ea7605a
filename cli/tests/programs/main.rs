//! The Java programs of `tests/programs` print the same on the host, under QEMU and on a real JVM.
//!
//! To run only some, name them in the variable `PROGRAMS`, as in `Sieve,Generated3`. Only those
//! are then built. To leave QEMU out as well:
//!
//! ```text
//! cargo test -p hotcore-cli --test programs --config "env.PROGRAMS='Sieve'" -- host
//! ```
//!
//! The images, classes and generated sources stay in `target/tmp/programs`, so that this works:
//!
//! ```text
//! hotcore run target/tmp/programs/written/app.img Sieve.main
//! ```

mod initialisation;
mod libraries;
mod runners;
mod strict_math;
mod suite;
mod text;
mod uncaught;

use hotcore::exec::{Console, Image, Limits, Machine, Value};
use runners::{firmware, host};
use std::sync::LazyLock;
use suite::{Suite, WRITTEN, generated_sources, written_sources};

static GENERATED: LazyLock<Suite> =
    LazyLock::new(|| Suite::build("generated", generated_sources("Generator")));

/// Small, so that programs collect and `FullHeap` and `DeepStack` end soon.
const LIMITS: &str = "--heap 1048576 --stack 65536";
const STRESSED: &str = "--heap 1048576 --stack 65536 --stress-gc";

/// The programs that hold references across allocations, and make few enough of them.
const ALLOCATING: &[&str] = &[
    "ArrayCopies",
    "BinaryTrees",
    "Boxes",
    "BuiltText",
    "Calculator",
    "CaughtAbove",
    "CaughtHere",
    "Clones",
    "CollidingKeys",
    "Dispatch",
    "EnumKeys",
    "Finally",
    "FullHeap",
    "Lists",
    "ManyArguments",
    "Matrices",
    "Maze",
    "MergeSort",
    "Resources",
    "SortedMaps",
    "Survivors",
    "Swaps",
    "WideText",
    "WordCounts",
];

fn is_allocating(name: &str) -> bool {
    ALLOCATING.contains(&name)
}

#[test]
fn there_are_enough_programs_and_generated_methods() {
    let sources = written_sources();
    assert!(sources.len() >= 45);
    for name in ALLOCATING {
        assert!(sources.iter().any(|path| suite::class_of(path) == *name), "no program {name}");
    }
    // A generated program prints a line for each of its methods.
    let programs = GENERATED.programs();
    assert!(programs.iter().all(|program| program.expected.lines().count() >= 100));
    assert!(programs.len() >= 10 || suite::chosen().is_some());
}

#[test]
fn written_programs_on_the_host() {
    WRITTEN.assert_agrees(host, LIMITS, |_| true);
}

#[test]
fn written_programs_under_qemu() {
    WRITTEN.assert_agrees(firmware, LIMITS, |_| true);
}

#[test]
fn generated_methods_on_the_host() {
    GENERATED.assert_agrees(host, LIMITS, |_| true);
}

#[test]
fn generated_methods_under_qemu() {
    GENERATED.assert_agrees(firmware, LIMITS, |_| true);
}

#[test]
fn a_collection_at_every_allocation_on_the_host() {
    WRITTEN.assert_agrees(host, STRESSED, |_| true);
}

#[test]
fn a_collection_at_every_allocation_under_qemu() {
    WRITTEN.assert_agrees(firmware, STRESSED, is_allocating);
}

#[test]
fn binary_trees_allocates_a_hundred_heaps() {
    const HEAP_BYTES: usize = 32 << 10;
    const DEPTH: i32 = 6;
    const ROUNDS: i32 = 120;
    if suite::is_left_out("BinaryTrees") {
        return;
    }
    let nodes = WRITTEN.result_on_the_jvm("BinaryTrees", DEPTH) * i64::from(ROUNDS);

    let bytes = std::fs::read(WRITTEN.image()).unwrap();
    let image = Image::parse(&bytes).unwrap();
    let limits = Limits { heap_bytes: HEAP_BYTES, ..Limits::default() };
    let mut words = vec![0; Machine::words_needed(&image, &limits)];
    let mut machine = Machine::load(image, limits, &[], &mut words).unwrap();
    let entry = machine.entry("BinaryTrees.repeat").unwrap();
    let console = &mut Console { out: &mut String::new(), err: &mut String::new() };
    let result = machine.call(entry, &[Value::Int(DEPTH), Value::Int(ROUNDS)], console);
    assert_eq!(result.unwrap(), Value::Long(nodes));
    let statistics = machine.statistics();
    assert!(statistics.allocated_bytes >= 100 * HEAP_BYTES as u64, "{statistics:?}");
    assert!(statistics.collections >= 100, "{statistics:?}");

    let call = format!("BinaryTrees.repeat {DEPTH} {ROUNDS} --heap {HEAP_BYTES}");
    let transcript = firmware(&WRITTEN.image(), &[call]);
    assert_eq!(transcript.outputs, [format!("{nodes}\n")], "{}", transcript.errors);
}
