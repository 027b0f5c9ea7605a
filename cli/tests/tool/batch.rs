//! `batch`: many commands of one opening of a source.

use crate::readers::{file, host, text, whole};
use hotcore_fixtures::SPARCV9_JDK8;
use hotcore_setup::Output;
use serde_json::Value;
use std::path::Path;
use std::process::Command;

pub fn batch(source: impl AsRef<Path>, options: &[&str], script: &str) -> Output {
    let script = file(script.as_bytes());
    let mut tool = Command::new(env!("CARGO_BIN_EXE_hotcore"));
    tool.args(["batch", text(source.as_ref())]).args(options).stdin(script.reopen().unwrap());
    let output = tool.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Output { status: output.status.code().unwrap().try_into().unwrap(), stdout, stderr }
}

/// Each line, as a JSON parser reads it.
pub fn documents(lines: &str) -> Vec<Value> {
    let parse = |line| serde_json::from_str(line).unwrap_or_else(|it| panic!("{it}: {line}"));
    lines.lines().map(parse).collect()
}

#[test]
fn a_script_prints_what_its_commands_print_however_it_was_saved() {
    let snapshot = file(SPARCV9_JDK8.snapshot);
    let lines = ["instances Zoo$Owl", "histo", "value Zoo.LABELS --count 2"];
    let expected = lines.map(|line| whole(host(&snapshot, line))).concat();
    let saved = "\u{feff}# It's a survey\r\n\r\n  instances\t'Zoo$Owl' # one\r\nhisto\r\n \r\n\
        value \"Zoo.LABELS\" --count=2";
    for script in [&lines.join("\n"), saved, &saved.replace("\r\n", "\r")] {
        assert_eq!(whole(batch(&snapshot, &[], script)), expected);
    }
}

#[test]
fn each_line_has_an_answer_and_the_worst_status_counts() {
    let snapshot = file(SPARCV9_JDK8.snapshot);
    let wrong =
        "object zz\nhisto --help\ncapture -o x\nhisto --sysroot /\nvalue 'Zoo\nvalue Zoo[\n";
    for (script, status, errors) in [
        ("info --flags\n", 3, 0),
        (&format!("info --flags\n{wrong}"), 2, 6),
        (&format!("value Zoo.NONE\n{wrong}"), 1, 7),
    ] {
        let output = batch(&snapshot, &["--json"], &format!("{script}info --json\n"));
        let answers = documents(&output.stdout);
        assert_eq!((output.status, answers.len()), (status, script.lines().count() + 1));
        assert_eq!(answers.iter().filter(|it| it["error"].is_string()).count(), errors);
        assert_eq!(output.stderr.matches("error: line ").count(), errors);
        assert_eq!(answers.last().unwrap()["release"], 8);
    }
}
