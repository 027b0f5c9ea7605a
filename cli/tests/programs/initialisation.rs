//! Generated class hierarchies initialise in a real JVM's order.
//!
//! A line that differs names a hierarchy and a step of its driver. `H42` is in the program
//! `Hierarchies4`, whose source stays in `target/tmp/programs/sources/HierarchyGenerator0`.

use crate::runners::{DISTURBED, compiled, compiled_on, host};
use crate::suite::{Suite, chosen, generated_sources};
use std::sync::LazyLock;

static HIERARCHIES: LazyLock<Suite> =
    LazyLock::new(|| Suite::build("hierarchies", generated_sources("HierarchyGenerator", 0)));

#[test]
fn the_hierarchies_log_and_fail_in_every_way() {
    if chosen().is_some() {
        return;
    }
    let printed: String = HIERARCHIES.programs().iter().map(|it| it.expected.as_str()).collect();
    assert_eq!(printed.matches(" step 0 ").count(), 100);
    for word in ["<C", "<I", "<E", "InInitializerError", "NoClassDefFoundError", "AssertionError"] {
        assert!(printed.matches(word).count() >= 10, "{word} is rare");
    }
}

#[test]
fn hierarchies_on_the_host() {
    HIERARCHIES.assert_agrees(host, "--heap 1048576", |_| true);
}

#[test]
fn hierarchies_with_a_collection_at_every_allocation() {
    HIERARCHIES.assert_agrees(host, "--heap 1048576 --stress-gc", |_| true);
}

#[test]
fn hierarchies_under_qemu() {
    HIERARCHIES.assert_agrees(compiled, "--heap 1048576", |_| true);
    HIERARCHIES.assert_agrees(compiled_on::<4>, DISTURBED, |_| true);
}
