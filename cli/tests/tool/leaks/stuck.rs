//! The leaks of two SPARC JVMs, against what their program and their own dumps said.

use super::oracle::ask;
use super::programs::{STUCK, json, only, stored, stored_dump};
use crate::readers::{host, text, whole};
use hotcore_fixtures::columns;
use std::fs;
use tempfile::TempDir;

#[test]
fn each_leak_retains_its_objects_and_the_bytes_that_visualvm_finds() {
    for vm in STUCK {
        let (snapshot, folder) = (stored(vm, "snapshot.xz"), TempDir::new().unwrap());
        let leaks = fs::read_to_string(stored(vm, "leaks.tsv")).unwrap();
        let leaks: Vec<_> =
            leaks.lines().map(columns).map(|it| (only(&snapshot, it[1]), it[2])).collect();
        let own = stored_dump(vm, folder.path());
        let addresses = leaks.iter().map(|it| &*it.0);
        let sizes = ask(&["retained", text(&own)].into_iter().chain(addresses).collect::<Vec<_>>());
        assert_eq!(sizes.len(), 4);
        for ((at, objects), bytes) in leaks.iter().zip(sizes.concat()) {
            let printed = whole(host(&snapshot, &format!("retained {at}")));
            assert!(printed.contains(&format!("\nobjects: {objects}\n")), "{vm}: {printed}");
            // VisualVM gives no size to what is only weakly reachable.
            let has_bytes = printed.ends_with(&format!("\nbytes: {bytes}\n"));
            assert!(has_bytes || printed.contains("Ghost"), "{vm}: {bytes} and {printed}");
        }
    }
}

#[test]
fn a_path_names_the_static_field_the_frame_or_the_thread() {
    for vm in STUCK {
        let (snapshot, dump) = (stored(vm, "snapshot.xz"), stored(vm, "threads.txt"));
        let dump = fs::read_to_string(dump).unwrap();
        let thread = |name| dump.split('"').find(|it| it.starts_with(name)).unwrap();
        let frame = dump.lines().find_map(|it| it.trim().strip_prefix("at Stuck.hold(")).unwrap();
        let holder =
            format!("1. From frame Stuck.hold({frame} of thread \"{}\"", thread("holder-"));
        for (class, parts) in [
            ("StaticLeak", ["strongly", "1. Through static Stuck.CACHE", ".table ->"]),
            ("LocalLeak", ["strongly", &holder, "Stuck$LocalLeak"]),
            (
                "ThreadLeak",
                [
                    "strongly",
                    &format!("1. From thread \"{}\"", thread("parker-")),
                    ".threadLocals ->",
                ],
            ),
            ("Ghost", ["is only weakly reachable", "static Stuck.weak", ".referent (weak) ->"]),
        ] {
            let at = only(&snapshot, &format!("Stuck${class}"));
            let printed = whole(host(&snapshot, &format!("path {at}")));
            assert!(parts.iter().all(|it| printed.contains(it)), "{vm}: {printed}");
        }
    }
}

#[test]
fn the_largest_holders_are_the_three_leaks() {
    for vm in STUCK {
        let top = json(stored(vm, "snapshot.xz"), "retained --count 20");
        let classes =
            top["holders"].as_array().unwrap().iter().map(|it| it["class"].as_str().unwrap());
        let own: Vec<_> = classes.filter(|it| it.contains("Stuck")).collect();
        assert_eq!(own, ["Stuck$StaticLeak", "Stuck$LocalLeak", "Stuck$ThreadLeak"], "{vm}");
        assert_eq!(top["holders"][0]["class"], own[0]);
    }
}

#[test]
fn where_roots_are_lacking_nothing_is_called_dead() {
    // This snapshot is of format 1, so it has no stacks.
    let snapshot = stored("sparcv9-jdk8", "snapshot.xz");
    let jvm = hotcore_host::open(&snapshot).unwrap();
    let objects = whole(host(&snapshot, "instances int[]"));
    let is_unreached = |at: &&str| jvm.paths(at.parse().unwrap()).unwrap().strength.is_none();
    let unreached = objects.lines().find(is_unreached).unwrap();
    for command in ["path", "retained"] {
        let output = host(&snapshot, &format!("{command} {unreached}"));
        assert!(output.status == 3 && output.stderr.starts_with("warning: "), "{output:?}");
        assert!(output.stdout.contains("may be alive"), "{}", output.stdout);
    }
    assert!(!jvm.live_histogram().unwrap().lacks.is_empty());
}
