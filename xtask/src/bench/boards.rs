//! The wall time of the runner on each board: to boot, to read an image, and to print much.

use super::Row;
use super::timing::{release_tool, timed};
use crate::workspace::in_workspace;
use anyhow::{Result, ensure};
use hotcore_setup::{Board, Profile};
use std::collections::BTreeSet;
use std::process::Command;

const RUNS: usize = 3;
const SNAPSHOT: &str = "tests/vms/sparcv9-jdk11/snapshot.xz";
/// Each has a firmware, and its command.
const JOBS: [(&str, &[&str]); 4] = [
    ("minimal", &[]),
    ("monitor", &["info"]),
    ("monitor", &["histo"]),
    ("monitor", &["instances", "[B"]),
];

pub fn measure() -> Result<Vec<Row>> {
    let (tool, mut rows) = (release_tool()?, Vec::new());
    for (example, words) in JOBS {
        let mut line_counts = BTreeSet::new();
        for board in Board::ALL {
            let mut runner = Command::new(&tool);
            runner.arg("qemu").arg(board.build_example(example, Profile::Release)?);
            if !words.is_empty() {
                runner.arg("--image").arg(in_workspace(SNAPSHOT)).arg("--").args(words);
            }
            let (milliseconds, printed) = timed(RUNS, &mut runner)?;
            line_counts.insert(printed.lines().count());
            let job = words.first().unwrap_or(&example);
            rows.push(Row::alone(format!("{job} on {board}, ms").leak(), milliseconds));
        }
        ensure!(line_counts.len() == 1, "the boards answer {words:?} in {line_counts:?} lines");
    }
    Ok(rows)
}
