//! The instructions of a collection on the target, and of the natives that allocate.

use super::Row;
use super::exec::build_image;
use super::firmware::Figures;
use crate::in_workspace;
use anyhow::Result;
use tempfile::TempDir;

const MOST_PER_NODE: f64 = 60.0;

/// The rows of one back end.
macro_rules! rows {
    ($figures:ident, $back_end:literal) => {{
        let row = |what, name| -> Result<_> {
            Ok(Row::alone(what, $figures.get(&format!("{} {name}", $back_end))?))
        };
        [
            row(concat!($back_end, ": a collection of an empty heap, instructions"), "empty")?,
            row("  more for each live 24-byte node", "Collecting.keepTree")?.at_most(MOST_PER_NODE),
            row("  more for each live byte[16] in an array", "Collecting.keepArrays")?,
            row("  cloning an int[4]", "Collecting.clones")?,
            row("  Array.newInstance of 4 elements", "Collecting.newArrays")?,
        ]
    }};
}

pub fn measure() -> Result<Vec<Row>> {
    let folder = TempDir::new()?;
    let image = folder.path().join("collecting.img");
    build_image(&[in_workspace("xtask/src/bench/Collecting.java")], &[], &image)?;
    let figures = Figures::measure("collector", Some(image))?;
    Ok(rows!(figures, "compiled").into_iter().chain(rows!(figures, "interpreted")).collect())
}
