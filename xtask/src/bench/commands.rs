//! The wall time of every command of the `hotcore` tool, on a small and a large input.

use super::Row;
use super::timing::{Jvm, median, release_tool, timed};
use crate::workspace::in_workspace;
use anyhow::{Context, Result};
use hotcore_setup::{Packages, Profile, build_example, jdk, output_of};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const RUNS: usize = 5;
/// How many bulk objects the zoo makes. It has some 100,000 of Graal's besides.
const HEAPS: [(&str, &str); 2] = [("small", "1000"), ("large", "10000000")];
/// A class of a sixth of the bulk objects.
const COMMON_CLASS: &str = "Zoo$Link";
const FRAME_CLASS: &str = "com.oracle.truffle.api.impl.DefaultVirtualFrame";

struct Bench {
    tool: PathBuf,
    folder: TempDir,
    rows: Vec<Row>,
}

pub fn measure() -> Result<Vec<Row>> {
    let mut bench = Bench { tool: release_tool()?, folder: TempDir::new()?, rows: Vec::new() };
    let (home, options) = (jdk(11)?, bench.compile_zoo()?);
    for (size, count) in HEAPS {
        let mut arguments: Vec<_> = options.iter().map(String::as_str).collect();
        arguments.extend(["Zoo", "1", count, "Graphs", "Frames"]);
        let jvm = Jvm::start(&home, &bench.folder.path().join(size), &arguments)?;
        let snapshot = format!("{size}.snapshot");
        bench.readers(&format!("{size} process"), &jvm.id(), &snapshot)?;
        bench.readers(&format!("{size} core"), &text(jvm.into_core()?), &snapshot)?;
    }
    bench.java()?;
    bench.firmware()?;
    bench.time("calc, a word", &["calc", "WORD", "add", "0x7fffffff", "1"])?;
    bench.time("calc, a quad's square root", &["calc", "QUAD", "sqrt", "0x1"])?;
    Ok(bench.rows)
}

impl Bench {
    /// Compiles the zoo with its graphs and its frame, and returns the options that run it.
    fn compile_zoo(&self) -> Result<Vec<String>> {
        let truffle = Packages { names: &["libtruffle-java"], ..Packages::default() }.unpack()?;
        let jar = text(truffle.join("usr/share/java/truffle-0.6.jar"));
        let graal = format!("@{}", text(in_workspace("tests/zoo/graal.args")));
        let mut javac = Command::new(jdk(11)?.join("bin/javac"));
        javac.args([&graal, "-cp", &jar, "-encoding", "UTF-8", "-d"]).arg(self.folder.path());
        let sources = ["Zoo", "Graphs", "Frames"].map(|it| format!("tests/zoo/{it}.java"));
        output_of(javac.env("LC_ALL", "C.UTF-8").args(sources.map(|it| in_workspace(&it))))?;
        let options = [
            &graal,
            "-XX:+UnlockExperimentalVMOptions",
            "-XX:+EnableJVMCI",
            "-Djvmci.Compiler=graal",
            "-XX:+UseG1GC",
            "-Xmx1g",
            "-cp",
            &format!("..:{jar}"),
        ];
        Ok(options.map(String::from).into())
    }

    /// The commands that take a SOURCE.
    fn readers(&mut self, sort: &str, source: &str, snapshot: &str) -> Result<()> {
        let frames = output_of(&mut self.command(&["instances", source, FRAME_CLASS]))?;
        let mut time = |what: &str, words: &[&str]| {
            let command = what.split(' ').next().unwrap_or(what);
            self.time(&format!("{what}, {sort}"), &[&[command, source], words].concat())
        };
        for command in ["info", "fields", "table", "histo"] {
            time(command, &[])?;
        }
        let objects = time("instances", &[COMMON_CLASS])?;
        time("object", &[last_address(&objects)?])?;
        let graphs = time("graph", &[])?;
        time("graph ADDRESS", &[last_address(&graphs)?])?;
        time("frame", &[last_address(&frames)?])?;
        time("capture", &["-o", snapshot]).map(drop)
    }

    fn java(&mut self) -> Result<()> {
        let [sieve, streams, opaque, show] = ["Sieve", "Streams", "harness/Opaque", "harness/Show"]
            .map(|class| text(in_workspace(&format!("tests/programs/{class}.java"))));
        for (what, source, image) in
            [("build, a loop", &sieve, "sieve.img"), ("build, streams", &streams, "streams.img")]
        {
            self.time(what, &["build", source, &opaque, &show, "-o", image])?;
        }
        self.time("run, a sieve up to 100", &["run", "sieve.img", "Sieve.run", "100"])?;
        self.time("run, a sieve up to 7 million", &["run", "sieve.img", "Sieve.run", "7000000"])?;
        self.time("run, streams", &["run", "streams.img", "Streams.main"]).map(drop)
    }

    fn firmware(&mut self) -> Result<()> {
        let [minimal, monitor] =
            ["minimal", "monitor"].map(|it| build_example(it, Profile::Release));
        let (minimal, monitor) = (text(minimal?), text(monitor?));
        self.time("pack, the minimal firmware", &["pack", &minimal, "--boot=prom", "-o", "rom"])?;
        self.time("pack, the monitor", &["pack", &monitor, "--boot=prom", "-o", "rom"])?;
        self.time("qemu, the minimal firmware", &["qemu", &minimal])?;
        for (size, _) in HEAPS {
            let (what, image) =
                (format!("qemu, histo of the {size} heap"), format!("{size}.snapshot"));
            self.time(&what, &["qemu", &monitor, "--image", &image, "--", "histo"])?;
        }
        // It has no input, and needs an empty folder each time.
        let mut new = self.command(&["new", "fw", "--path", &text(in_workspace(""))]);
        let times = (0..RUNS).map(|_| {
            let (milliseconds, _) = timed(1, &mut new)?;
            Ok(fs::remove_dir_all(self.folder.path().join("fw")).map(|()| milliseconds)?)
        });
        let figure = median(times.collect::<Result<_>>()?).context("no run")?;
        self.add("new", figure);
        Ok(())
    }

    /// Adds a row, and returns what the command printed.
    fn time(&mut self, what: &str, words: &[&str]) -> Result<String> {
        let (figure, printed) = timed(RUNS, &mut self.command(words))?;
        self.add(what, figure);
        Ok(printed)
    }

    fn add(&mut self, what: &str, figure: f64) {
        let what = format!("{what}, ms").leak();
        self.rows.push(Row { what, figure, peer: None, at_most: None });
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(&self.tool);
        command.args(words).current_dir(&self.folder);
        command
    }
}

/// The word that starts the last line.
fn last_address(printed: &str) -> Result<&str> {
    printed.lines().last().and_then(|it| it.split(' ').next()).context("the zoo lacks an object")
}

fn text(path: impl AsRef<Path>) -> String {
    path.as_ref().to_string_lossy().into_owned()
}
