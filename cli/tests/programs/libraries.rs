//! The programs of `tests/libraries` use Debian's jars, and print what they do on a real JVM.

use crate::runners::{host, hotcore};
use crate::suite::{chosen, class_of, empty_folder, java_files};
use hotcore_setup::{Packages, jdk, output_of};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// Each package, and its jar.
const LIBRARIES: [(&str, &str); 6] = [
    ("libcommons-codec-java", "commons-codec"),
    ("libcommons-lang3-java", "commons-lang3"),
    ("libcommons-math3-java", "commons-math3"),
    ("libguava-java", "guava"),
    ("libgoogle-gson-java", "gson"),
    ("libbcprov-java", "bcprov"),
];

#[test]
fn programs_that_use_libraries_on_the_host() {
    if chosen().is_some() {
        return;
    }
    let root =
        Packages { names: &LIBRARIES.map(|it| it.0), ..Packages::default() }.unpack().unwrap();
    let jars = LIBRARIES.map(|(_, jar)| root.join(format!("usr/share/java/{jar}.jar")));
    let folder = empty_folder("libraries");
    let (classes, image) = (folder.join("classes"), folder.join("app.img"));
    fs::create_dir(&classes).unwrap();
    let class_path = env::join_paths([&classes].into_iter().chain(&jars)).unwrap();
    let sources =
        java_files(&Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("tests/libraries"));

    let tools = jdk(11).unwrap().join("bin");
    let mut javac = Command::new(tools.join("javac"));
    // The jars name annotations and further jars that only some users have.
    javac.args(["-J-XX:TieredStopAtLevel=1", "-Xlint:all,-classfile,-path", "-Werror"]);
    javac.args(["-encoding", "UTF-8", "-cp"]).arg(&class_path).arg("-d").arg(&classes);
    output_of(javac.args(&sources)).unwrap();
    let mut build = hotcore();
    build.args(["build", "--no-machine-code", "--class-path"]).arg(&class_path);
    output_of(build.arg("-o").arg(&image)).unwrap();

    let programs: Vec<_> =
        sources.iter().map(|it| class_of(it)).filter(|it| it != "Print").collect();
    assert!(programs.len() >= LIBRARIES.len());
    for program in programs {
        let mut java = Command::new(tools.join("java"));
        java.args([
            "-XX:TieredStopAtLevel=1",
            "-Dfile.encoding=UTF-8",
            "-Duser.language=en",
            "-cp",
        ]);
        let expected = output_of(java.arg(&class_path).arg(&program)).unwrap();
        assert!(expected.lines().count() >= 8, "{program} prints {expected}");
        let transcript = host(&image, &[format!("{program}.main")]);
        assert!(transcript.errors.is_empty(), "{}", transcript.errors);
        for (ours, jvms) in transcript.outputs[0].lines().zip(expected.lines()) {
            assert_eq!(ours, jvms, "{program}");
        }
        assert_eq!(transcript.outputs[0], expected, "{program}");
    }
}
