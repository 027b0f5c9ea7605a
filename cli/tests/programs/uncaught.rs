//! What an uncaught exception prints, against a real JVM.

use crate::runners::hotcore;
use hotcore_setup::{Scratch, jdk, output_of};
use std::path::Path;
use std::process::Command;

#[test]
fn an_uncaught_exception_prints_as_on_the_jvm() {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/programs/uncaught/Uncaught.java");
    let work = Scratch::inside(Path::new(env!("CARGO_TARGET_TMPDIR"))).unwrap();
    let (work, tools) = (work.path(), jdk(11).unwrap().join("bin"));
    let image = work.join("app.img");
    output_of(Command::new(tools.join("javac")).arg("-d").arg(work).arg(source)).unwrap();
    output_of(hotcore().args(["build", source, "-o"]).arg(&image)).unwrap();
    let ending = |command: &mut Command| {
        let output = command.output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    for case in ["causes", "pair", "lasso", "deep", "text"] {
        let mut java = Command::new(tools.join("java"));
        let expected =
            ending(java.args(["-Dfile.encoding=UTF-8", "-cp"]).arg(work).args(["Uncaught", case]));
        assert!(expected.1.contains("\tat Uncaught.main"), "{expected:?}");
        assert_eq!(
            ending(hotcore().arg("run").arg(&image).args(["Uncaught.main", case])),
            expected
        );
    }
}
