//! The JVMs whose leaks are looked for, and the questions that are asked of them.

use crate::readers::{host, text, whole};
use crate::zoo::{Running, compile};
use hotcore_setup::{Packages, jdk, output_of};
use serde_json::Value;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use tempfile::TempDir;

pub const LINKS: u64 = 20_000;
pub const STUCK: [&str; 2] = ["sparcv9-jdk8-threads", "sparcv9-jdk8-compiled"];

/// A file of a stored VM.
pub fn stored(vm: &str, file: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../tests/vms", vm, file].iter().collect()
}

/// A stored VM's own heap dump, unpacked into `folder`.
pub fn stored_dump(vm: &str, folder: &Path) -> PathBuf {
    let xz = Packages { names: &["xz-utils"], ..Packages::default() }.program("xz").unwrap();
    let (path, mut xz) = (folder.join("own.hprof"), Command::new(xz));
    xz.arg("-dc").arg(stored(vm, "heap.hprof.xz")).stdout(File::create(&path).unwrap());
    assert!(xz.status().unwrap().success());
    path
}

/// The folder of `Leaks`'s classes, which every release can load.
pub static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("leaks");
    std::fs::create_dir_all(&folder).unwrap();
    compile(&jdk(8).unwrap(), &folder, &["Leaks"]);
    folder
});

/// A JVM that is ready, and in which no collection or compiler changes the heap.
pub struct Idle {
    pub jvm: Running,
    release: u32,
    pub folder: TempDir,
}

impl Idle {
    pub fn start(release: u32, arguments: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let mut java = Command::new(jdk(release).unwrap().join("bin/java"));
        java.current_dir(folder.path()).args(["-Xint", "-Xms256m", "-Xmx256m"]).args(arguments);
        let mut jvm = Running::start(&mut java);
        jvm.until_ready();
        Self { jvm, release, folder }
    }

    pub fn leaks(release: u32, flags: &[&str]) -> Self {
        let program = ["-cp", text(&CLASSES), "Leaks", &LINKS.to_string()];
        Self::start(release, &[flags, &program].concat())
    }

    pub fn pid(&self) -> String {
        self.jvm.pid().to_string()
    }

    pub fn jcmd(&self, arguments: &[&str]) -> String {
        let mut jcmd = Command::new(jdk(self.release).unwrap().join("bin/jcmd"));
        output_of(jcmd.args(["-J-Xint", &self.pid()]).args(arguments)).unwrap()
    }

    /// The JVM's own heap dump, garbage included, so that nothing moves.
    pub fn own_dump(&self) -> PathBuf {
        let path = self.folder.path().join("own.hprof");
        self.jcmd(&["GC.heap_dump", "-all", text(&path)]);
        path
    }
}

/// A command's whole answer, in JSON.
#[track_caller]
pub fn json(source: impl AsRef<Path>, line: &str) -> Value {
    serde_json::from_str(&whole(host(source, &format!("{line} --json")))).unwrap()
}

/// The address of a class's one object.
#[track_caller]
pub fn only(source: impl AsRef<Path>, class: &str) -> String {
    let found = whole(host(source, &format!("instances {class}")));
    assert_eq!(found.lines().count(), 1, "{class}");
    found.trim().into()
}

/// Instances and bytes by class, of a histogram in the JVM's form.
pub fn rows(histogram: &str) -> impl Iterator<Item = (&str, u64, u64)> {
    histogram.lines().filter_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, count, bytes, class, ..] => Some((class, count.parse().ok()?, bytes.parse().ok()?)),
        _ => None,
    })
}
