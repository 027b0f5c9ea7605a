//! What the slice kernels cost on the target.

use super::Row;
use super::firmware::Figures;
use anyhow::Result;

const KERNELS: [(&str, &str); 4] = [
    ("add16 of 1,024 vectors, instructions", "add16"),
    ("mul8x16 of 1,024 vectors, instructions", "mul8x16"),
    ("pack16 of 1,024 vectors, instructions", "pack16"),
    ("distance of 1,024 vectors, instructions", "distance"),
];

pub fn measure() -> Result<Vec<Row>> {
    let figures = Figures::measure("vectors", None)?;
    let alone = |what, figure| Row { what, figure, peer: None, at_most: None };
    let gcc = |figure| Some(("gcc, unrolled", figure));
    let mut rows = Vec::new();
    for (what, kernel) in KERNELS {
        let get = |way| figures.get(&format!("{kernel}-{way}"));
        let c = get("1024-c")?;
        rows.extend([
            Row { what, figure: get("1024-vis")?, peer: gcc(c), at_most: Some(c) },
            alone("  on the portable path", get("1024-portable")?),
            Row { peer: gcc(get("8-c")?), ..alone("  of 8 vectors", get("8-vis")?) },
        ]);
    }
    rows.push(alone("the check at first use, instructions", figures.get("check")?));
    Ok(rows)
}
