//! Every flag, against what the JVM prints for `-XX:+PrintFlagsFinal`.

use crate::readers::{file, host, hotcore, text, whole};
use hotcore::config::snapshot::NOTE_OWNER;
use hotcore_fixtures::columns;
use std::collections::BTreeMap;
use std::path::Path;

/// These print all flags, and give some of them text that a careless row would lose.
pub const OPTIONS: [&str; 5] = [
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:+PrintFlagsFinal",
    "-XX:ErrorFile=größe \\ #1\x1b[2J",
    "-XX:OnError=true",
    "-XX:OnError=: 2",
];

/// The JVM may change this one after it has printed them, when it first reads the clock.
const SET_LATER: &str = "UseFastUnorderedTimeStamps";

/// Type and value, by name.
type Flags<'a> = BTreeMap<&'a str, (&'a str, String)>;

/// Checks the flags of a process, of its snapshot, and of its tables once they are saved.
pub fn check(jvms: &str, pid: &str, snapshot: &Path) {
    let (expected, tables) = (parse(jvms), whole(host(pid, "fields")));
    for kind in ["bool", "intx", "uintx", "uint64_t", "double", "ccstr", "ccstrlist"] {
        assert!(expected.values().any(|flag| flag.0 == kind), "the JVM printed no {kind}");
    }
    assert_eq!(expected["OnError"].1, r"true\n: 2");
    for printed in [&tables, &whole(host(snapshot, "fields")), &given_back(&tables, snapshot)] {
        let rows = printed.lines().map(columns).filter(|row| row[0] == "flag");
        let found: Flags = rows.map(|row| (row[1], (row[2], row[3].into()))).collect();
        for (name, flag) in expected.iter().filter(|(name, _)| **name != SET_LATER) {
            assert_eq!(found.get(name), Some(flag), "{name}");
        }
    }
}

/// What `fields` prints for a core that has only the tables that it is given.
fn given_back(tables: &str, snapshot: &Path) -> String {
    let mut bytes = std::fs::read(snapshot).unwrap();
    let owner = bytes.windows(NOTE_OWNER.len()).position(|it| it == NOTE_OWNER.as_bytes());
    bytes[owner.unwrap()] = b'?';
    let (core, saved) = (file(&bytes), file(tables.as_bytes()));
    whole(hotcore(&["fields", text(core.path()), "--vmstructs", text(saved.path())]))
}

/// A line is `TYPE NAME = VALUE {KIND} {ORIGIN}`, and a list goes on with `NAME += VALUE`.
fn parse(printed: &str) -> Flags<'_> {
    let mut flags = Flags::new();
    for (start, rest) in printed.lines().filter_map(|line| line.split_once("= ")) {
        let value = rest.split('{').next().unwrap().trim();
        let value = value.replace('\\', r"\\").replace('\x1b', r"\u001b");
        match *start.split_whitespace().collect::<Vec<_>>() {
            [name, "+"] => flags.get_mut(name).unwrap().1 += &format!(r"\n{value}"),
            [kind, name, ..] => assert_eq!(flags.insert(name, (kind, value)), None),
            _ => panic!("this is no flag: {start}"),
        }
    }
    flags
}
