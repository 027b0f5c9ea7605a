//! What a snapshot leaves out, and what it must not.

use crate::readers::{host, hotcore, text, whole};
use crate::zoo::{Running, compile};
use hotcore_setup::jdk;
use std::path::PathBuf;
use tempfile::TempDir;

const SECRET: &[u8] = b"hunter2-pw0";

/// `Secrets.java`, and a snapshot of it that gives the same histogram.
fn captured(release: u32, collector: &str) -> (Running, PathBuf, TempDir) {
    let folder = TempDir::new().unwrap();
    let mut java = compile(&jdk(release).unwrap(), folder.path(), &["Secrets"]);
    // A compiler's thread would allocate at any time.
    let mut jvm = Running::start(java.args([collector, "-Xint", "-Xms64m", "-Xmx64m", "Secrets"]));
    jvm.until_ready();
    let (pid, snapshot) = (jvm.pid().to_string(), folder.path().join("snapshot"));
    whole(hotcore(&["capture", &pid, "-o", text(&snapshot)]));
    assert_eq!(whole(host(&snapshot, "histo")), whole(host(&pid, "histo")));
    (jvm, snapshot, folder)
}

#[test]
fn a_dropped_secret_is_not_copied() {
    for (release, collector) in [
        (8, "-XX:+UseParallelGC"),
        (11, "-XX:+UseConcMarkSweepGC"),
        (17, "-XX:+UseG1GC"),
        (21, "-XX:+UseShenandoahGC"),
        (25, "-XX:+UseSerialGC"),
        (25, "-XX:+UseShenandoahGC"),
    ] {
        let (_jvm, snapshot, _folder) = captured(release, collector);
        let bytes = std::fs::read(snapshot).unwrap();
        let copies = bytes.windows(SECRET.len()).filter(|&it| it == SECRET).count();
        assert_eq!(copies, 0, "JDK {release} {collector}");
    }
}

#[test]
fn only_arrays_that_nothing_refers_to_are_withheld() {
    let (jvm, snapshot, folder) = captured(17, "-XX:+UseSerialGC");
    let (pid, again) = (jvm.pid().to_string(), folder.path().join("again"));
    whole(hotcore(&["capture", text(&snapshot), "-o", text(&again)]));
    let mut statuses = Vec::new();
    for at in whole(host(&snapshot, "instances int[]")).lines().rev() {
        let line = format!("object {at}");
        let saved = host(&snapshot, &line);
        if !saved.stdout.contains("size: 4952\n") {
            continue;
        }
        let live = whole(host(&pid, &line));
        match saved.status {
            0 => assert_eq!(saved.stdout, live),
            _ => assert!(!saved.stdout.contains("[0]") && saved.stderr.contains("may be a filler")),
        }
        assert_eq!(host(&again, &line).stdout, saved.stdout);
        let first = live.lines().find_map(|it| it.split_once("[0]  ")).unwrap().1;
        statuses.push((first.to_owned(), saved.status));
    }
    statuses.sort();
    let expected = [("1000000", 0), ("2000000", 0), ("3000000", 3)];
    assert_eq!(statuses, expected.map(|(first, status)| (first.to_owned(), status)));
}
