//! What compressors, archivers and crash collectors make of a core, and what is taken for one.

use crate::readers::{file, host, text, whole};
use crate::sources::{TOOL, assert_refused};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hotcore_fixtures::SPARCV9_JDK8;
use hotcore_setup::{Output, Packages, jdk, output_of};
use nix::fcntl::{FcntlArg, fcntl};
use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use tempfile::TempDir;

const CORE: &[u8] = SPARCV9_JDK8.snapshot;

static HISTOGRAM: LazyLock<String> = LazyLock::new(|| whole(host(file(CORE), "histo")));

/// The folder of the compressors that not every Debian has.
static COMPRESSORS: LazyLock<PathBuf> = LazyLock::new(|| {
    let names = "zstd lz4 xz-utils lbzip2 lzip pigz ncompress lzop brotli zip 7zip";
    let names = &Vec::from_iter(names.split(' '));
    Packages { names, ..Packages::default() }.unpack().unwrap().join("launch")
});

/// What a shell command prints, given `bytes` as its input and as the file `core`.
fn through(command: &str, bytes: &[u8]) -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("core"), bytes).unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-ec", &format!("PATH=$0:$PATH; exec <core; {command}"), text(&COMPRESSORS)]);
    let output = shell.current_dir(&folder).stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "{command}");
    output.stdout
}

#[track_caller]
fn assert_opened(bytes: &[u8], how: &str) {
    let Output { status, stdout, stderr } = host(file(bytes), "histo");
    assert!(status == 0 && stderr.is_empty() && stdout == *HISTOGRAM, "{how}: {stderr}");
}

#[test]
fn each_compressor_whole_cut_off_damaged_and_in_several_streams() {
    // From a pipe zstd does not know the size, and so asks for its whole window.
    let commands = "gzip -1,pigz -1 -z,lbzip2 -1,xz -0,xz -0 -T2 --block-size=100k,xz -0 -F lzma,\
        lzip.lzip -0,lz4 -q -B4,lz4 -q -BD -B5 --content-size -c core,lz4 -l,zstd -1,cat | zstd -1 --long=31,\
        pzstd -q -1 -p2";
    for command in commands.split(',') {
        let (front, back) = CORE.split_at(CORE.len() / 3);
        let [front, back] = [front, back].map(|part| through(command, part));
        assert_opened(&[&front[..], &[0; 512], &back, &[0; 4]].concat(), command);
        assert_refused(host(file(&front), "histo"), &["cut off"]);
        assert_refused(host(file(&front[..front.len() / 2]), "histo"), &["cut off"]);
        let junk = [&front[..], &back, b"and then something else"].concat();
        assert_refused(host(file(&junk), "histo"), &["cannot decompress"]);
        assert_refused(host(file(&through(command, &[0; 4096])), "histo"), &["not a core"]);
    }
    let mut damaged = through("gzip -1", CORE);
    let checksum = damaged.len() - 8;
    assert_refused(host(file(&damaged[..checksum]), "histo"), &["cut off before its checksum"]);
    damaged[checksum] ^= 1;
    assert_refused(host(file(&damaged), "histo"), &["cannot decompress"]);
}

#[test]
fn a_core_compressed_more_than_once() {
    assert_opened(&through("lz4 | zstd -1", CORE), "twice");
    let often = through("lz4 | lz4 | lz4 | lz4 | lz4 | lz4", CORE);
    assert_refused(host(file(&often), "histo"), &["times over"]);
}

#[test]
fn a_pipe() {
    for line in ["cat | $0 histo -", "$0 histo -", "zstd -1 | $0 histo /dev/stdin"] {
        let printed = through(&line.replace("$0", &format!("'{TOOL}'")), CORE);
        assert_eq!(String::from_utf8(printed).unwrap(), *HISTOGRAM, "{line}");
    }
}

#[test]
fn what_is_not_opened_is_named_with_its_cure() {
    let cases = [
        ("tar -c core", "`tar -xf`"),
        ("tar -c core | gzip -1", "`tar -xf`"),
        ("zip -q - core", "`unzip`"),
        ("$(command -v 7zz || echo 7z) a -mx1 core.7z core >log; cat core.7z", "`7z x`"),
        ("compress -c", "`gzip -d`"),
        ("lzop", "`lzop -d`"),
        (":", "it is empty"),
        ("cat /bin/sh", "an ELF program"),
    ];
    for (command, cure) in cases {
        assert_refused(host(file(&through(command, &CORE[..100_000])), "histo"), &[cure]);
    }
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("core.br"), through("brotli -1", CORE)).unwrap();
    assert_refused(host(folder.path().join("core.br"), "histo"), &["`brotli -d`"]);
}

#[test]
fn a_jvms_other_dumps_are_named() {
    let folder = TempDir::new().unwrap();
    let program = "class Big { public static void main(String[] a) { a = new String[1 << 28]; } }";
    fs::write(folder.path().join("Big.java"), program).unwrap();
    let home = jdk(17).unwrap();
    output_of(Command::new(home.join("bin/javac")).arg("Big.java").current_dir(&folder)).unwrap();
    let mut java = Command::new(home.join("bin/java"));
    java.args(["-Xmx16m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=heap"]);
    java.args(["-XX:HeapDumpGzipLevel=1", "-XX:+CrashOnOutOfMemoryError", "-XX:ErrorFile=log"]);
    java.args(["-XX:-CreateCoredumpOnCrash", "-XX:-UsePerfData", "Big"]);
    output_of(java.current_dir(&folder)).unwrap_err();
    for (name, what) in
        [("heap", "HPROF"), ("log", "a JVM's crash log"), ("Big.class", "class file")]
    {
        assert_refused(host(folder.path().join(name), "histo"), &["not a core file", what]);
    }
    assert_refused(host(file(b"MDMP\x93\xa7\0\0"), "histo"), &["minidump", "only ELF"]);
}

/// As Apport's `problem_report` lays one out, with lines of so many bytes each.
fn crash_report(core: &[u8], line: usize) -> Vec<u8> {
    let lines: String = core.chunks(line).map(|it| format!(" {}\n", STANDARD.encode(it))).collect();
    let before = "ProblemType: Crash\nProcMaps:\n CoreDump: base64\n 1000-2000\nSignal: 6\n";
    format!("{before}CoreDump: base64\n{lines}Tags: noble\n more\n").into()
}

#[test]
fn an_apport_report() {
    assert_opened(&crash_report(&through("gzip -1", CORE), 10_000), "gzip");
    let report = crash_report(&through("zstd --fast=9", CORE), usize::MAX);
    assert_opened(&report, "zstd on one line");
    assert_refused(host(file(&report[..report.len() / 2]), "histo"), &["cut off"]);
    assert_refused(host(file(&report[..60]), "histo"), &["crash report with no core"]);
}

#[test]
fn an_abrt_folder() {
    let folder = TempDir::new().unwrap();
    assert_refused(host(&folder, "histo"), &["it is a folder"]);
    fs::write(folder.path().join("coredump.zst"), through("zstd -1", CORE)).unwrap();
    assert_eq!(whole(host(&folder, "histo")), *HISTOGRAM);
}

/// Changes a core while the tool lists most of its objects, and returns the tool's one line of complaint.
fn changed_midway(change: impl FnOnce(&File)) -> String {
    let (core, (mut reader, writer)) = (file(CORE), std::io::pipe().unwrap());
    // The list is longer than this and the tool's buffer, so the tool waits in the middle of it.
    fcntl(&writer, FcntlArg::F_SETPIPE_SZ(4096)).unwrap();
    let arguments = ["instances", text(core.path()), "java.io.Serializable"];
    let tool = Command::new(TOOL).args(arguments).stdout(writer).stderr(Stdio::piped()).spawn();
    reader.read_exact(&mut [0]).unwrap();
    change(core.as_file());
    reader.read_to_end(&mut Vec::new()).unwrap();
    let output = tool.unwrap().wait_with_output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), stderr.lines().count()), (Some(1), 1), "{stderr}");
    assert!(stderr.contains(text(core.path())), "{stderr}");
    stderr
}

#[test]
fn a_core_that_changes_while_it_is_read() {
    let shrunk = changed_midway(|core| core.set_len(0).unwrap());
    assert!(shrunk.contains("shrank while it was being read"), "{shrunk}");
    let grown = changed_midway(|core| core.set_len(CORE.len() as u64 + 1).unwrap());
    assert!(grown.contains("changed while it was being read"), "{grown}");
}
