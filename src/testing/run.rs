//! Runs the selected tests, and reports as libtest does.

use super::options::{Options, USAGE};
use super::{Test, attempt};
use crate::{eprintln, print, println, rt};

/// The summary names this many failures.
const MAX_NAMED: usize = 64;

/// Runs the tests that the command line selects, and returns the exit status.
///
/// `None` stands for a test that a `cfg` has left out.
///
/// # Safety
///
/// It turns interrupts on, so the call must not be inside a critical section, a trap handler or a
/// test. A test that fails drops nothing, so no static may then point into its stack.
pub unsafe fn run(tests: &[Option<Test>]) -> u8 {
    let tests = tests.iter().flatten();
    let options = match Options::read() {
        Ok(options) => options,
        Err((option, fault)) => {
            eprintln!("error: {option} {fault}");
            return 2;
        }
    };
    let mut selected = tests.clone().filter(|test| options.selects(test));
    let count = selected.clone().count();
    let plural = if count == 1 { "" } else { "s" };
    if options.help {
        println!("{USAGE}");
        0
    } else if options.list {
        selected.for_each(|test| println!("{}: test", test.name));
        if !options.terse {
            println!("\n{count} test{plural}, 0 benchmarks");
        }
        0
    } else {
        println!("\nrunning {count} test{plural}");
        // SAFETY: the caller's promise.
        let passes = |test: &Test| unsafe { attempt::passes(test, options.terse) };
        run_selected(&mut selected, &passes, &options, tests.count() - count)
    }
}

fn run_selected(
    tests: &mut dyn Iterator<Item = &Test>,
    passes: &dyn Fn(&Test) -> bool,
    options: &Options,
    others: usize,
) -> u8 {
    let (mut passed, mut failed, mut ignored) = (0, 0, 0);
    let mut failures = heapless::Vec::<&str, MAX_NAMED>::new();
    for test in tests {
        if !options.terse {
            print!("test {} ... ", test.name);
        }
        if let Some(reason) = test.ignore.filter(|_| !options.run_ignored) {
            ignored += 1;
            match reason {
                _ if options.terse => print!("i"),
                "" => println!("ignored"),
                _ => println!("ignored, {reason}"),
            }
        } else if passes(test) {
            passed += 1;
            print!("{}", if options.terse { "." } else { "ok\n" });
        } else {
            failed += 1;
            _ = failures.push(test.name);
        }
    }
    if failed > 0 {
        println!("\nfailures:");
        failures.iter().for_each(|name| println!("    {name}"));
        if failed > MAX_NAMED {
            println!("    and {} more", failed - MAX_NAMED);
        }
    }
    let (result, status) = if failed == 0 { ("ok", 0) } else { ("FAILED", rt::FAILURE) };
    print!("\ntest result: {result}. {passed} passed; {failed} failed; {ignored} ignored; ");
    println!("0 measured; {others} filtered out\n");
    status
}
