//! The program of the walkthrough, against the JVM's own histogram.

use std::process::Command;

const WALKTHROUGH: &str = include_str!("../../docs/first-decoder.md");
const HISTOGRAM: &str = include_str!("../../tests/vms/sparcv9-jdk11/histogram.txt");

#[test]
fn the_walkthrough_shows_a_program_that_finds_every_animal() {
    assert!(WALKTHROUGH.contains(include_str!("../examples/ages.rs")));
    // `cargo test` builds the examples beside the tests' own folder.
    let program =
        std::env::current_exe().unwrap().parent().unwrap().with_file_name("examples/ages");
    let output = Command::new(program).arg("../tests/vms/sparcv9-jdk11/snapshot.xz").output();
    let printed = String::from_utf8(output.expect("the example is built").stdout).unwrap();

    for class in ["Zoo$Animal", "Zoo$Bird", "Zoo$Owl"] {
        let row = HISTOGRAM.lines().find(|row| row.ends_with(&format!(" {class}"))).unwrap();
        let found = printed.lines().filter(|line| line.contains(class)).count();
        assert_eq!(Some(&*found.to_string()), row.split_whitespace().nth(1), "{class}");
    }
    assert!(printed.lines().take(2).all(|line| WALKTHROUGH.contains(line)));
}
