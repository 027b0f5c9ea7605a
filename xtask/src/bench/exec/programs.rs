//! The programs that are written in both Java and C.
//!
//! A pair is `NAME.java` and `NAME.c` in `benches/exec/programs`, and a line here. The Java has
//! `public static long run(int size)`, and the C `int64_t run(int size)`. Both take a size of 2 too.

use crate::in_workspace;
use std::path::PathBuf;

pub struct Program {
    pub name: &'static str,
    pub class: &'static str,
    /// The argument of `run` on the target, for which C takes some millions of instructions.
    pub size: i32,
}

/// Programs that are reported together, and the multiples of C's instructions that they may take.
pub struct Set {
    pub name: &'static str,
    pub programs: &'static [Program],
    pub mean_at_most: f64,
    pub worst_at_most: f64,
    /// The multiple of gcc's bytes of code.
    pub code_at_most: Option<f64>,
}

/// Those that the compiler is tuned on.
const TUNED: &[Program] = &[
    program("sieve", "Sieve", 100_000),
    program("n-body", "NBody", 2_000),
    program("fannkuch", "Fannkuch", 8),
    program("binary trees", "BinaryTrees", 10),
    program("SHA-256", "Sha256", 32_768),
    program("CRC-32", "Crc", 64),
    program("Adler-32", "Adler", 40),
    program("FIR filter", "Fir", 8),
    program("biquad filter", "Biquad", 24),
    program("quicksort", "Sort", 20_000),
    program("NMEA parser", "Nmea", 80),
    program("LZSS", "Lzss", 3),
    program("frame receiver", "Framer", 32),
    program("AVL tree", "SearchTree", 4_000),
    program("block diagram", "Blocks", 1_000),
];

/// Those that are written after the tuning, to show how far it carries.
const UNSEEN: &[Program] = &[
    program("Speck cipher", "Speck", 400),
    program("Kalman filter", "Kalman", 3_500),
    program("Rice coder", "Rice", 20),
    program("deadline scheduler", "Scheduler", 30_000),
    program("route planner", "Route", 110),
];

pub const SETS: [Set; 2] = [
    Set {
        name: "tuned",
        programs: TUNED,
        mean_at_most: 1.0,
        worst_at_most: 1.5,
        code_at_most: Some(2.0),
    },
    Set {
        name: "unseen",
        programs: UNSEEN,
        mean_at_most: 1.2,
        worst_at_most: 1.75,
        code_at_most: None,
    },
];

const fn program(name: &'static str, class: &'static str, size: i32) -> Program {
    Program { name, class, size }
}

pub fn all() -> impl Iterator<Item = &'static Program> {
    SETS.iter().flat_map(|set| set.programs)
}

/// The Java files that these programs need.
pub fn java_sources<'a>(programs: impl IntoIterator<Item = &'a Program>) -> Vec<PathBuf> {
    let classes = programs.into_iter().map(|it| it.class);
    classes.chain(["harness/Opaque", "harness/Show"]).map(java_source).collect()
}

/// Those that the tests run too lie among the tests' programs.
pub fn java_source(class: &str) -> PathBuf {
    let own = in_workspace(&format!("benches/exec/programs/{class}.java"));
    if own.exists() { own } else { in_workspace(&format!("tests/programs/{class}.java")) }
}

impl Program {
    pub fn entry(&self) -> String {
        format!("{}.run", self.class)
    }

    pub fn c_source(&self) -> PathBuf {
        in_workspace(&format!("benches/exec/programs/{}.c", self.class))
    }
}
