//! Seeded methods with loops, arrays, objects, calls and exceptions give a real JVM's results.
//!
//! A line that differs starts with its method's name. The source of `Generated42` stays in
//! `target/tmp/programs/sources/Generator4`.

use crate::runners::{DISTURBED, INTERRUPTED, LIMITS, compiled, compiled_on, host};
use crate::suite::{Suite, chosen, generated_sources};
use std::sync::LazyLock;

static FIRST: LazyLock<Suite> = LazyLock::new(|| batch(0));

/// A thousand methods, whose allocation of registers regalloc2 has checked.
fn batch(number: u32) -> Suite {
    let sources = generated_sources("Generator", number);
    Suite::build_with(&[("HOTCORE_CHECK_REGISTERS", "1")], &format!("generated{number}"), sources)
}

#[test]
fn a_thousand_methods_return_and_throw_in_every_way() {
    if chosen().is_some() {
        return;
    }
    let printed: String = FIRST.programs().iter().map(|it| it.expected.as_str()).collect();
    assert_eq!(printed.lines().count(), 1000);
    let exceptions =
        "Arithmetic ArrayIndexOutOfBounds ArrayStore ClassCast NegativeArraySize NullPointer";
    for name in exceptions.split(' ') {
        assert!(printed.matches(&format!("lang.{name}Exception")).count() >= 5, "{name} is rare");
    }
    // Each method is called eight times.
    assert!(printed.matches("Exception(").count() < 8000 / 3, "too few calls run to their end");
}

#[test]
fn methods_on_the_host() {
    FIRST.assert_agrees(host, LIMITS, |_| true);
}

#[test]
fn methods_compiled() {
    assert_compiled_agrees(&FIRST);
}

#[test]
#[ignore = "it takes minutes; run it after changing an optimisation"]
fn ten_thousand_other_methods() {
    for suite in (1..=10).map(batch) {
        suite.assert_agrees(host, LIMITS, |_| true);
        assert_compiled_agrees(&suite);
    }
}

fn assert_compiled_agrees(suite: &Suite) {
    suite.assert_agrees(compiled, LIMITS, |_| true);
    suite.assert_agrees(compiled_on::<5>, INTERRUPTED, |_| true);
    suite.assert_agrees(compiled_on::<4>, DISTURBED, |_| true);
}
