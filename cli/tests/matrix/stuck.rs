//! Threads that are stuck in known ways, against the JVM's own thread dump, and leaks of known size.

use crate::cells::Cell;
use crate::cores::{kernel_core, set_filter};
use crate::readers::{host, hotcore, text, whole};
use crate::thread_dump::ThreadDump;
use crate::zoo::Running;
use hotcore_fixtures::columns;
use hotcore_setup::{jdk, output_of};
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

/// A collector may move objects between the JVM's dump and ours.
const ATTEMPTS: usize = 4;

/// The cell's JVM, with flags that keep its cores small and its threads the same. It works in `folder`.
pub fn java(cell: &Cell, classes: &Path, folder: &Path) -> Command {
    let mut java = cell.java(classes);
    java.current_dir(folder).env("MALLOC_ARENA_MAX", "1").arg("-cp").arg(classes.join("zoo.jar"));
    java.args(["-XX:+IgnoreUnrecognizedVMOptions", "-XX:-UseDynamicNumberOfCompilerThreads"]);
    java.args(["-XX:CompressedClassSpaceSize=32m", "-XX:ReservedCodeCacheSize=24m", "-Xbatch"]);
    java.args((cell.architecture == "aarch64").then_some("-Xmixed"));
    java
}

/// Returns the cell's result for the table.
pub fn check(cell: &Cell, classes: &Path) -> String {
    let folder = TempDir::new().unwrap();
    let mut jvm = Running::start(java(cell, classes, folder.path()).args([
        "-XX:+PrintConcurrentLocks",
        "Tangled",
        "1",
    ]));
    let (leaks, pid) = (jvm.until_ready(), jvm.pid().to_string());
    let difference = |source: &str, jvms: &ThreadDump| {
        let output = host(source, "threads");
        assert_eq!(output.status, if cell.has_frames() { 0 } else { 3 }, "{}", output.stderr);
        assert!(output.stdout.ends_with("\nFound 2 deadlocks.\n"), "{}", output.stdout);
        reduced(cell, &output.stdout).difference_from(jvms)
    };

    let (mut jvms, mut differences) = (reduced(cell, &own_dump(cell, &mut jvm)), Vec::new());
    while let Some(different) = difference(&pid, &jvms) {
        differences.push(different);
        assert!(differences.len() < ATTEMPTS, "{}", differences[0]);
        jvms = reduced(cell, &own_dump(cell, &mut jvm));
    }
    let snapshot = folder.path().join("snapshot");
    whole(hotcore(&["capture", &pid, "-o", text(&snapshot)]));
    let mut sources = vec![snapshot];
    if cell.architecture == "amd64" {
        set_filter(jvm.pid(), 0x3f);
        sources.push(kernel_core(jvm.pid()));
    }
    for source in &sources {
        assert_eq!(difference(text(source), &jvms).unwrap_or_default(), "");
    }
    if !cell.has_frames() {
        return "states, waits and deadlocks agree; status 3".into();
    }
    for source in &sources {
        for [_, class, objects, ..] in
            leaks.iter().map(|row| columns(row)).filter(|row| row[0] != "weak")
        {
            assert_eq!(retained(text(source), class), [objects.parse::<u64>().unwrap()], "{class}");
        }
    }
    let frames = jvms.threads.values().flatten().filter(|line| line.starts_with("at ")).count();
    format!("{frames} frames agree")
}

/// How many objects each of a class's objects keeps alive.
pub fn retained(source: &str, class: &str) -> Vec<u64> {
    let objects = |at: &str| {
        let output = host(source, &format!("retained {at} --json"));
        let answer: serde_json::Value = serde_json::from_str(&output.stdout).expect(&output.stderr);
        assert!(!output.stderr.contains("roots"), "{source}: {}", output.stderr);
        answer["objects"].as_u64().expect(&output.stdout)
    };
    host(source, &format!("instances {class}")).stdout.lines().map(objects).collect()
}

/// What `jcmd Thread.print -l` prints. No `jcmd` can attach to a JVM under an emulator.
pub fn own_dump(cell: &Cell, jvm: &mut Running) -> String {
    if cell.architecture != "amd64" {
        return jvm.dump_threads();
    }
    let mut jcmd = Command::new(jdk(cell.release).unwrap().join("bin/jcmd"));
    output_of(jcmd.args([
        "-J-Xint",
        "-J-XX:+UseSerialGC",
        &jvm.pid().to_string(),
        "Thread.print",
        "-l",
    ]))
    .unwrap()
}

fn reduced(cell: &Cell, dump: &str) -> ThreadDump {
    let dump = ThreadDump::parse(dump);
    if cell.has_frames() { dump } else { dump.without_frames() }
}
