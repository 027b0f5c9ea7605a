//! JVMs in states that servers reach: NUMA, a thread on a hung disk, and guard pages.

use crate::readers::{host, text, whole};
use crate::zoo::{Running, SOURCES, compile};
use hotcore_setup::{Output, jdk, output_of};
use std::fs;
use std::process::Command;
use tempfile::TempDir;

/// Flags that keep a JVM's cores small.
pub const SMALL: [&str; 4] = [
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:CompressedClassSpaceSize=16m",
    "-XX:ReservedCodeCacheSize=8m",
];

/// `Server.java`, once it is ready. `prepare` gives it its flags.
pub fn server(release: u32, prepare: impl FnOnce(&mut Command, &TempDir)) -> (Running, TempDir) {
    let folder = TempDir::new().unwrap();
    let mut java = compile(&jdk(release).unwrap(), folder.path(), &["Server"]);
    prepare(java.args(["-Xms64m", "-Xmx64m"]), &folder);
    let mut jvm = Running::start(java.arg("Server"));
    jvm.until_ready();
    (jvm, folder)
}

fn build_library(source: &str, flags: &[&str], folder: &TempDir) {
    let mut cc = Command::new("cc");
    cc.current_dir(folder).args(["-Wall", "-Werror", "-shared", "-fPIC"]).args(flags);
    output_of(cc.arg(format!("{SOURCES}/{source}"))).unwrap();
}

/// How many objects of a class of `Server`'s a histogram has.
fn count(histogram: &str, class: &str) -> u32 {
    let row = histogram.lines().find(|row| row.ends_with(&format!(" Server${class}")));
    row.map_or(0, |row| row.split_whitespace().nth(1).unwrap().parse().unwrap())
}

#[track_caller]
fn assert_whole(jvm: &Running) {
    assert_served(host(jvm.pid().to_string(), "histo"));
}

/// Asserts that `histo` gave the counts that `Server` knows, with no warning.
#[track_caller]
pub fn assert_served(output: Output) {
    assert_eq!(output.stderr, "");
    let histogram = whole(output);
    assert_eq!(["Kept", "Fresh", "Waste"].map(|it| count(&histogram, it)), [4000, 4000, 0]);
}

#[test]
fn an_eden_on_two_numa_nodes() {
    let (jvm, _folder) = server(17, |java, folder| {
        fs::write(folder.path().join("versions"), "libnuma_1.2 { global: *; };").unwrap();
        build_library("numa.c", &["-olibnuma.so.1", "-Wl,--version-script=versions"], folder);
        java.env("LD_LIBRARY_PATH", folder.path()).args(["-XX:+UseParallelGC", "-XX:+UseNUMA"]);
    });
    assert!(whole(host(jvm.pid().to_string(), "fields UseNUMA")).contains("UseNUMA\tbool\ttrue"));
    assert_whole(&jvm);
}

#[test]
fn par_new_without_cms() {
    let (jvm, _folder) =
        server(8, |java, _| _ = java.args(["-XX:-PrintWarnings", "-XX:+UseParNewGC"]));
    assert_whole(&jvm);
}

#[test]
fn a_thread_that_cannot_stop_is_not_waited_for() {
    let (jvm, _folder) = server(17, |java, folder| {
        build_library("stuck.c", &["-ostuck.so"], folder);
        java.arg(format!("-agentpath:{}/stuck.so", text(folder.path()))).arg("-XX:+UseSerialGC");
    });
    assert_whole(&jvm);
    let threads = fs::read_dir(format!("/proc/{}/task", jvm.pid())).unwrap();
    let status = |thread: fs::DirEntry| fs::read_to_string(thread.path().join("status")).ok();
    let states: String = threads.filter_map(|it| status(it.ok()?)).collect();
    assert!(states.contains("(disk sleep)") && !states.contains("(tracing stop)"), "{states}");
}

#[test]
fn pages_that_cannot_be_read_are_absent() {
    let (jvm, folder) = server(17, |java, folder| {
        build_library("unreadable.c", &["-ounreadable.so"], folder);
        java.arg(format!("-agentpath:{}/unreadable.so", text(folder.path())));
        java.arg("-XX:+UseSerialGC");
    });
    assert_whole(&jvm);
    let pages = fs::read_to_string(folder.path().join("pages")).unwrap();
    let is_absent = |page: &str| {
        let Output { stderr, .. } = host(jvm.pid().to_string(), &format!("object {page}"));
        stderr.contains(&format!("{page} is not mapped"))
            || stderr.contains(&format!("{}8 is not mapped", &page[..page.len() - 1]))
    };
    assert_eq!(Vec::from_iter(pages.split_whitespace().map(is_absent)), [false, true, true]);
}
