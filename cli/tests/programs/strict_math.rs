//! Every function of `StrictMath` gives a real JVM's bits, on the arguments of `StrictMaths.java`.

use crate::runners::{Runner, compiled, host};
use crate::suite::{WRITTEN, is_left_out};
use std::collections::BTreeMap;

/// How many calls of one function a digest covers.
const BLOCK: usize = 500;
const FUNCTIONS: usize = 40;

#[test]
fn seeded_arguments_on_the_host() {
    assert_exact(host, 100_000);
}

#[test]
fn seeded_arguments_under_qemu() {
    assert_exact(compiled, 3_000);
}

/// Compares `count` calls of each function, and names a wrong call of each that has one.
fn assert_exact(run: Runner, count: usize) {
    if is_left_out("StrictMaths") {
        return;
    }
    let blocks = count / BLOCK;
    let mut wrong_blocks = BTreeMap::new();
    for (line, _) in differences(run, &format!("digests {blocks}"), blocks * FUNCTIONS) {
        let [block, function, _digest] = words(&line);
        wrong_blocks.entry(function.to_owned()).or_insert(block.to_owned());
    }
    let mut report = String::new();
    for (function, block) in wrong_blocks {
        let calls = differences(run, &format!("show {block} {function}"), BLOCK);
        let (jvm, ours) = calls.first().expect("a digest differs, so a call does");
        let ([name, x, y, z, expected], [.., actual]) = (words(jvm), words::<5>(ours));
        let [x, y, z] = [x, y, z].map(|word| f64::from_bits(bits(word)));
        let (expected, actual) = (bits(expected), bits(actual));
        report += &format!("{name} of x = {x:e} (y = {y:e}, z = {z:e})\n");
        report += &format!("  JVM     {expected:#018x}\n  hotcore {actual:#018x}\n");
    }
    assert!(report.is_empty(), "\n{report}");
}

/// The JVM's line and ours, wherever a call of a method of `StrictMaths` prints them differently.
fn differences(run: Runner, call: &str, lines: usize) -> Vec<(String, String)> {
    let call = format!("StrictMaths.{call}");
    let jvm = WRITTEN.output_on_the_jvm(&call);
    let transcript = run(&WRITTEN.image(), &[call]);
    assert_eq!(transcript.errors, "");
    let ours = transcript.outputs.concat();
    assert_eq!((jvm.lines().count(), ours.lines().count()), (lines, lines));
    let differing = jvm.lines().zip(ours.lines()).filter(|(jvm, ours)| jvm != ours);
    differing.map(|(jvm, ours)| (jvm.into(), ours.into())).collect()
}

fn words<const N: usize>(line: &str) -> [&str; N] {
    Vec::from_iter(line.split_whitespace()).try_into().unwrap()
}

fn bits(long: &str) -> u64 {
    long.parse::<i64>().unwrap().cast_unsigned()
}
