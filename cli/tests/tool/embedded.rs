//! JVMs inside other programs, and libraries that were renamed, patched or never on disk.

use crate::deployments::assert_served;
use crate::readers::{host, text};
use crate::zoo::{Running, SOURCES, compile};
use hotcore_setup::{jdk, output_of};
use std::fs;
use std::process::Command;
use tempfile::TempDir;

/// `embed.c`, and a JDK whose libjvm may be replaced.
struct Host {
    folder: TempDir,
}

impl Host {
    fn new() -> Self {
        let (home, folder) = (jdk(17).unwrap(), TempDir::new().unwrap());
        compile(&home, folder.path(), &["Server"]);
        let mut cc = Command::new("cc");
        cc.current_dir(&folder).args(["-Wall", "-Werror", "-pthread", "-oembed"]);
        cc.args(["include", "include/linux"].map(|it| format!("-I{}", text(&home.join(it)))));
        output_of(cc.arg(format!("{SOURCES}/embed.c"))).unwrap();
        output_of(Command::new("cp").arg("-rs").arg(&home).arg(folder.path().join("jdk"))).unwrap();
        Self { folder }
    }

    /// Runs a copy of libjvm that has this name.
    fn start(&self, name: &str, quirks: &[&str]) -> Running {
        let library = self.folder.path().join("jdk/lib/server").join(name);
        let _ = fs::remove_file(&library);
        fs::copy(jdk(17).unwrap().join("lib/server/libjvm.so"), &library).unwrap();
        let mut embed = Command::new(self.folder.path().join("embed"));
        let mut jvm = Running::start(embed.current_dir(&self.folder).arg(library).args(quirks));
        jvm.until_ready();
        jvm
    }
}

#[test]
fn a_process_whose_first_thread_has_ended() {
    let embed = Host::new();
    let jvm = embed.start("libjvm.so", &["leave"]);
    let status = fs::read_to_string(format!("/proc/{}/status", jvm.pid())).unwrap();
    assert!(status.contains("(zombie)"), "{status}");
    let threads = fs::read_dir(format!("/proc/{}/task", jvm.pid())).unwrap();
    for thread in threads.take(2) {
        assert_served(host(thread.unwrap().file_name(), "histo"));
    }
}

#[test]
fn a_library_with_another_name_or_none() {
    let embed = Host::new();
    for quirks in [&["view"][..], &["delete"], &["memfd"]] {
        let jvm = embed.start("engine.bin", quirks);
        assert_served(host(jvm.pid().to_string(), "histo"));
    }
}
