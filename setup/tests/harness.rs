//! The test harness and the reports of traps, through `examples/failing_tests.rs`.

use hotcore_setup::{Boot, Output, Profile, build_example};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

fn boot(args: &str) -> Boot {
    static FIRMWARE: LazyLock<PathBuf> =
        LazyLock::new(|| build_example("failing_tests", Profile::Dev).unwrap());
    Boot { args: args.split_whitespace().map(Into::into).collect(), ..Boot::new(&*FIRMWARE) }
}

fn run(args: &str) -> Output {
    boot(args).capture("").unwrap()
}

#[test]
fn the_run_carries_on_after_each_kind_of_failure() {
    let Output { status, stdout, .. } = run("--skip hangs");
    assert_eq!(status, 1);
    assert!(stdout.contains("test passes ... ok\n"), "{stdout}");
    assert!(stdout.contains("test resets ... ignored, ends the run\n"), "{stdout}");
    assert!(stdout.contains("failures:\n    panics\n    traps\n    overflows\n"), "{stdout}");
    let sum = "FAILED. 1 passed; 10 failed; 3 ignored; 0 measured; 2 filtered out";
    assert!(stdout.contains(sum), "{stdout}");
}

#[test]
fn each_failure_names_its_cause() {
    for (name, cause) in [
        ("panics", "panicked at examples/failing_tests.rs:"),
        ("traps", ": illegal instruction\nbacktrace:\n  #0 0x"),
        ("overflows", "stack overflow at 0x"),
        ("wrecks_the_stack", ": illegal instruction\nbacktrace:\n  #0 0x"),
        ("returns_an_error", "Error: ParseIntError { kind: InvalidDigit }\n"),
        ("errs_otherwise", "the test should trap with misaligned address\nError: \"inner\"\n"),
        ("errs_on_request --ignored", ": in Debug\nbacktrace:\n"),
        ("exits", "the test called rt::exit(0)\nbacktrace:\n"),
        ("does_not_panic", "the test should panic\n"),
        ("panics_otherwise", "the test should panic with \"this\"\npanicked at"),
        ("traps_otherwise", "the test should trap with misaligned address\ntrap 0x10"),
    ] {
        let output = run(&format!("--exact {name}"));
        assert!(output.status == 1 && output.stderr.contains(cause), "{name}: {output:?}");
        assert_eq!(output.stdout.matches("FAILED\n").count(), 1, "{name}: {output:?}");
    }
}

#[test]
fn a_backtrace_has_each_call_from_the_windows_and_the_stack() {
    let Output { stdout, stderr, .. } = run("--exact traps");
    let calls: Vec<_> = stdout.rsplit("called from ").filter_map(|s| s.lines().next()).collect();
    let frames = stderr.lines().filter_map(|line| line.strip_prefix("  #")?.split(' ').nth(1));
    assert_eq!(frames.skip(1).take(21).collect::<Vec<_>>(), calls[..21]);
}

#[test]
fn a_hang_fails_its_test_alone() {
    for icount in [false, true] {
        let output = Boot { icount, ..boot("--exact hangs passes") }.capture("").unwrap();
        assert!(output.stderr.contains("timed out after 1 s\nbacktrace:"), "{output:?}");
        assert!(output.status == 1 && output.stdout.contains("1 passed; 1 failed"), "{output:?}");
    }
}

#[test]
fn a_pending_uart_interrupt_fails_its_test_alone() {
    let output = boot("--include-ignored input passes").capture("typed").unwrap();
    assert!(output.stdout.contains("1 passed; 1 failed"), "{output:?}");
}

#[test]
fn a_hang_with_interrupts_off_fails_the_run() {
    let timeout = Some(Duration::from_secs(100));
    let error = Boot { timeout, ..boot("--ignored interrupts_off") }.capture("").unwrap_err();
    assert!(error.to_string().contains("the test timed out"), "{error}");
}

#[test]
fn a_reset_fails_the_run() {
    let error = boot("--include-ignored resets").capture("").unwrap_err();
    assert!(error.to_string().contains("reset"), "{error}");
}

#[test]
fn libtests_options_are_understood() {
    let listed = run("--list panics --skip=other");
    assert_eq!(listed.stdout, "panics: test\n\n1 test, 0 benchmarks\n");
    let ignored = run("--list --format terse --ignored");
    assert_eq!(
        ignored.stdout,
        "errs_on_request: test\nleaves_input_pending: test\nhangs_with_interrupts_off: test\nresets: test\n"
    );
    let quiet = run("-q --test-threads 1 --color=never --nocapture passes");
    assert!(quiet.status == 0 && quiet.stdout.contains("1 test\n.\ntest result: ok."), "{quiet:?}");
    for wrong in ["--frobnicate", "--skip", "--format=json"] {
        let output = run(wrong);
        assert_eq!((output.status, output.stderr.lines().count()), (2, 1), "{wrong}");
    }
}
