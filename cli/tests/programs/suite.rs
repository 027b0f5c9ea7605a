//! Programs in one image, with what a real JVM prints for them.

use crate::runners::{Runner, hotcore};
use hotcore_setup::{jdk, output_of};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{fs, thread};

/// The classes that programs share.
const SUPPORT: [&str; 5] = ["Opaque", "Show", "Trace", "Inputs", "Things"];
/// How many of a program's differing lines a failure shows.
const LINES_SHOWN: usize = 3;

/// The folder of the harness's compiled classes.
static HARNESS: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = empty_folder("harness");
    compile(&java_files(&source("harness")), &folder);
    folder
});

/// The programs that are not generated.
pub static WRITTEN: LazyLock<Suite> = LazyLock::new(|| Suite::build("written", written_sources()));

/// A class with a `main` method.
pub struct Program {
    name: String,
    /// What it prints on the JVM.
    pub expected: String,
}

/// Programs, built for both the JVM and hotcore.
pub struct Suite {
    folder: PathBuf,
    programs: Vec<Program>,
}

impl Suite {
    /// Builds the sources that are [`chosen`], and runs them on the JVM.
    pub fn build(name: &str, sources: Vec<PathBuf>) -> Self {
        Self::build_with(&[], name, sources)
    }

    /// The same, with these variables in the environment of `hotcore build`.
    pub fn build_with(variables: &[(&str, &str)], name: &str, mut sources: Vec<PathBuf>) -> Self {
        sources.retain(|path| !is_left_out(&class_of(path)));
        let names: Vec<_> = sources.iter().map(|path| class_of(path)).collect();
        let mut suite = Self { folder: empty_folder(name), programs: Vec::new() };
        if names.is_empty() {
            return suite;
        }
        sources.extend(SUPPORT.map(|class| source(&format!("harness/{class}.java"))));
        compile(&sources, &suite.folder);
        let printed = thread::scope(|scope| {
            let jvm = scope.spawn(|| output_of(java(&suite.folder).arg("Reference").args(&names)));
            let mut build = hotcore();
            build.args(["build", "--class-path"]).arg(&suite.folder).arg("-o").arg(suite.image());
            output_of(build.envs(variables.iter().copied())).unwrap();
            jvm.join().unwrap().unwrap()
        });
        let outputs: Vec<_> = printed.split_terminator('\x0c').collect();
        assert_eq!(outputs.len(), names.len());
        for (name, expected) in names.into_iter().zip(outputs) {
            assert!(!expected.is_empty(), "{name} prints nothing");
            suite.programs.push(Program { name, expected: expected.into() });
        }
        suite
    }

    pub fn image(&self) -> PathBuf {
        self.folder.with_extension("img")
    }

    pub fn programs(&self) -> &[Program] {
        &self.programs
    }

    /// What `CLASS.run(size)` returns on the JVM.
    pub fn result_on_the_jvm(&self, class: &str, size: i32) -> i64 {
        let line = output_of(java(&self.folder).args(["Timed", class, &size.to_string()])).unwrap();
        line.split_whitespace().last().unwrap().parse().unwrap()
    }

    /// What a call such as `App.show 1 2` prints on the JVM, compiling as it goes.
    pub fn output_on_the_jvm(&self, call: &str) -> String {
        let mut java = java(&self.folder);
        output_of(java.args(["-Xmixed", "Invoke"]).args(call.split(['.', ' ']))).unwrap()
    }

    /// Asserts that the wanted programs print what they do on the JVM, naming all that do not.
    #[track_caller]
    pub fn assert_agrees(&self, run: Runner, options: &str, is_wanted: fn(&str) -> bool) {
        let programs: Vec<_> = self.programs.iter().filter(|it| is_wanted(&it.name)).collect();
        if programs.is_empty() {
            assert!(chosen().is_some(), "there is no program to run");
            return;
        }
        let calls: Vec<_> =
            programs.iter().map(|it| format!("{}.main {options}", it.name)).collect();
        let transcript = run(&self.image(), &calls);
        let (mut outputs, mut report) = (transcript.outputs.iter(), String::new());
        for Program { name, expected } in programs {
            match outputs.next() {
                Some(output) if output == expected => {}
                Some(output) => report += &format!("{name} differs\n{}", diff(expected, output)),
                None => report += &format!("{name} did not run\n"),
            }
        }
        report += &transcript.errors;
        assert!(report.is_empty(), "\n{report}");
    }
}

/// The first lines that differ.
fn diff(expected: &str, actual: &str) -> String {
    let mut lines = actual.split_inclusive('\n');
    let mut pairs: Vec<_> =
        expected.split_inclusive('\n').map(|line| (line, lines.next().unwrap_or(""))).collect();
    pairs.extend(lines.map(|line| ("", line)));
    let differing = pairs.iter().zip(1..).filter(|((jvm, ours), _)| jvm != ours);
    let show = |((jvm, ours), line): (&(_, _), u32)| {
        format!("  line {line}\n    JVM     {jvm:?}\n    hotcore {ours:?}\n")
    };
    differing.take(LINES_SHOWN).map(show).collect()
}

/// The programs that the variable `PROGRAMS` names, if it is set.
pub fn chosen() -> Option<Vec<String>> {
    let names: Vec<String> = std::env::var("PROGRAMS").ok()?.split(',').map(Into::into).collect();
    for name in &names {
        let family = name.trim_end_matches(|last: char| last.is_ascii_digit());
        let is_generated = matches!(family, "Generated" | "Hierarchies");
        assert!(is_generated || source(&format!("{name}.java")).exists(), "no program {name:?}");
    }
    Some(names)
}

/// Whether the variable `PROGRAMS` leaves a program out.
pub fn is_left_out(name: &str) -> bool {
    chosen().is_some_and(|names| !names.iter().any(|it| it == name))
}

/// The programs that are not generated.
pub fn written_sources() -> Vec<PathBuf> {
    java_files(&source(""))
}

/// Runs one of the harness's generators, and returns the programs that it wrote.
/// `Generator` has other seeds for each batch.
pub fn generated_sources(generator: &str, batch: u32) -> Vec<PathBuf> {
    let folder = empty_folder(&format!("sources/{generator}{batch}"));
    output_of(java(&folder).arg(generator).arg(&folder).arg(batch.to_string())).unwrap();
    java_files(&folder)
}

/// The class that a source file holds.
pub fn class_of(source: &Path) -> String {
    source.file_stem().unwrap().to_str().unwrap().into()
}

fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("tests/programs").join(path)
}

pub fn java_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths.filter(|it| it.extension() == Some("java".as_ref())).collect();
    files.sort();
    files
}

pub fn empty_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("programs").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    folder
}

fn compile(sources: &[PathBuf], classes: &Path) {
    let mut javac = Command::new(jdk(11).unwrap().join("bin/javac"));
    javac
        .args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-Xlint:all", "-Werror", "-d"])
        .arg(classes);
    output_of(javac.args(sources)).unwrap();
}

/// The JVM, interpreting: compiled code may drop an exception's message.
fn java(classes: &Path) -> Command {
    let mut java = Command::new(jdk(11).unwrap().join("bin/java"));
    java.args(["-Xint", "-Xmx32m", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8", "-cp"]);
    java.arg(std::env::join_paths([classes, &HARNESS]).unwrap());
    java
}
