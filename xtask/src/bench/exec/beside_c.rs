//! Programs' instructions on the target, as multiples of C's.

use super::programs::Program;
use super::tools::{BackEnd, Jvm};
use crate::bench::Row;
use crate::bench::firmware::Figures;
use anyhow::Result;

pub struct Comparison {
    /// Two for each program.
    pub rows: Vec<Row>,
    pub geometric_mean: f64,
    pub worst: f64,
}

pub fn compare<'a>(
    programs: impl IntoIterator<Item = &'a Program>,
    back_end: BackEnd,
    figures: &Figures,
    jvm: &Jvm,
) -> Result<Comparison> {
    let (mut rows, mut multiples) = (Vec::new(), Vec::new());
    for program in programs {
        let (ours, c) = jvm.checked_counts(program, figures)?;
        let what = format!("{}: {}, thousands of instructions", back_end.name(), program.name);
        rows.push(Row { peer: Some(("gcc -O2", c / 1e3)), ..Row::alone(what.leak(), ours / 1e3) });
        rows.push(Row::alone("  as a multiple of C", ours / c));
        multiples.push(ours / c);
    }
    let geometric_mean = multiples.iter().product::<f64>().powf(1.0 / multiples.len() as f64);
    Ok(Comparison { rows, geometric_mean, worst: multiples.into_iter().fold(0.0, f64::max) })
}
