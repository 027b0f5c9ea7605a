//! What decoding costs on the target.

use super::Row;
use super::firmware::Figures;
use anyhow::Result;

pub fn measure() -> Result<Vec<Row>> {
    let figures = Figures::measure("decoder", None)?;
    let c = figures.get("c")?;
    let gcc = Some(("gcc -O2", c));
    [
        ("node_class_unchecked, instructions", "unchecked", gcc, Some(c)),
        ("node_class, instructions", "checked", None, Some(16.0)),
        ("  of SPARC JDK 11, through Mapped and a Binding", "jvm", None, Some(40.0)),
        ("histo of SPARC JDK 8, instructions an object", "sparcv9-jdk8-segments", None, Some(40.0)),
        ("  through raw pointers", "sparcv9-jdk8-mapped", None, Some(25.0)),
        (
            "histo of SPARC JDK 11, instructions an object",
            "sparcv9-jdk11-segments",
            None,
            Some(40.0),
        ),
        ("  through raw pointers", "sparcv9-jdk11-mapped", None, Some(25.0)),
    ]
    .into_iter()
    .map(|(what, name, peer, at_most)| Ok(Row { what, figure: figures.get(name)?, peer, at_most }))
    .collect()
}
