//! `hotcore threads`, `hprof` and `retained` beside their peers, on heaps of over ten million objects.

use super::Row;
use super::timing::{
    Jvm, compile, debian_jdk, median, peak_private_megabytes, release_tool, timed,
};
use anyhow::{Context, Result, ensure};
use hotcore_setup::{install, run};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

const RUNS: usize = 5;
const ANALYZER: &str = "hprof-analyzer";
const ANALYZER_VERSION: &str = "0.3.2";
const SMALL: &str = "1000000";
const LARGE: &str = "10000000";

struct Bench {
    tool: PathBuf,
    home: PathBuf,
    folder: TempDir,
}

pub fn measure() -> Result<Vec<Row>> {
    let analyzer = analyzer()?;
    let bench = Bench { tool: release_tool()?, home: debian_jdk()?, folder: TempDir::new()? };
    let sources = ["tests/zoo/Zoo.java", "xtask/src/bench/Chained.java"];
    compile(&bench.home, bench.folder.path(), &sources)?;
    let small = bench.start(&["Zoo", "1", SMALL])?.into_core()?;
    let large = bench.start(&["Zoo", "1", LARGE])?.into_core()?;

    let (hprof_ms, heap_dump_ms, own_dump) = bench.dumps(&large)?;
    let small_hprof_ms = median((0..RUNS).map(|_| bench.hprof(&small)).collect::<Result<_>>()?);
    let small_hprof_ms = small_hprof_ms.context("no run")?;

    let (small_ms, _) = bench.retained(&small, SMALL)?;
    let (large_ms, objects) = bench.retained(&large, LARGE)?;
    let bytes = peak_private_megabytes(&mut bench.command("retained", &large))? * 1048576.0;
    let report = own_dump.with_extension("json");
    let (analyzer_ms, _) = timed(1, Command::new(analyzer).arg(&own_dump).arg(&report))?;
    ensure!(fs::read_to_string(report)?.contains("Zoo"), "{ANALYZER} has not found the zoo");
    let short = bench.start(&["Chained", SMALL])?.into_core()?;
    let long = bench.start(&["Chained", LARGE])?.into_core()?;
    let ((short_ms, _), (long_ms, _)) =
        (bench.retained(&short, SMALL)?, bench.retained(&long, LARGE)?);
    let (threads_ms, jstack_ms) = bench.threads(&large, None, "Zoo.main(")?;
    let (walking_ms, locks_ms) = bench.threads(&long, Some("--locks"), "NonfairSync")?;

    let beside = |what, figure, peer: (_, f64), times: f64| {
        Row { peer: Some(peer), ..Row::alone(what, figure) }.at_most(peer.1 / times)
    };
    let growth = |what, multiple| Row::alone(what, multiple).at_most(12.0);
    Ok(vec![
        Row::alone("reachable objects, millions", objects / 1e6),
        beside("threads, ms", threads_ms, ("jhsdb jstack", jstack_ms), 20.0),
        beside(
            "threads, with a lock to find in 10 million objects, ms",
            walking_ms,
            ("jhsdb --locks", locks_ms),
            20.0,
        ),
        beside("hprof, ms", hprof_ms, ("GC.heap_dump", heap_dump_ms), 2.0),
        growth("hprof at ten times the heap, as a multiple", hprof_ms / small_hprof_ms),
        beside("retained, ms", large_ms, (ANALYZER, analyzer_ms), 5.0),
        Row::alone("retained: bytes an object beyond the mapped file", bytes / objects)
            .at_most(24.0),
        growth("retained at ten times the heap, as a multiple", large_ms / small_ms),
        Row::alone("retained on a list of 10 million nodes, ms", long_ms),
        growth("the same, as a multiple of a list of 1 million", long_ms / short_ms),
    ])
}

/// The first call builds it, which takes over ten minutes of CPU.
fn analyzer() -> Result<PathBuf> {
    let name = format!("{ANALYZER}-{ANALYZER_VERSION}");
    let root = install(&name, &format!("{name} from crates.io"), |root| {
        let mut cargo = Command::new("cargo");
        cargo.args(["install", "--locked", ANALYZER, "--version", ANALYZER_VERSION, "--root"]);
        run(cargo.arg(root))
    })?;
    Ok(root.join("bin").join(ANALYZER))
}

impl Bench {
    fn start(&self, program: &[&str]) -> Result<Jvm> {
        let folder = TempDir::new_in(&self.folder)?.keep().join("jvm");
        let options = ["-XX:+UseG1GC", "-XX:MarkSweepDeadRatio=0", "-Xmx1g", "-cp", "../.."];
        Jvm::start(&self.home, &folder, &[&options, program].concat())
    }

    fn command(&self, name: &str, core: &Path) -> Command {
        let mut command = Command::new(&self.tool);
        command.arg(name).arg(core);
        command
    }

    fn hprof(&self, core: &Path) -> Result<f64> {
        let file = core.with_file_name("hprof");
        let (ms, _) = timed(1, self.command("hprof", core).arg("-o").arg(&file))?;
        Ok(fs::remove_file(file).map(|()| ms)?)
    }

    /// The milliseconds of `hprof` and of a live zoo's own dump, and one such dump.
    fn dumps(&self, core: &Path) -> Result<(f64, f64, PathBuf)> {
        let (jvm, own) = (self.start(&["Zoo", "1", LARGE])?, self.folder.path().join("own.hprof"));
        let mut jcmd = Command::new(self.home.join("bin/jcmd"));
        // With `-all` the JVM does not collect first, which `hprof` does not either.
        jcmd.args([&jvm.id(), "GC.heap_dump", "-all"]).arg(&own);
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        // In turns, so that a slow spell of the disk slows both.
        for _ in 0..RUNS {
            let _none_at_first = fs::remove_file(&own);
            ours.push(self.hprof(core)?);
            theirs.push(timed(1, &mut jcmd)?.0);
            // The JVM leaves that to the kernel, which would do it during the next run.
            fs::File::open(&own)?.sync_all()?;
        }
        jvm.end()?;
        let (ours, theirs) = median(ours).zip(median(theirs)).context("no run")?;
        Ok((ours, theirs, own))
    }

    /// The milliseconds, and how many objects are reachable. The largest holder must have `least`.
    fn retained(&self, core: &Path, least: &str) -> Result<(f64, f64)> {
        let (ms, printed) = timed(RUNS, self.command("retained", core).arg("--json"))?;
        let top: Value = serde_json::from_str(&printed)?;
        let held = top["holders"][0]["objects"].as_u64();
        ensure!(held >= Some(least.parse()?), "the largest holder has only {held:?} objects");
        Ok((ms, top["reachable"]["objects"].as_f64().context("no total")?))
    }

    /// The milliseconds of `threads` and of `jhsdb jstack`, which must both print `expected`. With an
    /// option `jhsdb` takes a minute, and runs once.
    fn threads(&self, core: &Path, option: Option<&str>, expected: &str) -> Result<(f64, f64)> {
        let mut jhsdb = Command::new(self.home.join("bin/jhsdb"));
        jhsdb.args(["jstack", "--exe"]).arg(self.home.join("bin/java")).arg("--core").arg(core);
        let time = |runs, command: &mut Command| {
            let (ms, printed) = timed(runs, command)?;
            ensure!(printed.contains(expected), "{command:?} has missed {expected}");
            Ok(ms)
        };
        let runs = if option.is_some() { 1 } else { RUNS };
        Ok((time(RUNS, &mut self.command("threads", core))?, time(runs, jhsdb.args(option))?))
    }
}
