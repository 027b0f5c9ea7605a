//! Idle JVMs in which dead objects of an unloaded class lie among the living.

use crate::readers::{firmware, host, hotcore, text, whole};
use crate::zoo::{Running, compile};
use hotcore::memory::Address;
use hotcore_setup::{Output, jdk, output_of};
use std::collections::BTreeMap;
use std::process::Command;
use tempfile::TempDir;

/// The bytes of each of `Redeployed`'s objects.
const OBJECT: u64 = 16;

/// A class of the same size has taken the unloaded one's address.
pub fn redeployed(release: u32, flags: &[&str]) -> (Running, TempDir) {
    let folder = TempDir::new().unwrap();
    let mut java = compile(&jdk(release).unwrap(), folder.path(), &["Redeployed"]);
    java.arg("-Xint")
        .args(flags)
        .args(["-XX:+ExplicitGCInvokesConcurrent", "-XX:MaxTenuringThreshold=0"]);
    java.args((release > 21).then_some("--sun-misc-unsafe-memory-access=allow"));
    let mut jvm = Running::start(java.args(["-Xmx64m", "Redeployed"]));
    jvm.until_ready();
    (jvm, folder)
}

/// The objects of the classes of each name.
fn counts(histogram: &str) -> BTreeMap<&str, u32> {
    let mut counts = BTreeMap::new();
    for row in histogram.lines().map(|row| row.split_whitespace().collect::<Vec<_>>()) {
        if let [_, count, _, class, ..] = row[..]
            && let Ok(count) = count.parse::<u32>()
        {
            *counts.entry(class.split('/').next().unwrap()).or_default() += count;
        }
    }
    counts
}

fn addresses(lines: &str) -> Vec<Address> {
    lines.lines().map(|line| line.parse().unwrap()).collect()
}

/// Asserts that every command gives what `Redeployed` knows, of the JVM and of a snapshot.
fn assert_whole(release: u32, collector: &str) {
    let (jvm, folder) = redeployed(release, &[collector]);
    let (pid, snapshot) = (jvm.pid().to_string(), folder.path().join("snapshot"));
    let mut jcmd = Command::new(jdk(release).unwrap().join("bin/jcmd"));
    let jvms = output_of(jcmd.args([&pid, "GC.class_histogram", "-all"])).unwrap();
    whole(hotcore(&["capture", &pid, "-o", text(&snapshot)]));
    for source in [&pid, text(&snapshot)] {
        let histogram = whole(host(source, "histo"));
        // The JVM's own walk finds no object more. It counts other fillers.
        let (found, jvms) = (counts(&histogram), counts(&jvms));
        assert!(jvms.len() > 100);
        for (class, count) in jvms.iter().filter(|(it, _)| **it != "[I" && !it.contains("Filler")) {
            assert!(found.get(class) >= Some(count), "JDK {release} {collector}: {class}");
        }
        let own = ["Kept", "Fresh", "Plugin"].map(|it| found.get(&*format!("Redeployed${it}")));
        assert_eq!(own, [Some(&4000), Some(&4000), None], "JDK {release} {collector}");
        assert_eq!(whole(host(source, "instances Redeployed.Fresh")).lines().count(), 4000);
        assert_eq!(host(source, "instances Redeployed.Plugin").status, 1);
    }
}

#[test]
fn the_marks_of_g1_tell_the_dead_from_a_newer_class() {
    for release in [8, 11, 17, 21] {
        assert_whole(release, "-XX:+UseG1GC");
    }
}

#[test]
fn so_do_those_of_shenandoah() {
    assert_whole(21, "-XX:+UseShenandoahGC");
}

#[test]
fn without_marks_tracing_does() {
    assert_whole(25, "-XX:+UseShenandoahGC");
}

/// What each command says of an object of a late class that only a frame holds. The last two are `histo`s.
fn of_local(flags: &[&str]) -> Vec<Output> {
    // An object that a collection has moved is known to be real.
    let never_moves = ["-XX:+UnlockExperimentalVMOptions", "-XX:ShenandoahGarbageThreshold=100"];
    let (jvm, folder) =
        redeployed(25, &[&never_moves[..], &["-XX:+UseShenandoahGC"], flags].concat());
    let (pid, snapshot) = (jvm.pid().to_string(), folder.path().join("snapshot"));
    jvm.while_stopped(|| {
        let captured = hotcore(&["capture", &pid, "-o", text(&snapshot)]);
        let instances = host(&pid, "instances Redeployed.Local");
        let object = host(&pid, &format!("object {}", instances.stdout.trim()));
        vec![captured, instances, object, host(&pid, "histo"), host(&snapshot, "histo")]
    })
}

/// Asserts that every command doubts that object if its frame is running, and so has no map.
fn assert_doubted(more_flags: &[&str]) {
    let compiles = [
        "-Xmixed",
        "-Xbatch",
        "-XX:CompileCommand=quiet",
        "-XX:CompileCommand=compileonly,Redeployed::spin",
    ];
    for Output { status, stderr, .. } in
        of_local(&[&compiles[..], &["-Dlocal=running"], more_flags].concat())
    {
        assert!(status == 3 && stderr.ends_with("such as Redeployed$Local\n"), "{stderr}");
    }
}

#[test]
fn an_object_that_a_waiting_frame_holds_is_counted_with_no_doubt() {
    let printed: Vec<_> = of_local(&["-Dlocal=waiting"]).into_iter().map(whole).collect();
    assert!(printed[3..].iter().all(|histogram| counts(histogram)["Redeployed$Local"] == 1));
}

#[test]
fn an_object_that_only_a_running_frame_holds_is_doubted_by_every_command() {
    assert_doubted(&[]);
}

/// A JVM picks such an address by chance in one start of twenty. A klass's pointers are then as small
/// as its number.
#[test]
fn so_it_is_when_the_class_archive_has_a_low_address() {
    let folder = TempDir::new().unwrap();
    let archive = format!("-XX:SharedArchiveFile={}", text(&folder.path().join("low.jsa")));
    let mut java = Command::new(jdk(25).unwrap().join("bin/java"));
    output_of(java.args(["-Xshare:dump", "-XX:SharedBaseAddress=64m", &archive])).unwrap();
    let in_place = ["-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0", "-Xshare:on"];
    assert_doubted(&[&in_place[..], &[&archive]].concat());
}

#[test]
fn a_dead_object_is_refused_and_firmware_steps_over_it() {
    let (jvm, folder) = redeployed(17, &["-XX:+UseG1GC"]);
    let (pid, snapshot) = (jvm.pid().to_string(), folder.path().join("snapshot"));
    let kept = addresses(&whole(host(&pid, "instances Redeployed.Kept")));
    // One object's room between two of these is where a dead one lies.
    let dead = kept.windows(2).find(|pair| pair[0] + 2 * OBJECT == pair[1]).unwrap()[0] + OBJECT;
    whole(hotcore(&["capture", &pid, "-o", text(&snapshot)]));
    for source in [&pid, text(&snapshot)] {
        let Output { status, stderr, .. } = host(source, &format!("object {dead}"));
        assert!(status == 1 && stderr.contains("no object starts"), "{stderr}");
    }
    assert_eq!(whole(firmware(&snapshot, "histo", "")), whole(host(&pid, "histo")));
}
