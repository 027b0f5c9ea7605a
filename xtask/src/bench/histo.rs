//! `hotcore histo` beside the JDK's own tools, and `hotcore capture` beside `histo`, on heaps of over
//! ten million objects.

use super::Row;
use super::timing::{
    Jvm, compile, debian_jdk, median, peak_private_megabytes, release_tool, timed,
};
use anyhow::{Context, Result, ensure};
use hotcore_setup::output_of;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const RUNS: usize = 7;

/// A core of the zoo, and what its JVM said and took just before.
struct Subject {
    core: PathBuf,
    histogram: String,
    jcmd_ms: f64,
    operation_ms: f64,
}

pub fn measure() -> Result<Vec<Row>> {
    let (tool, home, folder) = (release_tool()?, debian_jdk()?, TempDir::new()?);
    let sources = ["tests/zoo/Zoo.java", "xtask/src/bench/Allocating.java"];
    compile(&home, folder.path(), &sources)?;
    let small = Subject::make(&home, folder.path(), "1000000")?;
    let large = Subject::make(&home, folder.path(), "10000000")?;

    let histo = |core: &Path| {
        let mut command = Command::new(&tool);
        command.arg("histo").arg(core);
        command
    };
    let (small_ms, _) = timed(RUNS, &mut histo(&small.core))?;
    let (large_ms, ours) = timed(RUNS, &mut histo(&large.core))?;
    let ours = classes(&ours);
    let millions = millions_in(&ours)?;
    agree(&ours, "jcmd", &large.histogram)?;
    let megabytes = peak_private_megabytes(&mut histo(&large.core))?;
    let (capture_ms, copy_ms) = capture(&tool, &large.core, &ours)?;
    let floor_ms = large_ms + copy_ms;

    let (busy_ms, busy) = timed(RUNS, &mut histo(&allocating_core(&home, folder.path())?))?;
    let busy_millions = millions_in(&classes(&busy))?;
    let at_rest = Some(("at rest", large_ms / millions));

    let mut jhsdb = Command::new(home.join("bin/jhsdb"));
    jhsdb.args(["jmap", "--histo", "--exe"]).arg(home.join("bin/java")).env("LC_ALL", "C.UTF-8");
    let (jhsdb_ms, theirs) = timed(1, jhsdb.arg("--core").arg(&large.core))?;
    agree(&ours, "jhsdb", &theirs)?;

    let row = |what, figure, peer, at_most| Row { what, figure, peer, at_most };
    let (jcmd_ms, operation_ms) = (large.jcmd_ms, large.operation_ms);
    Ok(vec![
        row("objects, millions", millions, None, None),
        row("histo, ms", large_ms, Some(("jhsdb", jhsdb_ms)), Some(jhsdb_ms / 300.0)),
        row("histo, ms", large_ms, Some(("jcmd", jcmd_ms)), Some(jcmd_ms)),
        row("histo, ms", large_ms, Some(("VM operation", operation_ms)), None),
        row("memory beyond the mapped file, MB", megabytes, None, Some(64.0)),
        row("time at ten times the heap, as a multiple", large_ms / small_ms, None, Some(11.0)),
        row("while threads allocate: objects, millions", busy_millions, None, None),
        row("while threads allocate: histo, ms", busy_ms, None, None),
        row("while threads allocate: ns an object", busy_ms / busy_millions, at_rest, None),
        row("capture, ms", capture_ms, Some(("histo and copy", floor_ms)), Some(2.0 * floor_ms)),
    ])
}

fn millions_in(classes: &Classes) -> Result<f64> {
    let objects: u64 = classes.values().map(|(instances, _)| instances).sum();
    ensure!(objects >= 10_000_000, "the heap has only {objects} objects");
    Ok(objects as f64 / 1e6)
}

/// The milliseconds of a capture, and of a synced copy of its output.
fn capture(tool: &Path, core: &Path, expected: &Classes) -> Result<(f64, f64)> {
    let (snapshot, copy) = (core.with_file_name("snapshot"), core.with_file_name("copy"));
    let (mut capture, mut dd) = (Command::new(tool), Command::new("dd"));
    capture.arg("capture").arg(core).arg("-o").arg(&snapshot);
    dd.args([format!("if={}", snapshot.display()), format!("of={}", copy.display())]);
    dd.args(["bs=1M", "conv=fsync"]);
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    // In turns, so that a slow spell of the disk slows both. Neither has an older file to replace.
    for _ in 0..RUNS {
        ours.push(timed(1, &mut capture)?.0);
        theirs.push(timed(1, &mut dd)?.0);
        let saved = output_of(Command::new(tool).arg("histo").arg(&snapshot))?;
        ensure!(classes(&saved) == *expected, "the snapshot has other objects than its core");
        fs::remove_file(&snapshot).and(fs::remove_file(&copy))?;
    }
    median(ours).zip(median(theirs)).context("no run")
}

/// A core that is taken while threads allocate, with nearly all of its objects in a used eden.
fn allocating_core(home: &Path, classes: &Path) -> Result<PathBuf> {
    let options = ["-XX:+UseG1GC", "-Xms1200m", "-Xmx1200m", "-Xmn900m", "-cp", "..", "Allocating"];
    Jvm::start(home, &classes.join("allocating"), &options)?.into_core()
}

impl Subject {
    fn make(home: &Path, classes: &Path, count: &str) -> Result<Self> {
        let folder = classes.join(count);
        // G1 would leave a little garbage in place, which `jcmd` alone does not count.
        let options = ["-XX:+UseG1GC", "-XX:MarkSweepDeadRatio=0", "-Xmx1g"];
        let program = ["-Xlog:safepoint:file=log", "-cp", "..", "Zoo", "1", count];
        let jvm = Jvm::start(home, &folder, &[&options[..], &program].concat())?;
        let id = jvm.id();

        let jcmd = || Command::new(home.join("bin/jcmd"));
        // The first attach makes objects. A collection then leaves no allocation buffer in use.
        output_of(jcmd().args([&id, "GC.class_histogram"]))?;
        let (jcmd_ms, histogram) = timed(RUNS, jcmd().args([&id, "GC.class_histogram", "-all"]))?;
        let core = jvm.into_core()?;

        let log = fs::read_to_string(folder.join("log"))?;
        let operations = log.lines().filter(|line| line.contains("GC_HeapInspection")).skip(1);
        let nanoseconds = operations.filter_map(|line| {
            line.split_once("At safepoint: ")?.1.split(' ').next()?.parse::<f64>().ok()
        });
        let operation_ms =
            median(nanoseconds.collect()).context("the JVM logged no inspection")? / 1e6;
        Ok(Self { core, histogram, jcmd_ms, operation_ms })
    }
}

/// Instances and bytes by class, with names as Java source spells them.
type Classes = BTreeMap<String, (u64, u64)>;

fn classes(histogram: &str) -> Classes {
    let row = |line: &str| {
        let (rank, rest) = line.split_once(':')?;
        rank.trim().parse::<u32>().ok()?;
        let mut words = rest.split_whitespace();
        let counts: (u64, u64) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        Some((source_name(words.next()?), counts))
    };
    let mut classes = Classes::new();
    for (name, (instances, bytes)) in histogram.lines().filter_map(row) {
        let sums = classes.entry(name).or_default();
        *sums = (sums.0 + instances, sums.1 + bytes);
    }
    classes
}

/// `[[I` as `int[][]`, and a hidden class less its address, which each tool sets off differently.
fn source_name(name: &str) -> String {
    let element = name.trim_start_matches('[');
    let dimensions = name.len() - element.len();
    let primitives = ["boolean", "byte", "char", "short", "int", "long", "float", "double"];
    let element = match "ZBCSIJFD".find(element) {
        _ if dimensions == 0 => element,
        Some(index) => primitives[index],
        None => element.trim_start_matches('L').trim_end_matches(';'),
    };
    let element = element.rsplit_once("0x").map_or(element, |(name, _)| name);
    element.trim_end_matches(['/', '+', '.']).to_owned() + &"[]".repeat(dimensions)
}

/// Every class must agree, but for `int[]`, as which each tool counts different fillers.
fn agree(ours: &Classes, peer: &str, histogram: &str) -> Result<()> {
    let theirs = classes(histogram);
    for name in ours.keys().chain(theirs.keys()).filter(|&name| name != "int[]") {
        let (ours, theirs) = (ours.get(name), theirs.get(name));
        ensure!(ours == theirs, "for {name} hotcore counts {ours:?} and {peer} {theirs:?}");
    }
    Ok(())
}
