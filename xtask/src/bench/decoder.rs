//! What decoding costs on the target.

use super::Row;
use super::firmware::Figures;
use anyhow::Result;
use hotcore_setup::Board;

pub fn measure() -> Result<Vec<Row>> {
    let others = [
        ("node_class, instructions", "checked", Some(16.0)),
        ("  of SPARC JDK 11, through Mapped and a Binding", "jvm", Some(40.0)),
        ("histo of SPARC JDK 8, instructions an object", "sparcv9-jdk8-segments", Some(40.0)),
        ("  through raw pointers", "sparcv9-jdk8-mapped", Some(25.0)),
        ("histo of SPARC JDK 11, instructions an object", "sparcv9-jdk11-segments", Some(40.0)),
        ("  through raw pointers", "sparcv9-jdk11-mapped", Some(25.0)),
    ];
    rows(Board::Sun4u, &others)
}

pub fn measure_on_leon3() -> Result<Vec<Row>> {
    let others = [
        ("node_class, instructions", "checked", None),
        ("histo of SPARC JDK 8, instructions an object", "sparcv9-jdk8-segments", None),
        ("histo of SPARC JDK 11, instructions an object", "sparcv9-jdk11-segments", None),
    ];
    rows(Board::Leon3, &others)
}

/// The race with C, and then the `others`: each has a title, its figure's name and any target.
fn rows(board: Board, others: &[(&'static str, &str, Option<f64>)]) -> Result<Vec<Row>> {
    let figures = Figures::measure_on(board, "decoder", None)?;
    let (figure, c) = (figures.get("unchecked")?, figures.get("c")?);
    let what = "node_class_unchecked, instructions";
    let race = Row { what, figure, peer: Some(("gcc -O2", c)), at_most: Some(c) };
    let others = others.iter().map(|&(what, name, at_most)| {
        Ok(Row { what, figure: figures.get(name)?, peer: None, at_most })
    });
    [Ok(race)].into_iter().chain(others).collect()
}
