//! Java beside `gcc -O2` on the target, compiled and interpreted, and beside `java -Xint` on the host.

mod beside_c;
mod calls;
mod compiled;
mod interpreted;
mod programs;
mod tools;

use super::Row;
use anyhow::Result;
use programs::SETS;
use tempfile::TempDir;
pub(super) use tools::build_image;
use tools::{Firmware, Jvm};

pub fn measure() -> Result<Vec<Row>> {
    let folder = TempDir::new()?;
    let folder = folder.path();
    let (firmware, jvm) = (Firmware::build(folder)?, Jvm::compile(folder)?);
    let mut rows = Vec::new();
    for set in SETS.iter().filter(|set| !set.programs.is_empty()) {
        rows.extend(compiled::measure(set, &firmware, &jvm, folder)?);
    }
    rows.extend(calls::measure(&firmware, folder)?);
    rows.extend(interpreted::measure(&firmware, &jvm, folder)?);
    Ok(rows)
}
