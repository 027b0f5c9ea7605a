//! `--json` on the stored snapshots, against each JVM's own account.

use crate::batch::{batch, documents};
use crate::readers::{file, firmware, host, whole};
use hotcore_fixtures::{SPARCV9_JDK8, SPARCV9_JDK11, assert_same_histogram, columns};
use serde_json::{Value, json};

/// A scalar as Java prints it. An account has a `char` as its number.
fn printed(value: &Value, is_char: bool) -> String {
    match value.as_str() {
        Some(text) if is_char => text.encode_utf16().next().unwrap().to_string(),
        Some(text) => text.into(),
        None if value.is_number() => value.to_string().replace('+', "").to_uppercase(),
        None => value.to_string(),
    }
}

#[test]
fn fields_and_histograms_are_the_jvms_own() {
    for jvm in [&SPARCV9_JDK8, &SPARCV9_JDK11] {
        let snapshot = file(jvm.snapshot);
        let rows = jvm.text("objects.tsv").lines().map(columns);
        let is_plain = |row: &[&str; 8]| row[0] == "field" && !row[4].contains(['.', '[', '$']);
        let rows: Vec<_> = rows.filter(is_plain).collect();
        assert!(rows.len() > 20);
        let lines = rows.iter().map(|row| {
            let at = jvm.address_of(row[1]);
            format!("value {at}.{}\nobject {at}\n", row[3])
        });
        let script = String::from_iter(lines) + "histo";
        let answers = documents(&whole(batch(&snapshot, &["--json"], &script)));
        for ([_, _, holder, name, of, offset, expected, _], pair) in
            rows.iter().zip(answers.chunks(2))
        {
            let fields = pair[1]["fields"].as_array().unwrap();
            let field = fields.iter().find(|it| it["name"] == *name && it["holder"] == *holder);
            assert_eq!(field.unwrap()["offset"].to_string(), *offset);
            for answer in [&pair[0], field.unwrap()] {
                assert_eq!(answer["type"], *of);
                assert_eq!(printed(&answer["value"], *of == "char"), *expected, "{name}");
            }
        }
        let histo = answers.last().unwrap();
        let rows = histo["classes"].as_array().unwrap().iter().zip(1..).map(|(row, rank)| {
            let class = row["class"].as_str().unwrap();
            format!("{rank}: {} {} {class}\n", row["instances"], row["bytes"])
        });
        let total = format!("Total {} {}\n", histo["total"]["instances"], histo["total"]["bytes"]);
        assert_same_histogram(jvm.text("histogram.txt"), &(String::from_iter(rows) + &total));
    }
}

#[test]
fn the_firmware_gives_the_hosts_answers() {
    let (jvm, snapshot) = (&SPARCV9_JDK11, file(SPARCV9_JDK11.snapshot));
    let [graph, frame, owl] = ["graph.gcd", "frame", "owl"].map(|it| jvm.address_of(it));
    let script = format!(
        "instances Zoo$Owl\ngraph\ngraph {graph}\nframe {frame}\nfields Klass::_name\n\
        value Zoo.LABELS\nvalue Zoo.ROOTS\nvalue java.lang.System.props\nvalue Zoo.NONE\n"
    );
    let script = script.replace('\n', " --json\n") + &script;
    let (on_host, on_target) = (batch(&snapshot, &[], &script), firmware(&snapshot, "", &script));
    assert_eq!((on_host.status, &on_host.stdout), (on_target.status, &on_target.stdout));

    let lines: Vec<_> = on_host.stdout.lines().take(9).collect();
    let answers = documents(&lines.join("\n"));
    let count = |index: usize, key| answers[index][key].as_array().unwrap().len();
    let text_lines = |line: String| whole(host(&snapshot, &line)).lines().count();
    assert_eq!(answers[0]["instances"], json!([owl.to_string()]));
    assert_eq!(count(1, "graphs"), text_lines("graph".into()));
    assert_eq!(count(2, "nodes"), text_lines(format!("graph {graph}")));
    assert_eq!(count(3, "slots"), text_lines(format!("frame {frame}")));
    assert_eq!(answers[4]["rows"][0]["type"], "Symbol*");
    let labels: Vec<_> = jvm.account().specimens().map(|it| it.label).collect();
    assert_eq!(answers[5]["value"]["elements"], json!(labels));
    assert!(answers[8]["hint"].as_str().unwrap().contains("SPECIMENS"));
}

#[test]
fn a_lack_or_a_failure_is_in_the_document() {
    let old = host(file(SPARCV9_JDK8.snapshot), "info --command-line --properties --json");
    let answer = &documents(&old.stdout)[0];
    assert_eq!((old.status, &answer["partial"]), (3, &json!(true)));
    assert_eq!(old.stderr, format!("warning: {}\n", answer["warnings"][0].as_str().unwrap()));
    assert!(old.stderr.contains("command line: a snapshot of format"), "{}", old.stderr);
    assert_eq!(answer["properties"]["os.arch"], "sparcv9");

    let missing = host("no\"such\\file", "histo --json");
    assert_eq!(missing.status, 1);
    assert!(documents(&missing.stdout)[0]["error"].as_str().unwrap().contains("no\"such\\file"));
}
