//! Runs the programs of `tests/zoo` on a real JVM.

use crate::readers::{host, hotcore, text, whole};
use hotcore_fixtures::columns;
use hotcore_setup::{Packages, jdk, output_of};
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::Pid;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use tempfile::TempDir;

pub const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/zoo");
const JVMCI: [&str; 3] =
    ["-XX:+UnlockExperimentalVMOptions", "-XX:+EnableJVMCI", "-Djvmci.Compiler=graal"];

/// A running JVM whose program returns at the end of its input. Dropping it ends the JVM.
pub struct Running {
    jvm: Child,
    output: Lines<BufReader<ChildStdout>>,
}

/// A JVM that has filled its heap and waits.
pub struct Zoo {
    jvm: Running,
    folder: TempDir,
}

/// A snapshot of a [`Zoo`], and what its JVM said of the same moment.
pub struct Capture {
    pub snapshot: PathBuf,
    pub histogram: String,
    /// In the form of `objects.tsv`.
    pub rows: String,
    /// What else the JVM printed before the zoo was ready.
    #[allow(dead_code, reason = "only the matrix reads it")]
    pub messages: String,
}

impl Running {
    pub fn start(java: &mut Command) -> Self {
        let mut jvm = java.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(jvm.stdout.take().unwrap()).lines();
        Self { jvm, output }
    }

    pub fn pid(&self) -> Pid {
        Pid::from_raw(self.jvm.id().cast_signed())
    }

    /// The lines that the program prints before `READY`.
    pub fn until_ready(&mut self) -> Vec<String> {
        self.lines().take_while(|line| line != "READY").collect()
    }

    /// Gives it the line of input that it waits for.
    pub fn go_on(&mut self) {
        self.jvm.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
    }

    /// What it prints of its threads when it is signalled. It must have a deadlock.
    #[allow(dead_code, reason = "only the matrix asks for it")]
    pub fn dump_threads(&mut self) -> String {
        kill(self.pid(), Signal::SIGQUIT).unwrap();
        let lines = self.lines().take_while(|line| !line.ends_with(" deadlocks."));
        lines.map(|line| line + "\n").collect()
    }

    /// Does `work` while the JVM is stopped by a signal.
    pub fn while_stopped<T>(&self, work: impl FnOnce() -> T) -> T {
        kill(self.pid(), Signal::SIGSTOP).unwrap();
        let stopped = waitpid(self.pid(), Some(WaitPidFlag::WUNTRACED));
        assert_eq!(stopped, Ok(WaitStatus::Stopped(self.pid(), Signal::SIGSTOP)));
        let result = work();
        kill(self.pid(), Signal::SIGCONT).unwrap();
        result
    }

    fn lines(&mut self) -> impl Iterator<Item = String> {
        std::iter::repeat_with(|| self.output.next().expect("the JVM ended early").unwrap())
    }
}

impl Zoo {
    /// Compiles and starts the zoo on a JDK. `extras` are its further programs, such as `Graphs`.
    pub fn start(release: u32, flags: &[&str], extras: &[&str]) -> Self {
        let (home, folder) = (jdk(release).unwrap(), TempDir::new().unwrap());
        let mut java = compile(&home, folder.path(), &[&["Zoo"], extras].concat());
        if extras.contains(&"Graphs") {
            // Graal's management module has a thread that allocates every few seconds.
            java.args(JVMCI).arg("--limit-modules=jdk.internal.vm.compiler,jdk.unsupported");
        }
        // A compiler resolves string constants, and so may allocate after the histogram is taken.
        // JVMCI does not start under `-Xint`.
        java.args(["-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,*.*"]);
        Self::run(java.args(flags), folder, extras)
    }

    /// Starts the zoo with a `java` that finds its classes. The snapshot will go into `folder`.
    pub fn run(java: &mut Command, folder: TempDir, extras: &[&str]) -> Self {
        java.args(["-XX:+PrintClassHistogram", "Zoo", "1", "5000"]).args(extras);
        Self { jvm: Running::start(java), folder }
    }

    /// The JVM's process id, as a SOURCE.
    pub fn pid(&self) -> String {
        self.jvm.pid().to_string()
    }

    /// Waits until the zoo is ready, then takes its account and a snapshot. Call it once.
    pub fn capture(&mut self) -> Capture {
        let (rows, messages): (Vec<_>, Vec<_>) =
            self.jvm.until_ready().into_iter().partition(|line| line.contains('\t'));
        // The first signal may allocate. Each histogram moves objects, so addresses are asked last.
        self.histogram();
        let histogram = self.histogram();
        self.jvm.go_on();
        let objects = rows.iter().filter(|row| row.starts_with("object\t")).count();
        let references = self.jvm.lines().filter(|line| !line.is_empty()).take(objects);
        let mut references =
            references.map(|line| uncoloured(hex(&line))).collect::<Vec<_>>().into_iter();

        let snapshot = self.folder.path().join("snapshot");
        whole(hotcore(&["capture", &self.pid(), "-o", text(&snapshot)]));
        let tables = whole(host(&snapshot, "fields"));
        let [base, shift] = ["_base", "_shift"].map(|part| {
            let names = [format!("_narrow_oop.{part}"), format!("CompressedOops::{part}")];
            let mut rows = tables.lines().map(columns);
            hex(rows.find(|row| names.iter().any(|name| row[1].ends_with(name))).unwrap()[4])
        });
        let rows = rows.iter().map(|row| match columns(row)[0] {
            "object" => format!("{row}\t{:#x}\n", base + (references.next().unwrap() << shift)),
            _ => format!("{row}\n"),
        });
        Capture { snapshot, histogram, rows: rows.collect(), messages: messages.join("\n") }
    }

    /// What `jcmd GC.class_histogram` would print, without the cost of a second JVM.
    fn histogram(&mut self) -> String {
        kill(self.jvm.pid(), Signal::SIGQUIT).unwrap();
        let mut histogram = String::new();
        for line in self.jvm.lines().skip_while(|line| !line.contains("#instances")) {
            histogram += &format!("{line}\n");
            if line.starts_with("Total") {
                break;
            }
        }
        histogram
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // A JVM that ends by itself removes its own files. A failed test may have left it stopped.
        let _ = kill(self.pid(), Signal::SIGCONT);
        drop(self.jvm.stdin.take());
        self.output.by_ref().map_while(Result::ok).for_each(drop);
        let _ = self.jvm.wait();
    }
}

/// Compiles and lints programs of the zoo into `folder`. Returns a `java` that finds them.
pub fn compile(home: &Path, folder: &Path, programs: &[&str]) -> Command {
    let mut class_path = vec![folder.to_owned()];
    if programs.iter().any(|name| name.contains("Frame")) {
        let truffle = Packages { names: &["libtruffle-java"], ..Packages::default() };
        class_path.push(truffle.unpack().unwrap().join("usr/share/java/truffle-0.6.jar"));
    }
    let [mut javac, mut java] = ["bin/javac", "bin/java"].map(|it| Command::new(home.join(it)));
    for command in [&mut javac, &mut java] {
        command.env("LC_ALL", "C.UTF-8").current_dir(folder);
        command.args(programs.contains(&"Graphs").then(|| format!("@{SOURCES}/graal.args")));
        command.arg("-cp").arg(std::env::join_paths(&class_path).unwrap());
    }
    // The last option lifts the one warning that nothing else can: that `Unsafe` is internal.
    javac.args(["-encoding", "UTF-8", "-d", ".", "-Xlint:all", "-Werror", "-XDignore.symbol.file"]);
    javac.args(programs.iter().map(|name| format!("{SOURCES}/{name}.java")));
    output_of(&mut javac).unwrap();
    java
}

/// ZGC with generations keeps a colour beneath the address. Its highest bit is one of four.
pub const fn uncoloured(bits: u64) -> u64 {
    if bits >> 48 == 0 { bits } else { bits >> ((bits & 0xf000).trailing_zeros() + 1) }
}

fn hex(digits: &str) -> u64 {
    u64::from_str_radix(digits.trim_start_matches("0x"), 16).unwrap()
}
