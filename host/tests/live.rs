//! What is copied of a live JVM. This is one test, since it watches its own process's memory.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command as Program, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use hotcore::memory::Address;
use hotcore::monitor::{Answer, Command, Excerpt};
use hotcore_host::{Jvm, Observer, Source, Task};
use hotcore_setup::{jdk, output_of};

const HEAP_MB: u64 = 128;
const DIRECT_MB: u64 = 256;

#[test]
fn only_what_a_command_needs_is_copied() {
    let classes = tempfile::tempdir().unwrap();
    let mut javac = Program::new(jdk(8).unwrap().join("bin/javac"));
    javac.args(["-Xlint:all", "-Werror", "tests/Hoard.java", "-d"]).arg(classes.path());
    output_of(&mut javac).unwrap();
    // Each of the three ways in which the class library has listed its buffers.
    for (release, collector) in [(8, "Parallel"), (17, "G1"), (26, "Serial")] {
        println!("JDK {release} {collector}");
        let hoard = Hoard::start(release, collector, classes.path());
        let copies = Copies::default();
        let source = Source::new(hoard.0.id().to_string()).observer(copies.clone());

        let (jvm, megabytes) = peak_megabytes(|| source.open().unwrap());
        assert!(
            (HEAP_MB..HEAP_MB + DIRECT_MB / 2).contains(&megabytes),
            "a copy of {megabytes} MB"
        );
        let last = run(&source, Command::Instances("Hoard$Last")).unwrap().parse().unwrap();
        let numbers = check_references(&jvm, last);
        drop(jvm);

        copies.take();
        let (printed, megabytes) = peak_megabytes(|| run(&source, Command::Object(last)).unwrap());
        assert!(printed.starts_with("class: Hoard$Last\n"), "{printed}");
        assert!(megabytes < HEAP_MB / 2, "one object took {megabytes} MB");
        for command in [Command::Frame(last), Command::Graph { at: last, dot: false }] {
            assert!(run(&source, command).is_err());
        }
        let refused = run(&source, Command::Object(last + 16)).unwrap_err();
        assert!(refused.contains("no object starts at"), "{refused}");
        assert_eq!(copies.take(), 0);

        let printed = run(&source, Command::Excerpt(numbers, Excerpt::ALL)).unwrap();
        assert!(printed.ends_with("  [299999]  0\n") && copies.take() == 1);
    }
}

/// Checks the references of a `Hoard.Last`, and returns its array.
fn check_references(jvm: &Jvm, last: Address) -> Address {
    let (vm, mut listed) = (jvm.vm(), Vec::new());
    let object = vm.object(last).unwrap();
    object.klass().references().unwrap().for_each(&vm, last, |it| listed.push(it.target)).unwrap();
    let named = ["near", "far", "numbers"].map(|name| object.follow(name).unwrap().address());
    assert_eq!(listed, named);
    named[2]
}

fn run(source: &Source, command: Command<'_>) -> Result<String, String> {
    let (mut out, mut notes) = (String::new(), String::new());
    let answer = source.run(&command, &mut out, &mut notes).map_err(|it| it.to_string())?;
    assert_eq!(answer, Answer::Whole, "{notes}");
    Ok(out)
}

/// By how much `work` raises this process's resident memory at its peak.
fn peak_megabytes<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let peak = || {
        let status = fs::read_to_string("/proc/self/status").unwrap();
        let value = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
        value.parse::<u64>().unwrap() >> 10
    };
    // This lowers the peak to what is resident now.
    fs::write("/proc/self/clear_refs", "5").unwrap();
    let (before, result) = (peak(), work());
    (result, peak().saturating_sub(before))
}

#[derive(Clone, Default)]
struct Copies(Arc<AtomicU32>);

impl Copies {
    fn take(&self) -> u32 {
        self.0.swap(0, Ordering::Relaxed)
    }
}

impl Observer for Copies {
    fn begin(&self, task: Task, _: u64) {
        self.0.fetch_add((task == Task::Copying).into(), Ordering::Relaxed);
    }
}

struct Hoard(Child);

impl Hoard {
    fn start(release: u32, collector: &str, classes: &Path) -> Self {
        let mut java = Program::new(jdk(release).unwrap().join("bin/java"));
        java.args([&format!("-XX:+Use{collector}GC"), "-Xms384m", "-Xmx384m", "-Xint", "-cp"]);
        java.arg(classes).arg("Hoard").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut hoard = Self(java.spawn().unwrap());
        let mut lines = BufReader::new(hoard.0.stdout.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap() == "READY"), "the JVM ended early");
        hoard
    }
}

impl Drop for Hoard {
    fn drop(&mut self) {
        // This closes its input, at which it returns.
        let _ = self.0.wait();
    }
}
