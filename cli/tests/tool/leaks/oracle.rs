//! VisualVM's library, as a second reader of heap dumps.

use crate::zoo::SOURCES;
use hotcore_setup::{Packages, jdk, output_of};
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

const LIBRARY: &str =
    "usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar";

static CLASS_PATH: LazyLock<OsString> = LazyLock::new(|| {
    let visualvm = Packages { names: &["visualvm"], ..Packages::default() }.unpack_alone().unwrap();
    compile_with("HeapOracle", &[&visualvm.join(LIBRARY)])
});

/// Compiles a program of the zoo that needs these jars, and returns its class path.
pub fn compile_with(program: &str, jars: &[&Path]) -> OsString {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(program);
    let class_path = std::env::join_paths(jars.iter().chain([&&*folder])).unwrap();
    let mut javac = Command::new(jdk(17).unwrap().join("bin/javac"));
    // Debian's jars name others in their manifests, which need not be there.
    javac.args(["-J-XX:TieredStopAtLevel=1", "-Xlint:all,-path", "-Werror", "-d"]).arg(&folder);
    output_of(javac.arg("-cp").arg(&class_path).arg(format!("{SOURCES}/{program}.java"))).unwrap();
    class_path
}

/// The rows that `HeapOracle` prints.
pub fn ask(arguments: &[&str]) -> Vec<Vec<String>> {
    let mut java = Command::new(jdk(17).unwrap().join("bin/java"));
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"]).arg(&*CLASS_PATH);
    let printed = output_of(java.arg("HeapOracle").args(arguments)).unwrap();
    printed.lines().map(|row| row.split('\t').map(Into::into).collect()).collect()
}
