//! JVMs that allocate, collect and unload classes without rest, against what `Busy.java` knows.

use crate::cells::Cell;
use crate::histogram::Histogram;
use crate::readers::{file, host, hotcore, text};
use crate::zoo::Running;
use hotcore_fixtures::Seeded;
use hotcore_setup::Output;
use std::path::Path;
use std::time::Duration;
use tempfile::NamedTempFile;

const THREADS: usize = 3;
const PLUGIN_OBJECTS: [u64; 3] = [300, 1, 0];
/// How many classes before the newest with objects are sure to have all of theirs.
const KEPT_PLUGINS: usize = 6;

struct Busy {
    jvm: Running,
    ledger: NamedTempFile,
    /// How many objects of the last turn's garbage a walk may count.
    left_over: u64,
}

/// Reads the JVM `times` times while it is stopped, and as often while it runs. Returns the cell's
/// result for the table.
pub fn check(cell: &Cell, classes: &Path, times: u32) -> String {
    let (busy, mut random) = (Busy::start(cell, classes), Seeded(cell.release.into()));
    let (mut whole_stopped, mut whole_running) = (0, 0);
    for round in 0..times {
        std::thread::sleep(Duration::from_micros(random.below(30_000)));
        whole_stopped += u32::from(busy.jvm.while_stopped(|| {
            let histo = busy.histo();
            if round % 8 == 7 {
                busy.check_other_commands(&histo);
            }
            histo.status == 0
        }));
        whole_running += u32::from(busy.histo().status == 0);
    }
    assert!(whole_running > times / 2, "{whole_running} whole answers");
    format!(
        "never wrong; of {times}, {whole_stopped} whole when stopped and {whole_running} when running"
    )
}

impl Busy {
    fn start(cell: &Cell, classes: &Path) -> Self {
        let (ledger, is_epsilon) = (file(&[0; 8 * THREADS]), cell.collector == "Epsilon");
        let mut java = cell.java(classes);
        java.args(["-XX:+ExplicitGCInvokesConcurrent", "-Xmx128m"]);
        java.args((cell.collector == "CMS").then_some("-XX:+CMSScavengeBeforeRemark"));
        java.args(is_epsilon.then_some("-Xmx4g"));
        java.arg("Busy").arg(ledger.path()).arg(match cell.collector {
            "Epsilon" => "20000",
            // At full speed the program outruns it, and it may then never be at rest.
            "Shenandoah" => "100",
            _ => "0",
        });
        let mut jvm = Running::start(&mut java);
        jvm.until_ready();
        let left_over = match cell.collector {
            "Epsilon" => u64::MAX,
            // Where it has no marks, a stale pointer in a frame or a register keeps garbage in view.
            "Shenandoah" | "Z" => 16,
            _ => 0,
        };
        Self { jvm, ledger, left_over }
    }

    /// How many tokens have been begun, and how many finished.
    fn tokens(&self) -> [u64; 2] {
        let ledger = std::fs::read(self.ledger.path()).unwrap();
        let ints: Vec<_> = ledger.as_chunks().0.iter().map(|&it| u32::from_be_bytes(it)).collect();
        [0, 1].map(|first| ints[first..].iter().step_by(2).map(|&it| u64::from(it)).sum())
    }

    fn histo(&self) -> Output {
        let [_, finished] = self.tokens();
        let output = host(self.jvm.pid().to_string(), "histo");
        let [begun, _] = self.tokens();
        match output.status {
            0 => self.assert_right(&output.stdout, finished, begun),
            3 => assert!(output.stderr.starts_with("warning: skipped "), "{}", output.stderr),
            status => panic!("status {status}: {}", output.stderr),
        }
        output
    }

    fn assert_right(&self, text: &str, finished: u64, begun: u64) {
        let own: String = text.split_inclusive('\n').filter(|it| it.contains("Busy$")).collect();
        let histogram = Histogram::parse(&own);
        let count = |class: &str| histogram.instances(&format!("Busy${class}"));
        assert!((finished..=begun).contains(&count("Token")), "{finished} to {begun}:\n{own}");
        assert!(count("Even").min(count("Odd")) <= self.left_over, "{own}");

        let numbers = own.lines().filter_map(|it| it.split_once("$Plugin")?.1.parse().ok());
        let newest: usize = numbers.max().unwrap_or(0);
        for number in 0..=newest {
            let (found, made) = (count(&format!("Plugin{number:05}")), PLUGIN_OBJECTS[number % 3]);
            let is_kept = (newest.saturating_sub(KEPT_PLUGINS)..newest).contains(&number);
            assert!(if is_kept { found == made } else { found <= made }, "class {number}:\n{own}");
        }
    }

    /// Checks that `instances`, `capture` and the snapshot say what `histo` said of this moment.
    fn check_other_commands(&self, histo: &Output) {
        let (pid, snapshot) = (self.jvm.pid().to_string(), file(&[]));
        let captured = hotcore(&["capture", &pid, "-o", text(snapshot.path())]);
        assert_eq!(captured.status, histo.status, "{}{}", histo.stderr, captured.stderr);
        let [saved, tokens] = [host(snapshot.path(), "histo"), host(&pid, "instances Busy.Token")];
        for other in [&saved, &tokens] {
            assert_eq!(other.status, histo.status, "{}{}", histo.stderr, other.stderr);
        }
        if histo.status == 0 {
            assert_eq!(saved.stdout, histo.stdout);
            let counted = Histogram::parse(&histo.stdout).instances("Busy$Token");
            assert_eq!(tokens.stdout.lines().count() as u64, counted);
        }
    }
}
