//! Each command on the bundled snapshots.

use crate::readers::{MONITOR, assert_both_reproduce, file, firmware, host, hotcore, text, whole};
use hotcore::config::snapshot::NOTE_OWNER;
use hotcore::config::tables::{SPARC_8, SPARC_11};
use hotcore::oops::Value;
use hotcore_fixtures::{SPARCV9_JDK8, SPARCV9_JDK11, Vm, assert_same_histogram, columns};
use std::collections::BTreeSet;
use tempfile::NamedTempFile;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn packed(jvm: &Vm) -> String {
    format!("{ROOT}/tests/vms/{}/snapshot.xz", jvm.name)
}

#[test]
fn both_readers_reproduce_both_jvms() {
    for jvm in [&SPARCV9_JDK8, &SPARCV9_JDK11] {
        assert_both_reproduce(file(jvm.snapshot).path(), jvm.text("histogram.txt"), jvm.account());
    }
}

/// The lines of `info` in which the readers differ.
const HOST_PATH: &str = "checked lookups\nvector path: portable (not bare-metal sparc64)";
const TARGET_PATH: &str =
    "raw pointers, in the secondary context\nvector path: VIS (every instruction passed its check)";

#[test]
fn calc_needs_no_vm() {
    for (line, status, stdout) in [
        ("calc SINGLE div 0x3f800000 0x40400000 --round down", 0, "0x3eaaaaaa nx\n"),
        ("calc XWORD add -1 1", 0, "0x0000000000000000 icc=-Z-C xcc=-Z-C\n"),
        ("calc WORD div 1 0", 1, ""),
        ("calc WORD add 1", 2, ""),
    ] {
        let words: Vec<_> = line.split(' ').collect();
        let on_host = hotcore(&words);
        assert_eq!((on_host.status, &*on_host.stdout), (status, stdout), "{line}");
        let args = words.into_iter().map(Into::into).collect();
        let boot = hotcore_setup::Boot { args, ..hotcore_setup::Boot::new(&*MONITOR) };
        assert_eq!(boot.capture("").unwrap(), on_host);
    }
}

#[test]
fn both_readers_print_the_same_answers() {
    let (jvm, snapshot) = (&SPARCV9_JDK11, file(SPARCV9_JDK11.snapshot));
    let fib = jvm.address_of("graph.fib");
    for (line, part) in [
        ("info", "architecture: sparc\nrelease: JDK 11\nversion: 11.0.30-internal+0-"),
        ("info", "\nwords: 64-bit, big-endian\n"),
        ("instances Graphs$$Lambda$23/0x00000007c0084c40", "0x"),
        ("instances java.lang.Module$$Lambda$15", "0x"),
        ("fields javaframeanchor", "offset\tJavaFrameAnchor::_flags\tint\t16\n"),
        ("instances Zoo$Owl", &format!("{}\n", jvm.address_of("owl"))),
        ("instances Zoo$Ünïcode", &format!("{}\n", jvm.address_of("unicode-names"))),
        ("graph", "Graphs$Methods.fib(I)J\n"),
        (&format!("graph {fib} --dot"), "  0 -> 7 [color=red, style=bold, label=\"next\"];\n"),
    ] {
        let printed = whole(host(&snapshot, line));
        assert!(printed.contains(part), "{line}: {printed}");
        let on_target = printed.replace(HOST_PATH, TARGET_PATH);
        assert_eq!(whole(firmware(&snapshot, line, "")), on_target);
    }
}

/// Both readers' answer to one line, which must be the same.
fn both(snapshot: &NamedTempFile, line: &str) -> String {
    let printed = whole(host(snapshot, line));
    assert_eq!(whole(firmware(snapshot, "", &format!("{line}\n"))), printed, "{line}");
    printed
}

#[test]
fn object_stops_in_a_long_array_and_offers_the_rest() {
    let jvm = &SPARCV9_JDK8;
    let (at, length) = jvm.attach(|attached, memory| {
        let vm = attached.vm(memory);
        let mut klasses = vm.klasses().map(Result::unwrap);
        let zoo = klasses.find(|it| it.symbol().unwrap().is("Zoo").unwrap()).unwrap();
        let bulk = zoo.field("BULK").unwrap().unwrap().static_value().unwrap();
        let Value::Object(at) = bulk else { panic!("{bulk}") };
        (at, vm.object(at).unwrap().as_array().unwrap().unwrap().len() as usize)
    });
    let snapshot = file(jvm.snapshot);
    let object = |options| both(&snapshot, format!("object {at} {options}").trim_end());
    let elements = |printed: &str| -> Vec<_> {
        printed.lines().filter(|line| line.contains("]  ")).map(String::from).collect()
    };
    let (all, start, part) = (object("--all"), object(""), object("--count=3 --from 1000"));
    assert!(length > 1003 && elements(&all).len() == length && !all.contains("shown"));
    assert_eq!(elements(&start), elements(&all)[..1000]);
    assert_eq!(elements(&part), elements(&all)[1000..1003]);
    let offer = "from index 0; `--from 1000` prints the next, and `--all` the rest\n";
    assert!(start.ends_with(&format!("\nshown: 1000 of {length} elements, {offer}")));

    let beyond = format!("object {at} --from {length}");
    for output in [host(&snapshot, &beyond), firmware(&snapshot, &beyond, "")] {
        assert!(output.status == 1 && output.stderr.contains("no index"), "{}", output.stderr);
    }
}

#[test]
fn object_prints_part_of_a_string_in_whole_characters() {
    for (jvm, label, options, lines) in [
        (&SPARCV9_JDK11, "latin1", "--from 7", "café\nshown: 4 of 11 characters, from index 7\n"),
        (&SPARCV9_JDK11, "utf16", "--from 3 --count 3", "ウ 🦉\nshown: 4 of 7 characters,"),
        (&SPARCV9_JDK8, "latin1", "--count 3", "Hed\nshown: 3 of 11 characters, from index 0; "),
    ] {
        let line = format!("object {} {options}", jvm.address_of(label));
        let printed = both(&file(jvm.snapshot), &line);
        assert!(printed.contains(&format!("\ntext: {lines}")), "{printed}");
    }
}

#[test]
fn info_gives_the_version_of_a_stored_snapshot_and_no_other() {
    for jvm in hotcore_fixtures::ALL.iter().filter(|it| !it.account().0.is_empty()) {
        let mut rows = jvm.text("objects.tsv").lines().map(columns);
        let version = rows.find(|row| row[1] == "java.version").unwrap()[2];
        let info = whole(hotcore(&["info", &packed(jvm)]));
        assert!(info.contains(&format!("\nversion: {version}")), "{info}");
        let table = info.lines().find(|line| line.starts_with("table: ")).unwrap();
        assert!(!table.contains('.'), "{table}");
    }
}

#[test]
fn fields_prints_the_vms_tables() {
    for jvm in [&SPARCV9_JDK8, &SPARCV9_JDK11] {
        let printed = whole(host(file(jvm.snapshot), "fields"));
        let printed: BTreeSet<_> = printed.lines().map(columns).collect();
        for row in jvm.text("vmstructs.tsv").lines() {
            assert!(printed.contains(&columns(row)), "{}: {row}", jvm.name);
        }
    }
}

#[test]
fn the_bundled_const_tables_are_generated() {
    for (jvm, table) in [(&SPARCV9_JDK8, SPARC_8), (&SPARCV9_JDK11, SPARC_11)] {
        let path = format!("{ROOT}/src/config/tables/sparc-{}.tsv", table.release());
        let made = whole(hotcore(&["table", &packed(jvm), "--build", table.build()]));
        assert!(made == std::fs::read_to_string(&path).unwrap(), "{path} is out of date");
    }
    let own = ["table", &packed(&SPARCV9_JDK11), "--own", "--build", SPARC_11.build()];
    assert!(whole(hotcore(&own)) == include_str!("../../../src/config/tables/hotcore.tsv"));
}

#[test]
fn a_snapshot_of_a_snapshot_loses_nothing() {
    let (jvm, folder) = (&SPARCV9_JDK8, tempfile::tempdir().unwrap());
    let copy = folder.path().join("copy");
    whole(hotcore(&["capture", &packed(jvm), "-o", text(&copy)]));
    assert_both_reproduce(&copy, jvm.text("histogram.txt"), jvm.account());
}

#[test]
fn qemu_takes_a_packed_snapshot() {
    let args = ["qemu", text(&MONITOR), "--image", &packed(&SPARCV9_JDK8), "--", "histo"];
    assert_same_histogram(SPARCV9_JDK8.text("histogram.txt"), &whole(hotcore(&args)));
}

#[test]
fn a_wrong_call_has_status_2() {
    let snapshot = file(SPARCV9_JDK8.snapshot);
    for line in [
        "histogram",
        "object",
        "object owl",
        "object 8 --from",
        "object 8 --count -1",
        "object 8 --all --count 2",
        "info more",
    ] {
        for output in [host(&snapshot, line), firmware(&snapshot, line, "")] {
            assert_eq!((output.status, &*output.stdout), (2, ""), "{line}: {}", output.stderr);
        }
    }
}

#[test]
fn saved_tables_serve_a_core_that_lacks_its_own() {
    let (jvm, mut bytes) = (&SPARCV9_JDK11, SPARCV9_JDK11.snapshot.to_vec());
    // Under another owner's name, the note is passed over.
    let owner = bytes.windows(NOTE_OWNER.len()).position(|it| it == NOTE_OWNER.as_bytes());
    bytes[owner.unwrap()] = b'?';
    let core = file(&bytes);
    let refused = host(&core, "histo");
    assert!(refused.status == 1 && refused.stderr.contains("--vmstructs"), "{}", refused.stderr);

    let clean = jvm.text("vmstructs.tsv");
    let edited = format!("\u{feff}{}", clean.replace("\t\n", "\n").replace('\n', "\r\n"));
    for tables in [clean, &edited].map(|tables| file(tables.as_bytes())) {
        let output = hotcore(&["histo", text(core.path()), "--vmstructs", text(tables.path())]);
        assert_same_histogram(jvm.text("histogram.txt"), &whole(output));
    }

    let others = file(SPARCV9_JDK8.text("vmstructs.tsv").as_bytes());
    let refused = hotcore(&["histo", text(core.path()), "--vmstructs", text(others.path())]);
    let cause = format!("{} does not fit", text(others.path()));
    assert!(refused.status == 1 && refused.stderr.contains(&cause), "{}", refused.stderr);
}

#[test]
fn an_answer_from_a_cut_off_core_has_status_3() {
    let jvm = &SPARCV9_JDK8;
    // The last segment now claims a byte more than the file has.
    let mut bytes = jvm.snapshot.to_vec();
    let word = |at: usize| u64::from_be_bytes(jvm.snapshot[at..][..8].try_into().unwrap());
    let count = u16::from_be_bytes([bytes[56], bytes[57]]);
    let last = word(32) as usize + 56 * usize::from(count - 1);
    let size = bytes.len() as u64 - word(last + 8) + 1;
    bytes[last + 32..][..8].copy_from_slice(&size.to_be_bytes());
    let core = file(&bytes);
    for output in [host(&core, "histo"), firmware(&core, "histo", "")] {
        assert_eq!((output.status, output.stderr.lines().count()), (3, 1), "{}", output.stderr);
        assert_same_histogram(jvm.text("histogram.txt"), &output.stdout);
    }
}
