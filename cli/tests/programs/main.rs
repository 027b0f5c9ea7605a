//! The Java programs of `tests/programs` print the same on a real JVM, in the interpreter, and as
//! machine code under QEMU.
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
//! hotcore run target/tmp/programs/written.img Sieve.main
//! ```

mod generated;
mod initialisation;
mod libraries;
mod runners;
mod strict_math;
mod suite;
mod text;
mod uncaught;

use hotcore::exec::{Console, Image, Limits, Machine, Statistics, Value};
use runners::{DISTURBED, INTERRUPTED, LIMITS, STRESSED, compiled, compiled_on, host, interpreted};
use suite::{WRITTEN, written_sources};

/// These allocate so often that a collection each time is slow under QEMU.
const PROLIFIC: &[&str] =
    &["ArrayAccess", "Compression", "Formats", "Locales", "OneThread", "Regexes", "Traces"];
/// A sample for the interpreter on SPARC, which differs from the host's in byte order and floats.
const SAMPLE: &[&str] = &[
    "BinaryTrees",
    "CaughtAbove",
    "CaughtHere",
    "Conversions",
    "DeepStack",
    "Dispatch",
    "DoubleEdges",
    "Fields",
    "FloatEdges",
    "FullHeap",
    "IntEdges",
    "LongEdges",
    "ManyArguments",
    "MixedWidths",
    "NarrowTypes",
    "Survivors",
    "Switches",
    "WideText",
];

#[test]
fn there_are_enough_programs() {
    let sources = written_sources();
    assert!(sources.len() >= 45);
    for name in PROLIFIC.iter().chain(SAMPLE) {
        assert!(sources.iter().any(|path| suite::class_of(path) == *name), "no program {name}");
    }
}

#[test]
fn written_programs_on_the_host() {
    WRITTEN.assert_agrees(host, LIMITS, |_| true);
}

#[test]
fn written_programs_compiled() {
    WRITTEN.assert_agrees(compiled, LIMITS, |_| true);
}

#[test]
fn written_programs_with_interrupts_and_few_windows() {
    WRITTEN.assert_agrees(compiled_on::<4>, INTERRUPTED, |_| true);
    WRITTEN.assert_agrees(compiled_on::<5>, INTERRUPTED, |_| true);
}

#[test]
fn a_collection_at_every_allocation_on_the_host() {
    WRITTEN.assert_agrees(host, STRESSED, |_| true);
}

#[test]
fn a_collection_at_every_allocation_compiled() {
    WRITTEN.assert_agrees(compiled, DISTURBED, |name| !PROLIFIC.contains(&name));
}

#[test]
#[ignore = "it takes a minute; run it after changing how roots are found"]
fn a_collection_at_every_allocation_of_the_prolific_programs() {
    WRITTEN.assert_agrees(compiled, STRESSED, |name| PROLIFIC.contains(&name));
}

#[test]
fn the_interpreter_under_qemu() {
    WRITTEN.assert_agrees(interpreted, STRESSED, |name| SAMPLE.contains(&name));
}

#[test]
fn objects_that_do_not_escape_are_not_made() {
    if suite::is_left_out("Escapes") {
        return;
    }
    let (_, statistics) = call("Escapes.temporaries", &[Value::Int(1000)], 1 << 10);
    assert_eq!(statistics.allocated_bytes, 0);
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

    let (result, statistics) =
        call("BinaryTrees.repeat", &[Value::Int(DEPTH), Value::Int(ROUNDS)], HEAP_BYTES);
    assert_eq!(result, Value::Long(nodes));
    assert!(statistics.allocated_bytes >= 100 * HEAP_BYTES as u64, "{statistics:?}");
    assert!(statistics.collections >= 100, "{statistics:?}");

    let call = format!("BinaryTrees.repeat {DEPTH} {ROUNDS} --heap {HEAP_BYTES}");
    let transcript = compiled(&WRITTEN.image(), &[call]);
    assert_eq!(transcript.outputs, [format!("{nodes}\n")], "{}", transcript.errors);
}

/// Calls a written program's method in this process.
fn call(method: &str, arguments: &[Value], heap_bytes: usize) -> (Value, Statistics) {
    let bytes = std::fs::read(WRITTEN.image()).unwrap();
    let image = Image::parse(&bytes).unwrap();
    let limits = Limits { heap_bytes, ..Limits::default() };
    let mut words = vec![0; Machine::words_needed(&image, &limits)];
    let mut machine = Machine::load(image, limits, &[], &mut words).unwrap();
    let entry = machine.entry(method).unwrap();
    let console = &mut Console { out: &mut String::new(), err: &mut String::new() };
    (machine.call(entry, arguments, console).unwrap(), machine.statistics())
}
