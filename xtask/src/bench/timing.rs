//! Timing the `hotcore` tool, and the JVMs that it is timed on.

use crate::workspace::in_workspace;
use anyhow::{Context, Result, ensure};
use hotcore_setup::{Packages, build_executable, host_cargo, output_of};
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

/// The exit status of a partial answer, which a JVM that is at work may give.
const PARTIAL: i32 = 3;

pub fn release_tool() -> Result<PathBuf> {
    let arguments = ["-q", "--release", "--message-format=json-render-diagnostics"];
    build_executable(host_cargo("build").args(arguments).args(["-p", "hotcore-cli"]))
}

pub fn median(mut figures: Vec<f64>) -> Option<f64> {
    figures.sort_by(f64::total_cmp);
    figures.get(figures.len() / 2).copied()
}

/// A command's median wall time in milliseconds, and its last output.
pub fn timed(runs: usize, command: &mut Command) -> Result<(f64, String)> {
    let (mut times, mut printed) = (Vec::new(), Vec::new());
    for _ in 0..runs {
        let start = Instant::now();
        let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(matches!(output.status.code(), Some(0 | PARTIAL)), "{command:?} failed: {said}");
        printed = output.stdout;
    }
    Ok((median(times).context("no run")?, String::from_utf8(printed)?))
}

/// The most anonymous memory and page tables that a command has, sampled without a break.
pub fn peak_private_megabytes(command: &mut Command) -> Result<f64> {
    let (mut child, mut peak) = (command.stdout(Stdio::null()).spawn()?, 0);
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let lines =
            status.lines().filter(|it| it.starts_with("RssAnon:") || it.starts_with("VmPTE:"));
        peak = peak
            .max(lines.filter_map(|it| it.split_whitespace().nth(1)?.parse::<u32>().ok()).sum());
    }
    ensure!(peak > 0, "the tool ended before its memory was sampled");
    Ok(f64::from(peak) / 1024.0)
}

/// Debian's JDK 17. conda-forge's lacks a vtable symbol without which `jhsdb` reads no heap.
pub fn debian_jdk() -> Result<PathBuf> {
    let port = output_of(Command::new("dpkg").arg("--print-architecture"))?;
    let (names, port) = (&["openjdk-17-jdk-headless"], port.trim());
    // Naming the architecture keeps the JDK's links to its settings inside the unpacked folder.
    let root = Packages { names, architecture: Some(port), backports: false }.unpack()?;
    Ok(root.join(format!("usr/lib/jvm/java-17-openjdk-{port}")))
}

/// Compiles Java files of the workspace into `folder`.
pub fn compile(home: &Path, folder: &Path, sources: &[&str]) -> Result<()> {
    let mut javac = Command::new(home.join("bin/javac"));
    javac.env("LC_ALL", "C.UTF-8").args(["-encoding", "UTF-8", "-d"]).arg(folder);
    output_of(javac.args(sources.iter().map(|it| in_workspace(it)))).map(drop)
}

/// A JVM whose program has printed `READY`, and ends with its input.
pub struct Jvm {
    child: Child,
    folder: PathBuf,
}

impl Jvm {
    /// Starts the JDK at `home` in a new `folder`.
    pub fn start(home: &Path, folder: &Path, arguments: &[&str]) -> Result<Self> {
        fs::create_dir(folder)?;
        let mut java = Command::new("sh");
        java.args(["-c", "ulimit -c $(ulimit -Hc); exec \"$@\"", "sh"]).arg(home.join("bin/java"));
        java.args(arguments).env("LC_ALL", "C.UTF-8").current_dir(folder);
        let mut child = java.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut lines = BufReader::new(child.stdout.as_mut().context("no pipe")?).lines();
        ensure!(lines.any(|line| line.is_ok_and(|it| it == "READY")), "the JVM ended early");
        Ok(Self { child, folder: folder.into() })
    }

    pub fn id(&self) -> String {
        self.child.id().to_string()
    }

    /// Ends its input, and waits for it.
    pub fn end(mut self) -> Result<()> {
        Ok(self.child.wait().map(drop)?)
    }

    /// Ends it with a core, which the kernel writes.
    pub fn into_core(mut self) -> Result<PathBuf> {
        let (_input, id) = (self.child.stdin.take(), self.id());
        output_of(Command::new("sh").args(["-c", "kill -ABRT $0", &id]))?;
        self.child.wait()?;
        let core = ["core".into(), format!("core.{id}")].map(|name| self.folder.join(name));
        let core = core.into_iter().find(|path| path.exists());
        let core = core.context("no core was written: set kernel.core_pattern to `core`")?;
        // Otherwise the kernel would be writing it back during the runs.
        fs::File::open(&core)?.sync_all()?;
        Ok(core)
    }
}
