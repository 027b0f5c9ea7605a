//! The runtime of compiled code, through `examples/compiled_probe` on an image of `Probe.java`.

use hotcore_setup::{Boot, Output, Profile, TESTED_CPUS, build_example, run};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/compiled/Probe.java");

static PROBE: LazyLock<PathBuf> =
    LazyLock::new(|| build_example("compiled_probe", Profile::Dev).unwrap());

static IMAGE: LazyLock<PathBuf> = LazyLock::new(|| {
    let image = Path::new(env!("CARGO_TARGET_TMPDIR")).join("probe.img");
    run(hotcore().args(["build", SOURCE, "-o"]).arg(&image)).unwrap();
    image
});

fn hotcore() -> Command {
    Command::new(env!("CARGO_BIN_EXE_hotcore"))
}

fn boot(firmware: &Path) -> Boot {
    Boot {
        image: Some(IMAGE.clone()),
        timeout: Some(Duration::from_secs(60)),
        ..Boot::new(firmware)
    }
}

fn probe(check: &str) -> Boot {
    // Counted time is the same on any host, however busy.
    Boot { args: vec![check.into()], icount: true, ..boot(&PROBE) }
}

fn passes_on_each_cpu(check: &str) {
    for cpu in TESTED_CPUS {
        let output = Boot { cpu: Some(cpu.into()), ..probe(check) }.capture("").unwrap();
        assert!(output.status == 0 && output.stdout == "passed\n", "{cpu}: {output:?}");
    }
}

fn failure(check: &str) -> String {
    let Output { status, stderr, .. } = probe(check).capture("").unwrap();
    assert_eq!(status, 1, "{stderr}");
    stderr
}

#[test]
fn calls_cross_between_rust_and_java() {
    passes_on_each_cpu("calls");
}

#[test]
fn a_machine_keeps_to_its_memory_and_its_traps() {
    passes_on_each_cpu("bounds");
}

#[test]
fn a_time_limit_stops_any_call() {
    passes_on_each_cpu("time-limits");
}

#[test]
fn no_memory_is_both_writable_and_executable() {
    for (check, cause) in [
        ("write-code", "write to read-only memory"),
        ("write-mirrored-code", "write to read-only memory"),
        ("run-data", "jump to an unmapped address"),
    ] {
        let report = failure(check);
        assert!(report.contains(cause), "{check}: {report}");
    }
}

#[test]
fn a_backtrace_names_java_frames_among_rusts() {
    let (report, source) = (failure("panic"), std::fs::read_to_string(SOURCE).unwrap());
    let frame = |method| {
        let index = source.lines().position(|it| it.ends_with(&format!("// {method}"))).unwrap();
        format!("Probe.{method}(Probe.java:{})", index + 1)
    };
    let mut rest = report.as_str();
    for expected in ["in a native", "backtrace:", &frame("inner"), &frame("outer"), "main.rs:"] {
        rest = rest.split_once(expected).unwrap_or_else(|| panic!("no {expected}: {report}")).1;
    }
}

#[test]
fn the_monitor_stops_a_run_and_goes_on() {
    let script = "run Probe.spin --time-limit 5ms --interrupt-every 1ms\nrun Probe.divide 4\n\
                  run Probe.overflow --interrupt-every 200us\nhisto\n\
                  run Probe.spin --time-limit 5ms --interpret\nrun Probe.overflow --interpret\n";
    let monitor = build_example("monitor", Profile::Dev).unwrap();
    let Output { stdout, stderr, .. } = boot(&monitor).capture(script).unwrap();
    let errors = "error: the program was stopped at its time limit\n\
                  error: a time limit cannot be kept: the interpreter cannot be stopped\n";
    assert_eq!(stderr, errors);
    let numbers: Vec<u32> = stdout.lines().filter_map(|it| it.parse().ok()).collect();
    assert!(
        matches!(numbers[..], [25, compiled, interpreted] if compiled >= interpreted),
        "{stdout}"
    );
    assert!(stdout.contains("java.lang.StackOverflowError"), "{stdout}");
}
