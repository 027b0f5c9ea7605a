//! The firmware at the top of the README, run as the README says.

use hotcore_fixtures::SPARCV9_JDK11;
use hotcore_setup::{Profile, build_example, output_of};
use std::process::Command;

const README: &str = include_str!("../../README.md");

#[test]
fn the_readme_shows_the_example_and_what_it_prints() {
    let firmware = build_example("nodes", Profile::Dev).unwrap();
    let snapshot = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/vms/sparcv9-jdk11/snapshot.xz");
    let mut tool = Command::new(env!("CARGO_BIN_EXE_hotcore"));
    let printed = output_of(tool.arg("qemu").arg(firmware).args(["--image", snapshot])).unwrap();

    let node = SPARCV9_JDK11.account().specimen("graph.fib.12");
    // The JVM's own names for the node; and by the V9 manual's `addcc`, an overflow with a carry.
    let expected = format!("{} is +\n0x80000000 + -1 = 0x7fffffff, icc --VC", node.class);
    assert_eq!(printed.trim_end(), expected);
    assert!(README.contains(&expected) && README.contains(include_str!("../../examples/nodes.rs")));
}
