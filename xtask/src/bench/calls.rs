//! What each call of the library and of the C API costs on the target.

use super::Row;
use super::firmware::Figures;
use crate::workspace::in_workspace;
use crate::{c_example, capi};
use anyhow::Result;
use hotcore_setup::Board;

pub fn measure() -> Result<Vec<Row>> {
    let library = Figures::measure("calls", None)?;
    let long_string = format!("-DLONG_STRING={}UL", library.get("input:string")?);
    let source = in_workspace("benches/calls/capi.c");
    let sources = [source.as_os_str(), long_string.as_ref()];
    let c = Figures::of(
        c_example::build(Board::Sun4u, &capi::build(Board::Sun4u)?, "calls", &sources)?,
        None,
    )?;

    let is_row = |name: &&str| !name.starts_with("input:") && !name.starts_with("segments:");
    let mut rows = Vec::new();
    for figures in [&library, &c] {
        for name in figures.names().filter(is_row) {
            let peer = figures.get(&format!("segments:{name}")).ok().map(|it| ("Segments", it));
            let what = name.to_owned().leak();
            rows.push(Row { what, figure: figures.get(name)?, peer, at_most: None });
        }
    }
    Ok(rows)
}
