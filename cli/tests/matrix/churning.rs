//! Heaps stopped while threads allocate, against the counts that `Churn.java` keeps.

use crate::cells::{Cell, Heap};
use crate::histogram::Histogram;
use crate::readers::{file, host, hotcore, text, whole};
use crate::settled::check_description;
use crate::zoo::Running;
use hotcore_setup::Output;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::{Duration, Instant};
use tempfile::NamedTempFile;

const THREADS: u32 = 4;
const STOPS: u32 = 8;
/// A thread's tokens between two stops. Each comes with about 1 KB of garbage.
const TOKENS: u32 = 3000;

struct Churn {
    jvm: Running,
    ledger: NamedTempFile,
}

/// Returns the cell's result for the table.
pub fn check(cell: &Cell, classes: &Path) -> String {
    let churn = Churn::start(cell, classes);
    check_description(cell, &churn.jvm.pid().to_string());
    if cell.heap == Heap::Orphaned {
        // Later collections may clear the orphans away.
        churn.stop_and_check(true);
    }
    for stop in 0..STOPS {
        churn.allow((stop + 1) * TOKENS);
        // Each stop comes at another point of the threads' work.
        churn.wait_for(THREADS * (stop * TOKENS + (stop + 1) * TOKENS / (STOPS + 2)));
        churn.stop_and_check(stop % 4 == 3);
    }
    churn.wait_for(THREADS * STOPS * TOKENS);
    // At rest, with TLABs live, only a concurrent collection can be in the way, and not for long.
    let is_whole = |_| {
        std::thread::sleep(Duration::from_millis(100));
        churn.stop_and_check(true)
    };
    assert!((0..20).any(is_whole), "a JVM at rest never gave a whole answer");
    "exact or partial; exact at rest".into()
}

/// Returns the cell's result for the table.
pub fn check_refusal(cell: &Cell, classes: &Path) -> String {
    let churn = Churn::start(cell, classes);
    let pid = churn.jvm.pid().to_string();
    for line in ["histo", "instances [B", "graph", "graph 0x8", "object 0x8", "frame 0x8"] {
        let Output { status, stdout, stderr } = host(&pid, line);
        assert_eq!((status, &*stdout), (1, ""), "{line}: {stderr}");
        assert!(stderr.contains(&format!("{}GC", cell.collector)), "{line}: {stderr}");
    }
    assert!(whole(host(&pid, "info")).contains(&format!("collector: {}GC", cell.collector)));
    "refused by name".into()
}

impl Churn {
    fn start(cell: &Cell, classes: &Path) -> Self {
        let ledger = file(&[0; 4 + 8 * THREADS as usize]);
        let mut java = cell.java(classes);
        // The first compiler allocates inline, and keeps the ledger's stores in order.
        java.arg("-XX:TieredStopAtLevel=1");
        java.args((cell.collector == "Epsilon").then_some("-Xmx256m"));
        if cell.heap == Heap::Orphaned {
            java.args(["-XX:+ExplicitGCInvokesConcurrent", "-XX:MaxTenuringThreshold=0"]);
        }
        java.arg("Churn")
            .arg(ledger.path())
            .args((cell.heap == Heap::Orphaned).then_some("orphans"));
        let mut jvm = Running::start(&mut java);
        jvm.until_ready();
        Self { jvm, ledger }
    }

    fn allow(&self, tokens: u32) {
        self.ledger.as_file().write_all_at(&tokens.to_be_bytes(), 0).unwrap();
    }

    /// How many tokens have been begun, and how many finished.
    fn counts(&self) -> [u32; 2] {
        let ledger = std::fs::read(self.ledger.path()).unwrap();
        let (ints, _) = ledger.as_chunks();
        [1, 2].map(|first| ints[first..].iter().step_by(2).map(|&it| u32::from_be_bytes(it)).sum())
    }

    fn wait_for(&self, tokens: u32) {
        let start = Instant::now();
        while self.counts()[1] < tokens {
            assert!(start.elapsed() < Duration::from_secs(120), "the JVM does not go on");
            std::thread::sleep(Duration::from_micros(100));
        }
    }

    /// Checks the JVM as it is now, perhaps through a snapshot too. Returns whether all was read.
    fn stop_and_check(&self, capture: bool) -> bool {
        self.jvm.while_stopped(|| self.check(capture))
    }

    fn check(&self, capture: bool) -> bool {
        let pid = self.jvm.pid();
        let [begun, finished] = self.counts().map(u64::from);
        let live = host(pid.to_string(), "histo");
        let tokens = Histogram::parse(&live.stdout).instances("Churn$Token");
        let words: Vec<_> = live.stderr.split_whitespace().collect();
        let names_bytes =
            |pair: &[&str]| pair[0].parse::<u64>().is_ok() && pair[1].starts_with("bytes");
        match live.status {
            0 => assert!((finished..=begun).contains(&tokens), "{tokens} of {finished} tokens"),
            3 => assert!(words.windows(2).any(names_bytes), "{}", live.stderr),
            status => panic!("status {status}: {}", live.stderr),
        }
        if capture {
            let snapshot = file(&[]);
            let captured = hotcore(&["capture", &pid.to_string(), "-o", text(snapshot.path())]);
            assert_eq!(captured.status, live.status, "{}", captured.stderr);
            let saved = host(snapshot.path(), "histo");
            assert_eq!(
                (saved.status, saved.stdout),
                (live.status, live.stdout),
                "{}",
                saved.stderr
            );
        }
        live.status == 0
    }
}
