//! `hprof`'s files beside the JVM's own dumps of the same moment, as VisualVM's library reads both.

use super::oracle::ask;
use super::programs::{Idle, STUCK, json, stored, stored_dump};
use crate::readers::{file, host, text};
use crate::sources::assert_refused;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use tempfile::TempDir;

/// The compilers' and the VM's service threads are alive, and the JVM's dumps have no root for them.
/// Each has some six objects.
const MOST_GAINED: usize = 40;

/// Asserts that a dump of `source` has the objects, values, classes, stacks and locals of `own`.
fn assert_same_as(own: &Path, source: &str, what: &str) {
    let ours = own.with_file_name("ours.hprof");
    let written = json(source, &format!("hprof -o {}", text(&ours)));
    assert_eq!(fs::metadata(&ours).unwrap().permissions().mode() & 0o777, 0o600);
    let mut rows = ask(&["compare", text(own), text(&ours)]);
    let compared: Vec<u64> =
        rows.pop().unwrap()[1..].iter().map(|it| it.parse().unwrap()).collect();
    let [objects, reachable, stacks] = compared[..] else { panic!("{compared:?}") };
    assert!(reachable > 20_000 && stacks > 10, "{what}: {compared:?}");

    // The JVM fills the rest of each allocation buffer with an array, to walk its heap.
    let fillers =
        rows.extract_if(.., |it| it[0] == "absent" && it[2..] == ["int[]", "false"]).count();
    let gained = rows.extract_if(.., |it| it[0] == "gained" && it[3] != "sticky class").count();
    assert!(rows.is_empty(), "{what}: {:?}", &rows[..rows.len().min(10)]);
    assert!(gained <= MOST_GAINED, "{what}: {gained} more objects are reachable");
    // The attaching thread makes a few more once it has written the dump.
    let more = written["objects"].as_u64().unwrap() - (objects - fillers as u64);
    assert!(more < 10, "{what}: {more} more objects");
}

#[test]
fn a_dump_of_a_sparc_snapshot_has_what_the_jvms_own_has() {
    for vm in STUCK {
        let folder = TempDir::new().unwrap();
        assert_same_as(&stored_dump(vm, folder.path()), text(&stored(vm, "snapshot.xz")), vm);
    }
}

#[test]
fn a_dump_of_a_live_jvm_has_what_its_own_has() {
    for (release, flags) in [
        (11, ["-XX:+UseParallelGC", "-XX:-UseCompressedOops"]),
        (17, ["-XX:+UseG1GC", "-XX:ObjectAlignmentInBytes=16"]),
        (27, ["-XX:+UseSerialGC", "-XX:+UseCompactObjectHeaders"]),
    ] {
        let idle = Idle::leaks(release, &flags);
        assert_same_as(&idle.own_dump(), &idle.pid(), &format!("JDK {release}"));
    }
}

#[test]
fn a_dump_never_replaces_its_source() {
    let bytes = fs::read(stored(STUCK[0], "snapshot.xz")).unwrap();
    let source = file(&bytes);
    let output = host(source.path(), &format!("hprof -o {}", text(source.path())));
    assert_refused(output, &["would replace its source"]);
    assert!(fs::read(source.path()).unwrap() == bytes);
}
