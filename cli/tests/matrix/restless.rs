//! Virtual threads, a thread that is stopped while it runs, and a crash in JNI.

use crate::cells::Cell;
use crate::cores::{core_after, set_filter};
use crate::readers::{host, hotcore, text, whole};
use crate::stepped::step;
use crate::stuck::{java, own_dump, retained};
use crate::thread_dump::ThreadDump;
use crate::zoo::{Running, SOURCES};
use hotcore_fixtures::Seeded;
use hotcore_setup::output_of;
use nix::unistd::Pid;
use serde_json::Value;
use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use tempfile::TempDir;

/// A `Cargo`, its array and its crates.
const CARGO_OBJECTS: u64 = 779;
/// About as many instructions as a round of its loop takes in the interpreter.
const STEPS: u32 = 1500;
/// The spinning thread's methods, each with those that it calls.
const CALLS: [(&str, &[&str]); 7] = [
    ("spin", &["outer"]),
    ("outer", &["middle"]),
    ("middle", &["take"]),
    ("take", &["copy", "clock", "inner", "foreign"]),
    ("copy", &["arraycopy"]),
    ("clock", &["nanoTime"]),
    ("foreign", &["holdsLock"]),
];

/// Returns the cell's result for the table.
pub fn check(cell: &Cell, classes: &Path, stops: u32) -> String {
    let folder = TempDir::new().unwrap();
    let library = folder.path().join("crash.so");
    let mut cc = Command::new("cc");
    cc.args(["-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-o", text(&library)]);
    output_of(cc.arg(format!("{SOURCES}/crash.c"))).unwrap();
    let mut java = java(cell, classes, folder.path());
    java.args(
        [
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:+ShowHiddenFrames",
            "--enable-native-access=ALL-UNNAMED",
        ]
        .iter()
        .take(if cell.release >= 21 { 3 } else { 2 }),
    );
    java.args(["-Djdk.virtualThreadScheduler.parallelism=8", "-XX:CompileCommand=quiet"]);
    java.args([
        "-XX:CompileCommand=dontinline,Restless::middle",
        "-XX:CompileCommand=dontinline,Restless::copy",
    ]);
    let mut jvm =
        Running::start(java.args(["Restless", &cell.release.to_string(), "500", text(&library)]));
    let (traces, pid) = (jvm.until_ready(), jvm.pid().to_string());
    if cell.release >= 21 {
        check_virtual_threads(&pid, &traces, folder.path());
    }

    jvm.go_on();
    jvm.until_ready();
    let jvms = ThreadDump::parse(&own_dump(cell, &mut jvm));
    let (mut random, mut certain, mut compiled) = (Seeded(cell.release.into()), 0, 0);
    for _ in 0..stops {
        std::thread::sleep(Duration::from_micros(random.below(5000)));
        if let Some(tier) = jvm.while_stopped(|| check_spinner(&pid, &jvms)) {
            certain += 1;
            compiled += u32::from(tier != "interpreted");
        }
    }
    assert!(certain * 4 >= stops * 3, "only {certain} of {stops} stacks were whole");
    assert_eq!(compiled > 0, !cell.is_named("interpreted"));

    let stepped = if cell.is_quick { String::new() } else { check_each_instruction(&jvm, &jvms) };

    set_filter(jvm.pid(), 0x3f);
    let core = core_after(jvm.pid(), || jvm.go_on());
    let snapshot = folder.path().join("snapshot");
    assert_ne!(hotcore(&["capture", text(&core), "-o", text(&snapshot)]).status, 1);
    let log = fs::read_to_string(folder.path().join(format!("hs_err_pid{pid}.log"))).unwrap();
    for source in [text(&core), text(&snapshot)] {
        check_crash(source, &log);
        check_spinner(source, &jvms);
        assert!(retained(source, "Restless$Cargo").iter().all(|&it| it == CARGO_OBJECTS));
    }
    format!("{certain} of {stops} running stacks whole{stepped}; none wrong")
}

/// Reads the spinning thread's stack at each instruction of its loop.
fn check_each_instruction(jvm: &Running, jvms: &ThreadDump) -> String {
    let pid = jvm.pid().to_string();
    let thread = Pid::from_raw(named(&dump(&pid), "spinner-0")["os_id"].as_i64().unwrap() as i32);
    let (mut places, mut certain) = (HashSet::new(), 0);
    jvm.while_stopped(|| {
        for pc in (0..STEPS).map_while(|_| step(jvm.pid(), thread)) {
            certain += usize::from(places.insert(pc) && check_spinner(&pid, jvms).is_some());
        }
    });
    assert!(
        certain > 20 && certain * 4 >= places.len() * 3,
        "only {certain} of {} were whole",
        places.len()
    );
    format!(", and {certain} at its {} instructions", places.len())
}

fn dump(source: &str) -> Value {
    let output = host(source, "threads --json");
    serde_json::from_str(&output.stdout).expect(&output.stderr)
}

fn named<'a>(dump: &'a Value, name: &str) -> &'a Value {
    dump["threads"].as_array().unwrap().iter().find(|it| it["name"] == name).expect(name)
}

/// Each frame of a thread as `class.method:line`.
fn frames(thread: &Value) -> Vec<String> {
    let frame = |it: &Value| {
        let [class, method] = ["class", "method"].map(|key| it[key].as_str().unwrap());
        format!("{class}.{method}:{}", it["line"].as_u64().unwrap_or(0))
    };
    thread["frames"].as_array().unwrap().iter().map(frame).collect()
}

/// `traces` has what `getState` and `getStackTrace` gave for each.
fn check_virtual_threads(pid: &str, traces: &[String], folder: &Path) {
    let snapshot = folder.join("virtual.snapshot");
    whole(hotcore(&["capture", pid, "-o", text(&snapshot)]));
    for source in [pid, text(&snapshot)] {
        let dump = dump(source);
        assert_eq!(dump["warnings"], Value::Array(vec![]));
        let all = dump["threads"].as_array().unwrap();
        assert_eq!(all.iter().filter(|it| it["virtual"] == true).count(), traces.len());
        for trace in traces {
            let [name, state, expected @ ..] = &trace.split('\t').collect::<Vec<_>>()[..] else {
                panic!("{trace}")
            };
            assert_eq!(named(&dump, name)["state"], *state, "{name}");
            // JDK 21 leaves the innermost frame out of a thread that is not mounted.
            let ours = frames(named(&dump, name));
            let is_longer = ours[0].contains(".yield0:") && !expected[0].contains(".yield0:");
            // And beneath one that is, it has the native method that its carrier calls.
            let expected = expected
                .strip_suffix(&["jdk.internal.vm.Continuation.enterSpecial:0"])
                .unwrap_or(expected);
            assert_eq!(ours[usize::from(is_longer)..], *expected, "{name}");
        }
        assert_eq!(named(&dump, "waiter")["awaits"]["class"], "java.lang.Object");
        let carrier = all.iter().find(|it| it["carries"] == named(&dump, "mounted")["id"]).unwrap();
        assert!(frames(carrier)[0].starts_with("jdk.internal.vm.Continuation.run:"), "{carrier}");

        let names = |it: &Value| {
            Vec::from_iter(
                it["threads"].as_array().unwrap().iter().map(|it| it["name"].to_string()),
            )
            .concat()
        };
        let deadlocks = Vec::from_iter(dump["deadlocks"].as_array().unwrap().iter().map(names));
        assert_eq!(deadlocks, [r#""monitor-a""monitor-b""#, r#""lock-a""lock-b""#]);
        assert_eq!(retained(source, "Restless$Cargo"), [CARGO_OBJECTS]);
    }
}

/// From its loop outwards it is as in the JVM's dump, and within that each method calls the next.
/// Returns how its innermost frame was run, unless the answer says that frames may be missing.
fn check_spinner(source: &str, jvms: &ThreadDump) -> Option<String> {
    let dump = dump(source);
    let spinner = named(&dump, "spinner-0");
    if !spinner["error"].is_null() {
        return None;
    }
    let all = spinner["frames"].as_array().unwrap();
    let method = |frame: &Value| frame["method"].as_str().unwrap().to_owned();
    let in_loop = all.iter().position(|it| method(it) == "spin").expect("the loop's frame");
    for pair in all[..=in_loop].windows(2) {
        let callees = CALLS.iter().find(|it| it.0 == method(&pair[1])).map_or(&[][..], |it| it.1);
        assert!(callees.contains(&&*method(&pair[0])), "{spinner}");
    }
    let (_, lines) = jvms.threads.iter().find(|it| it.0.starts_with("spinner-0")).unwrap();
    let theirs =
        lines.iter().skip_while(|it| !it.starts_with("at Restless.spin(")).filter_map(|line| {
            let (method, place) = line.strip_prefix("at ")?.split_once('(')?;
            Some(format!(
                "{method}:{}",
                place.trim_end_matches(')').split_once(':').map_or("0", |it| it.1)
            ))
        });
    assert_eq!(frames(spinner)[in_loop..], theirs.collect::<Vec<_>>());
    assert!(all.iter().any(|it| it["locks"][0]["class"] == "Restless$Hold"), "{spinner}");
    Some(all[0]["tier"].as_str().unwrap().into())
}

/// The report starts with what the JVM's own log says, and then with the crashed thread.
fn check_crash(source: &str, log: &str) {
    let after = |words: &str| log.split_once(words).unwrap().1.split([',', '\n']).next().unwrap();
    let number = |hex: &str| u64::from_str_radix(hex.trim(), 16).unwrap();
    let (pc, address) = (number(after("SIGSEGV (0xb) at pc=0x")), number(after("si_addr: 0x")));
    let report = host(source, "threads").stdout;
    let first =
        format!("SIGSEGV (signal 11) in thread \"main\", at pc {pc:#x}, on address {address:#x}.");
    assert!(report.starts_with(&first), "{report}");
    let stack = &frames(&dump(source)["threads"][0]);
    assert!(
        stack[0] == "Restless.crash:0" && stack.last().unwrap().starts_with("Restless.main:"),
        "{stack:?}"
    );
    assert_eq!(stack.iter().filter(|it| it.starts_with("Restless.descend:")).count(), 3);
}
