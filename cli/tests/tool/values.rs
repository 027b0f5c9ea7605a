//! `value` and the details of `info`, against what real JVMs say of themselves.

use crate::batch::{batch, documents};
use crate::readers::{host, whole};
use crate::zoo::{Running, compile};
use hotcore_setup::{jdk, output_of};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::process::Command;
use tempfile::TempDir;

/// `HOTCORE_RELEASES=11,21` names others.
fn releases() -> Vec<u32> {
    let list = std::env::var("HOTCORE_RELEASES").unwrap_or("8,17,27".into());
    list.split(',').map(|it| it.parse().unwrap()).collect()
}

#[test]
fn values_and_launch_are_the_jvms_own() {
    let folder = TempDir::new().unwrap();
    compile(&jdk(8).unwrap(), folder.path(), &["Values"]);
    for release in releases() {
        let bin = jdk(release).unwrap().join("bin");
        let mut java = Command::new(bin.join("java"));
        java.current_dir(&folder).args(["-Xmx64m", "-Xint", "-XX:-UsePerfData", "-Dsaid=a \"b\""]);
        let mut jvm = Running::start(java.args([
            "-XX:ErrorFile=crash.log",
            "-Duser.timezone=UTC",
            "Values",
            "one",
            "two",
        ]));
        let (rows, pid) = (jvm.until_ready(), jvm.pid().to_string());
        assert_specimens(&pid, &rows);
        assert_paths(&pid);
        assert_json(&pid);
        let jcmd = |command| {
            let mut jcmd = Command::new(bin.join("jcmd"));
            output_of(jcmd.args(["-J-Xint", &pid, command])).unwrap()
        };
        // The first allocates, and the first collection of JDK 27 sets a flag.
        assert_launch(&pid, ["VM.system_properties", "VM.command_line", "VM.flags"].map(jcmd));
    }
}

fn assert_specimens(pid: &str, rows: &[String]) {
    let rows: Vec<Vec<_>> = rows.iter().map(|row| row.split('\t').collect()).collect();
    let script =
        String::from_iter(rows.iter().map(|row| format!("value Values.ALL[{}]\n", row[0])));
    let printed = whole(batch(pid, &[], &script)).replace('"', "");
    let values: Vec<_> = printed.lines().filter_map(|it| it.strip_prefix("[0] = ")).collect();
    assert!(rows.len() > 80 && values.len() == rows.len(), "{printed}");
    let parts =
        |text: &str| BTreeSet::from_iter(text[1..text.len() - 1].split(", ").map(String::from));
    for (row, value) in rows.iter().zip(values) {
        match row[1] {
            "any" => assert_eq!(parts(value), parts(row[2]), "{}", row[0]),
            _ => assert_eq!(value, row[2], "{}", row[0]),
        }
    }
}

fn assert_paths(pid: &str) {
    let table = [
        ("Values.Derived.inherited", "\"from above\"\n"),
        ("Values$Derived.SIZES[1]", "2\n"),
        ("Values.DERIVED", "\ndepth = 2\nnone = null\nValues$Base.depth = 1\n"),
        ("Values.Base", "class Values$Base\ninherited = \"from above\"\n"),
        ("Values.LARGE[1499]", "\"v1499\"\n"),
        ("Values.LARGE", "1000 = \"v1000\"\nshown: 1000 of 1500 entries, from index 0;"),
        ("Values.LARGE --from 1499", "size 1500\n1500 = \"v1500\"\nshown: 1 of"),
        ("Values.ALL[LinkedList][0][3]", "\"rook\"\n"),
        ("Values.CYCLE", "[0] = [java.util.ArrayList@0x"),
        ("Values.Unused.CONSTANT", "7\n"),
        ("Values.Unused.late", "Values.Unused.late: its class is not initialised"),
        ("Values.Broken.set", "Values$Broken is not fully initialised"),
        ("Values.DERIVED.none.more", "Values.DERIVED.none: it is null"),
        ("Values.DERIVED.width", "Values$Derived has these fields: depth, none, depth\n"),
        ("Values.LONGS[3]", "there is no index 3: the length is 3"),
        ("Values.LARGE[0]", "Values.LARGE[0]: the map has no such key"),
        ("Valeus.ALL", "no such class"),
    ];
    let script = String::from_iter(table.iter().map(|(path, _)| format!("value {path}\n")));
    let output = batch(pid, &[], &script);
    let mut rest = [&*output.stdout, &*output.stderr];
    for (index, (path, expected)) in table.into_iter().enumerate() {
        let stream = &mut rest[usize::from(index >= 10)];
        *stream = stream.split_once(expected).unwrap_or_else(|| panic!("{path}: {stream:.500}")).1;
    }

    let twice = host(pid, "value Values.Twice.loader");
    assert!(twice.status == 1 && twice.stderr.contains("several loaders"), "{}", twice.stderr);
    let mirrors = twice.stderr.split_whitespace().filter(|it| it.starts_with("0x"));
    let names = mirrors.map(|at| whole(host(pid, &format!("value {at}.loader"))));
    assert_eq!(
        BTreeSet::from_iter(names),
        ["\"first\"\n", "\"second\"\n"].map(String::from).into()
    );
}

fn assert_json(pid: &str) {
    let script = "value Values.HOSTILE\nvalue Values.LONGS\nvalue Values.DOUBLES\nvalue Values.ALL";
    let answers = documents(&whole(batch(pid, &["--json"], script)));
    let hostile = "\"q\" \\n \\u0041 \\ \n\0\x1b[2J\u{2028} 🦉 \u{fffd} \u{fffd}\\";
    assert_eq!(answers[0]["value"], hostile);
    let longs = json!(["-9223372036854775808", "9007199254740993", 9_007_199_254_740_991_u64]);
    assert_eq!(answers[1]["value"]["elements"], longs);
    assert_eq!(answers[2]["value"]["elements"], json!(["NaN", "-Infinity", 1e300, -0.5]));
    assert_eq!(answers[3]["value"]["entries"][2]["value"]["elements"], json!(["plain"]));
}

fn assert_launch(pid: &str, [properties, command_line, flags]: [String; 3]) {
    let text = whole(host(pid, "info --command-line --flags"));
    let listed = |label| text.lines().filter_map(move |line: &str| line.strip_prefix(label));
    let arguments = Vec::from_iter(listed("jvm argument: ")).join(" ");
    assert!(command_line.contains(&format!("jvm_args: {arguments} \n")), "{arguments}");
    let command = listed("java command: ").next().unwrap();
    assert!(command_line.contains(&format!("java_command: {command}\n")), "{command}");
    let ours = listed("flag: ").map(|it| it.split_once(" (").unwrap().0);
    assert_eq!(BTreeSet::from_iter(ours), flags.split_whitespace().skip(1).collect());
    assert!(
        text.contains("flag: -XX:-UsePerfData (command line)\n") && text.contains("(ergonomic)")
    );

    let answer = documents(&whole(host(pid, "info --properties --json"))).remove(0);
    let Value::Object(ours) = &answer["properties"] else { panic!("{answer}") };
    let rows = properties.lines().filter(|it| !it.starts_with('#'));
    let theirs: Vec<_> = rows.filter_map(|it| it.split_once('=')).collect();
    assert_eq!((ours.len(), &ours["said"]), (theirs.len(), &json!("a \"b\"")));
    for (key, value) in theirs {
        assert_eq!(ours[key], value.replace("\\n", "\n").replace('\\', ""), "{key}");
    }
}
