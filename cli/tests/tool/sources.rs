//! Each sort of source: kernel cores, gcore files and live processes.

use crate::cores::{gcore, kernel_core, set_filter};
use crate::readers::{file, host, hotcore, text, whole};
use crate::zoo::compile;
use hotcore_fixtures::SPARCV9_JDK8 as SNAPSHOT;
use hotcore_setup::{Output, jdk, output_of};
use nix::sys::{ptrace, stat::Mode, wait::waitpid};
use nix::unistd::{Pid, mkfifo};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

pub const TOOL: &str = env!("CARGO_BIN_EXE_hotcore");

/// A zoo that is ready, in a JVM that reserves little.
struct Jvm {
    child: Child,
    folder: TempDir,
    /// What the JVM itself counts of the zoo's classes.
    counts: Vec<String>,
}

impl Jvm {
    fn start(release: u32, count: &str, flags: &[&str]) -> Self {
        let (home, folder) = (jdk(release).unwrap(), TempDir::new().unwrap());
        compile(&home, folder.path(), &["Zoo"]);
        let mut java = Command::new(home.join("bin/java"));
        java.args(["-XX:CompressedClassSpaceSize=16m", "-XX:ReservedCodeCacheSize=8m", "-Xmx64m"]);
        java.args(flags).args(["-cp", ".", "Zoo", "1", count]).current_dir(&folder);
        java.env("MALLOC_ARENA_MAX", "1").env("LC_ALL", "C.UTF-8");
        let mut child = java.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap() == "READY"), "the JVM ended early");
        let mut jcmd = Command::new(home.join("bin/jcmd"));
        let histogram = output_of(jcmd.args([&child.id().to_string(), "GC.class_histogram"]));
        Self { child, folder, counts: zoo_counts(&histogram.unwrap()) }
    }

    fn pid(&self) -> Pid {
        Pid::from_raw(self.child.id().cast_signed())
    }

    fn threads(&self) -> Vec<PathBuf> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.pid())).unwrap();
        threads.map(|entry| entry.unwrap().path()).collect()
    }

    #[track_caller]
    fn assert_counted(&self, output: Output) {
        assert_eq!(output.stderr, "");
        assert_eq!(zoo_counts(&whole(output)), self.counts);
    }
}

impl Drop for Jvm {
    fn drop(&mut self) {
        // This closes the zoo's input, at which it returns.
        let _ = self.child.wait();
    }
}

fn zoo_counts(histogram: &str) -> Vec<String> {
    let rows = histogram.lines().filter(|row| row.contains(" Zoo$"));
    let mut rows: Vec<_> =
        rows.map(|row| Vec::from_iter(row.split_whitespace())[1..3].join(" ")).collect();
    rows.sort();
    assert!(rows.len() >= 5, "{histogram}");
    rows
}

#[track_caller]
pub fn assert_refused(output: Output, causes: &[&str]) {
    let Output { status, stdout, stderr } = output;
    assert!(causes.iter().all(|cause| stderr.contains(cause)), "no {causes:?} in {stderr}");
    assert_eq!((status, stdout.as_str(), stderr.lines().count()), (1, "", 1), "{stderr}");
}

/// Replaces some bytes wherever they are in a file's first 64 KB, where a kernel puts its notes.
fn patch(path: &Path, old: &[u8], new: &[u8]) {
    let file = File::options().read(true).write(true).open(path).unwrap();
    let mut start = vec![0; 64 << 10];
    file.read_exact_at(&mut start, 0).unwrap();
    let places: Vec<_> = start.windows(old.len()).zip(0..).filter(|(it, _)| *it == old).collect();
    assert!(!places.is_empty());
    places.into_iter().for_each(|(_, at)| file.write_all_at(new, at).unwrap());
}

#[test]
fn a_kernel_core_that_lacks_libjvm() {
    let jvm = Jvm::start(8, "5000", &[]);
    let maps = fs::read_to_string(format!("/proc/{}/maps", jvm.pid())).unwrap();
    let libjvm = maps.lines().find(|line| line.ends_with("/libjvm.so")).unwrap();
    let libjvm = &libjvm[libjvm.find('/').unwrap()..];
    let core = kernel_core(jvm.pid());
    jvm.assert_counted(host(&core, "histo"));
    let tables = file(whole(host(&core, "fields")).as_bytes());

    // As if the core had come from a machine with its JDK elsewhere.
    patch(&core, b"/server/libjvm.so", b"/abroad/libjvm.so");
    assert_refused(host(&core, "histo"), &["/abroad/libjvm.so", "no such file", "--sysroot"]);
    jvm.assert_counted(hotcore(&["histo", text(&core), "--vmstructs", text(tables.path())]));
    let root = TempDir::new().unwrap();
    let copy = root.path().join("abroad/libjvm.so");
    let moved = || hotcore(&["histo", text(&core), "--sysroot", text(root.path())]);
    fs::create_dir(copy.parent().unwrap()).unwrap();
    mkfifo(&copy, Mode::S_IRWXU).unwrap();
    assert_refused(moved(), &["no such file"]);
    fs::remove_file(&copy).unwrap();
    fs::copy(libjvm, &copy).unwrap();
    jvm.assert_counted(moved());
    fs::copy(jdk(11).unwrap().join("lib/server/libjvm.so"), &copy).unwrap();
    assert_refused(moved(), &[text(&copy), "another build"]);

    // With no NT_FILE note, the loader's list gives the true path again.
    patch(&core, &[&0x4649_4c45_u32.to_ne_bytes()[..], b"CORE"].concat(), b"none");
    jvm.assert_counted(host(&core, "histo"));
}

#[test]
fn a_gcore_file_that_lacks_the_class_archive() {
    let folder = TempDir::new().unwrap();
    let archive = folder.path().join("any name");
    fs::copy(jdk(17).unwrap().join("lib/server/classes.jsa"), &archive).unwrap();
    let flag = format!("-XX:SharedArchiveFile={}", text(&archive));
    let unlock = "-XX:+UnlockDiagnosticVMOptions";
    let jvm = Jvm::start(17, "5000", &["-Xshare:on", &flag, unlock, "-XX:ArchiveRelocationMode=0"]);
    jvm.assert_counted(host(jvm.pid().to_string(), "histo"));
    // The kernel's default, which this JVM has widened.
    set_filter(jvm.pid(), 0x33);
    let core = gcore(jvm.pid(), folder.path());
    jvm.assert_counted(host(&core, "histo"));

    fs::remove_file(&archive).unwrap();
    jvm.assert_counted(host(jvm.pid().to_string(), "histo"));
    assert_refused(host(&core, "histo"), &["any name", "--sysroot"]);
    fs::copy(jdk(17).unwrap().join("lib/server/classes_nocoops.jsa"), &archive).unwrap();
    assert_refused(host(&core, "histo"), &["any name", "another build"]);
}

fn is_paused(thread: &Path) -> bool {
    fs::read_to_string(thread.join("status")).is_ok_and(|it| it.contains("(tracing stop)"))
}

#[test]
fn a_live_jvm() {
    let jvm = Jvm::start(17, "500000", &[]);
    let (pid, threads) = (jvm.pid().to_string(), jvm.threads());
    jvm.assert_counted(host(threads[1].file_name().unwrap(), "histo"));

    // A kill may land just after the pause, so there are several.
    let killed_in_pause = || {
        let mut tool =
            Command::new(TOOL).args(["histo", &pid]).stdout(Stdio::null()).spawn().unwrap();
        while tool.try_wait().unwrap().is_none() && !is_paused(&threads[1]) {}
        tool.kill().unwrap();
        let was_killed = tool.wait().unwrap().code().is_none();
        assert!(!jvm.threads().iter().any(|thread| is_paused(thread)));
        was_killed
    };
    assert_eq!((0..200).filter(|_| killed_in_pause()).take(3).count(), 3);
    output_of(Command::new(jdk(17).unwrap().join("bin/jcmd")).args([&pid, "GC.run"])).unwrap();
    jvm.assert_counted(host(&pid, "histo"));

    // Only one tracer is allowed, and only the heap needs one.
    ptrace::seize(jvm.pid(), ptrace::Options::empty()).unwrap();
    let (histo, info) = (host(&pid, "histo"), host(&pid, "info"));
    ptrace::interrupt(jvm.pid()).and_then(|()| waitpid(jvm.pid(), None)).unwrap();
    ptrace::detach(jvm.pid(), None).unwrap();
    assert_refused(histo, &["is tracing it", "detach"]);
    assert!(whole(info).contains("release: JDK 17"));
}

#[test]
fn a_process_that_is_no_jvm() {
    assert_refused(host(std::process::id().to_string(), "histo"), &["no JVM"]);
    assert_refused(host(i32::MAX.to_string(), "histo"), &["no process"]);
}

fn compressed(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

/// The snapshot behind `extra` more segments of a byte, claiming `claimed` more still.
fn with_segments(extra: u64, claimed: u64) -> Vec<u8> {
    let mut core = SNAPSHOT.snapshot.to_vec();
    let own = u64::from(u16::from_be_bytes([core[56], core[57]]));
    let table = core[64..][..own as usize * 56].to_vec();
    // An `e_phnum` of 0xffff sends readers to the first section header's `sh_info`.
    let section = core.len() as u64;
    core[32..40].copy_from_slice(&(section + 64).to_be_bytes());
    core[40..48].copy_from_slice(&section.to_be_bytes());
    core[56..62].copy_from_slice(&[0xff, 0xff, 0, 64, 0, 1]);
    core.extend([0, 0, 0, 0, 0, own + extra + claimed, 0, 0].map(u64::to_be_bytes).concat());
    for page in 1..=extra {
        core.extend([1 << 32, 0, page << 13, 0, 1, 1, 1].map(u64::to_be_bytes).concat());
    }
    [core, table].concat()
}

#[test]
fn more_than_65535_segments() {
    let expected = whole(host(file(SNAPSHOT.snapshot), "histo"));
    let core = with_segments(70_000, 0);
    assert_eq!(whole(host(file(&core), "histo")), expected);
    assert_eq!(whole(host(file(&compressed(&core)), "histo")), expected);
}

#[test]
fn limits() {
    assert_refused(host(file(&with_segments(0, 1 << 22)), "info"), &["4194304 segments"]);
    let mut huge = SNAPSHOT.snapshot.to_vec();
    // The first segment's `p_filesz`.
    huge[96..104].copy_from_slice(&(17_u64 << 40).to_be_bytes());
    assert_refused(host(file(&compressed(&huge)), "info"), &["16 TiB"]);
}

#[test]
fn a_snapshot_is_private_and_whole_or_absent() {
    let (folder, source) = (TempDir::new().unwrap(), file(SNAPSHOT.snapshot));
    let output = folder.path().join("snapshot");
    fs::write(&output, "older").unwrap();
    // The file size limit makes the write fail halfway.
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 1000; exec \"$@\"", "sh", TOOL, "capture"]);
    let error = output_of(limited.arg(source.path()).arg("-o").arg(&output)).unwrap_err();
    assert!(error.to_string().contains("too large"), "{error}");
    assert_eq!(fs::read(&output).unwrap(), b"older");
    // Untrapped, the limit's signal kills the tool instead.
    let mut killed = Command::new("sh");
    killed.args(["-c", "ulimit -c 0; ulimit -f 1000; exec \"$@\"", "sh", TOOL, "capture"]);
    assert_eq!(killed.arg(source.path()).arg("-o").arg(&output).status().unwrap().code(), None);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    whole(hotcore(&["capture", text(source.path()), "-o", text(&output)]));
    assert_eq!(fs::metadata(&output).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(whole(host(&output, "histo")), whole(host(&source, "histo")));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (source, (reader, writer)) = (file(SNAPSHOT.snapshot), std::io::pipe().unwrap());
    drop(reader);
    let output =
        Command::new(TOOL).arg("histo").arg(source.path()).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));

    let (_, writer) = std::io::pipe().unwrap();
    let failed = Command::new(TOOL).args(["histo", "absent"]).stderr(writer).status().unwrap();
    assert_eq!(failed.code(), Some(1));
}

#[test]
fn progress_shows_only_on_a_terminal() {
    // Stored blocks, so that the file is large.
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    packed.write_all(&[SNAPSHOT.snapshot, &vec![0; 2 << 20]].concat()).unwrap();
    let source = file(&packed.finish().unwrap());
    assert_eq!(host(&source, "info").stderr, "");

    let terminal = nix::pty::openpty(None, None).unwrap();
    let mut tool = Command::new(TOOL);
    tool.arg("info").arg(source.path()).env("TERM", "xterm").stderr(terminal.slave);
    assert!(tool.output().unwrap().status.success());
    drop(tool);
    // The read ends in an error once the terminal is closed and empty.
    let mut shown = String::new();
    let _ = File::from(terminal.master).read_to_string(&mut shown);
    assert!(shown.contains("unpacking"), "{shown:?}");
}

#[test]
fn each_command_has_an_example() {
    let help = whole(hotcore(&["--help"]));
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"histo"));
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = whole(hotcore(&[command, "--help"]));
        assert!(help.contains(&format!("Examples:\n  hotcore {command} ")), "{help}");
    }
}

#[test]
fn a_snapshot_knows_the_mirrors_of_archived_classes_that_are_not_loaded() {
    let jvm = Jvm::start(17, "10", &["-XX:+UseG1GC", "-Xshare:on"]);
    let (pid, snapshot) = (jvm.pid().to_string(), jvm.folder.path().join("snapshot"));
    whole(hotcore(&["capture", &pid, "-o", text(&snapshot)]));
    let mirrors = whole(host(&snapshot, "instances java.lang.Class"));
    // The archive's regions end the heap, and the zoo loads none of its last classes.
    let last = format!("object {}", mirrors.lines().last().unwrap());
    let printed = whole(host(&snapshot, &last));
    assert_eq!(printed, whole(host(&pid, &last)));
    let class = printed.lines().find_map(|line| line.strip_prefix("mirror of: ")).unwrap();
    assert_eq!(host(&pid, &format!("instances {class}")).status, 1, "{class} is loaded");
}
