//! A console's line, `calc` included: parsed, then run on an undamaged snapshot.

use hotcore::kind::{Op, SparcKind};
use hotcore::monitor::{Command, Format};
use hotcore_fixtures::SPARCV9_JDK8;

use crate::{SUBJECTS, report, trial};

/// Runs one input.
pub fn run(input: &[u8]) {
    let subject = SUBJECTS.iter().find(|it| it.jvm.name == SPARCV9_JDK8.name).unwrap();
    match Command::parse(String::from_utf8_lossy(input).split_whitespace()) {
        Ok(command) => {
            for format in [Format::Text, Format::Json] {
                trial::run_as(&subject.attached, &subject.damaged(&[]), &command, format);
            }
        }
        Err(error) => report(error),
    }
}

/// Each command, and each operation on each kind.
pub fn seeds() -> Vec<Vec<u8>> {
    let owl = SPARCV9_JDK8.address_of("owl").to_string();
    let lines = Command::HELP.iter().map(|(syntax, _)| syntax.replace("ADDRESS", &owl));
    let mut lines: Vec<_> = lines.map(|line| line.replace(['[', ']'], "")).collect();
    let paths = ["Zoo", "Zoo.ROOTS[0].name", "java.lang.System.props[\"os.arch\"]", &owl];
    lines.extend(paths.map(|path| format!("value {path} --count 9")));
    for kind in SparcKind::ALL {
        for op in Op::NAMED.iter().map(|&(_, name)| name).chain(["to-DOUBLE", "zext-XWORD"]) {
            let calls = (1..=3).map(|count| format!("calc {kind} {op}{}", " 0x7f".repeat(count)));
            lines.extend(calls.filter(|line| Command::parse(line.split(' ')).is_ok()));
        }
    }
    lines.into_iter().map(String::into_bytes).collect()
}
