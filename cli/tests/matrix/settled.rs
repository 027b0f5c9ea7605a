//! A heap after a full collection, against the JVM's own histogram and reflection.

use crate::cells::{Cell, EARLY_ACCESS, Heap};
use crate::flags;
use crate::histogram::Histogram;
use crate::readers::{firmware, host, text, whole};
use crate::zoo::{Running, Zoo};
use hotcore::config::{Arch, ConstTable};
use hotcore_fixtures::{Account, columns};
use std::collections::BTreeSet;
use std::path::Path;

/// The specimens that are read from the process too: fields, text and a header on a thread's stack.
const READ_LIVE: [&str; 3] = ["owl", "utf16", "held"];

/// Returns the cell's result for the table.
pub fn check(cell: &Cell, classes: &Path) -> String {
    let mut java = cell.java(classes);
    // A compiler allocates at any time, and a concurrent collection leaves garbage.
    java.args(["-Xint", "-XX:-ExplicitGCInvokesConcurrent"]).args(flags::OPTIONS);
    let mut zoo = Zoo::run(&mut java, tempfile::tempdir().unwrap(), &["Variety"]);
    let capture = zoo.capture();
    let (snapshot, account) = (&capture.snapshot, Account(&capture.rows));
    check_description(cell, &zoo.pid());
    flags::check(&capture.messages, &zoo.pid(), snapshot);
    for source in [&zoo.pid(), text(snapshot)] {
        check_version(&capture.rows, source);
    }

    let printed = whole(host(snapshot, "histo"));
    let (found, jvms) = (Histogram::parse(&printed), Histogram::parse(&capture.histogram));
    let has_virtual_threads = cell.release >= 21;
    let late = found.assert_agrees(&jvms, has_virtual_threads);
    Histogram::parse(&whole(host(zoo.pid(), "histo"))).assert_agrees(&jvms, has_virtual_threads);
    assert_eq!(found.instances("[LVariety$Giant;"), 3);
    // The Zero VM gives each virtual thread a platform thread.
    let has_stack_chunks = has_virtual_threads && cell.is_server_vm();
    assert_eq!(found.instances("jdk.internal.vm.StackChunk") >= 20, has_stack_chunks);
    check_lambda(&capture.histogram, snapshot);

    let (mut script, mut transcript) = (String::from("histo\n"), printed.clone());
    account.assert_reproduced(|specimen, out| {
        let line = format!("object {}", specimen.at);
        let object = whole(host(snapshot, &line));
        if READ_LIVE.contains(&specimen.label) {
            assert_eq!(whole(host(zoo.pid(), &line)), object);
        }
        check_lock(specimen.label, &object);
        out.write_str(&object).unwrap();
        script += &(line + "\n");
        transcript += &object;
    });
    if cell.heap == Heap::OnFirmware {
        assert_eq!(whole(firmware(snapshot, "", &script)), transcript);
    }
    if late == 0 { "agrees".into() } else { format!("agrees but for {late}") }
}

/// Returns the cell's result for the table.
pub fn check_refusal(cell: &Cell, classes: &Path) -> String {
    let mut jvm = Running::start(cell.java(classes).arg("Idle"));
    jvm.until_ready();
    let refused = host(jvm.pid().to_string(), "histo");
    assert!(refused.status == 1 && refused.stderr.contains("value objects"), "{}", refused.stderr);
    "refused by name".into()
}

fn check_version(rows: &str, source: &str) {
    let [runtime, vm] = ["java.runtime.version", "java.vm.version"]
        .map(|name| rows.lines().map(columns).find(|row| row[1] == name).unwrap()[2]);
    let version = if vm == runtime { runtime.into() } else { format!("{runtime} (VM {vm})") };
    let info = whole(host(source, "info"));
    assert!(info.contains(&format!("\nversion: {version}\n")), "no {version} in {info}");
}

/// The lambda of which there are seven is found, and shown, by the name that the JVM gives it.
fn check_lambda(histogram: &str, snapshot: &Path) {
    let mut rows = histogram.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let name = rows.find_map(|row| match *row {
        [_, "7", _, name, ..] if name.starts_with("Variety$$Lambda") => Some(name),
        _ => None,
    });
    let name = name.filter(|name| name.contains('/')).unwrap();
    let instances = whole(host(snapshot, &format!("instances {name}")));
    assert_eq!(instances.lines().count(), 7);
    let object = whole(host(snapshot, &format!("object {}", instances.lines().next().unwrap())));
    assert!(object.starts_with(&format!("class: {name}\n")), "{object}");
}

fn check_lock(label: &str, object: &str) {
    let states: &[_] = match label {
        "inflated" => &["inflated"],
        "locked" | "held" => &["locked", "inflated", "biased"],
        "hashed" => &["unlocked"],
        _ => return,
    };
    assert!(states.iter().any(|state| object.contains(&format!("\nlock: {state}"))), "{object}");
}

/// Checks what `info` says of a JVM, and the const table of its architecture and release.
pub fn check_description(cell: &Cell, pid: &str) {
    let info = whole(host(pid, "info"));
    let description = info.clone() + &whole(host(pid, "fields"));
    for start in [
        &format!("architecture: {}", cell.architecture),
        &format!("release: JDK {}", cell.release),
        &format!("collector: {}", cell.collector),
        cell.variant.2,
    ] {
        assert!(description.lines().any(|it| it.starts_with(start)), "no {start} in {description}");
    }

    let Some(table) = ConstTable::find(Arch::from_os_arch(cell.architecture), cell.release) else {
        assert!(cell.release == EARLY_ACCESS && info.contains("\ntable: the VM's own\n"), "{info}");
        return;
    };
    let bundled: BTreeSet<_> = table.tables().rows().map(|row| row.to_string()).collect();
    let printed = whole(host(pid, "table"));
    let (heading, rows) = printed.split_once('\n').unwrap();
    let rows: BTreeSet<_> = rows.lines().map(String::from).collect();
    if cell.is_server_vm() && heading.ends_with(&format!("\t{}", table.build())) {
        assert_eq!(rows.symmetric_difference(&bundled).next(), None, "{table} is out of date");
    }
    // The installed package may be another build, which must then be read by its own tables.
    let in_use =
        if bundled.is_subset(&rows) { "const" } else { "the VM's own; it is not the build" };
    assert!(info.contains(&format!("\ntable: {in_use}")), "{info}");
}
