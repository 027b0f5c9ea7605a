//! A thread that makes objects over stale ones, read at each of its instructions.

use crate::cells::Cell;
use crate::histogram::Histogram;
use crate::readers::host;
use crate::zoo::Running;
use hotcore_fixtures::Seeded;
use nix::sys::ptrace;
use nix::sys::signal::Signal;
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::Pid;
use std::collections::HashSet;
use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::Duration;

/// Each way to run Java, and the length of its arrays. The interpreter leaves those to the VM.
const TIERS: [(&str, &str); 3] =
    [("-Xint", "0"), ("-XX:TieredStopAtLevel=1", "8"), ("-XX:-TieredCompilation", "8")];
/// More instructions than one round of the program's loop takes.
const STEPS: u32 = 3000;
const ODD_CLASSES: [&str; 3] = ["Turns$Odd", "Turns$OddAndLarge", "[LTurns$Odd;"];
/// On a busy machine only one stop in fifty finds the thread in that loop.
const MAX_MOMENTS: u32 = 1000;
const SYSCALL: [u8; 2] = [0x0f, 0x05];

/// Returns the cell's result for the table.
pub fn check(cell: &Cell, classes: &Path) -> String {
    for (tier, length) in TIERS {
        let mut java = cell.java(classes);
        // Each turn then has its buffers at the same addresses. A variant may change their size.
        java.args(["-Xms48m", "-Xmn32m", "-XX:TLABSize=12m", "-XX:-ResizeTLAB"]);
        java.args(cell.variant.1.split_whitespace()).args([tier, "-Xbatch", "Turns", length]);
        let mut jvm = Running::start(&mut java);
        jvm.until_ready();
        let mut random = Seeded(cell.release.into());
        let is_done = (0..MAX_MOMENTS).any(|_| {
            std::thread::sleep(Duration::from_micros(random.below(30_000)));
            let mut seen = Seen::default();
            // The thread may only have spun in the VM, or met nothing that lines up.
            let is_followed = jvm.while_stopped(|| seen.follow(jvm.pid(), tier)).is_some();
            is_followed && seen.stale > 0 && seen.whole > 0
        });
        assert!(is_done, "{tier}: no moment gave both a whole answer and a stale object");
    }
    "no stale object with status 0".into()
}

#[derive(Default)]
struct Seen {
    /// The program counters at which the heap has been read.
    places: HashSet<u64>,
    whole: u32,
    /// The answers that have an object of the turn before.
    stale: u32,
}

impl Seen {
    /// Steps through the loop that makes odd objects. It is `None` if the thread is not in that.
    fn follow(&mut self, process: Pid, tier: &str) -> Option<()> {
        let second =
            fs::read_dir(format!("/proc/{process}/task")).unwrap().nth(1).unwrap().unwrap();
        let thread = Pid::from_raw(second.file_name().to_str().unwrap().parse().unwrap());
        self.read(process, tier)?;
        for _ in 0..STEPS {
            if self.places.insert(step(process, thread)?) {
                self.read(process, tier)?;
            }
        }
        Some(())
    }

    fn read(&mut self, process: Pid, tier: &str) -> Option<()> {
        let output = host(process.to_string(), "histo");
        let histogram = Histogram::parse(&output.stdout);
        let even = histogram.instances("Turns$Even");
        let odd = ODD_CLASSES.iter().map(|class| histogram.instances(class)).sum();
        match output.status {
            0 => assert_eq!(u64::min(even, odd), 0, "{tier}: {even} even and {odd} odd"),
            status => assert_eq!(status, 3, "{}", output.stderr),
        }
        (odd > even && !output.stderr.contains("collection")).then(|| {
            self.whole += u32::from(output.status == 0);
            self.stale += u32::from(even > 0);
        })
    }
}

/// Runs one instruction of a stopped JVM's thread, unless that could wait for another thread.
/// Returns its address.
pub fn step(process: Pid, thread: Pid) -> Option<u64> {
    let task = Path::new("/proc").join(format!("{process}/task/{thread}"));
    let wait = || waitpid(thread, Some(WaitPidFlag::__WALL)).unwrap();
    ptrace::seize(thread, ptrace::Options::empty()).unwrap();
    wait();
    // Outside a system call this is -1, the stack pointer and the program counter.
    let place = fs::read_to_string(task.join("syscall")).unwrap();
    let pc = u64::from_str_radix(place.trim().rsplit_once("0x").unwrap().1, 16).unwrap();
    let mut code = [0; 2];
    File::open(task.join("mem")).unwrap().read_exact_at(&mut code, pc).unwrap();
    let mut taken = None;
    // It may first report the process's stop again.
    while taken.is_none() && place.starts_with("-1 ") && code != SYSCALL {
        ptrace::step(thread, None).unwrap();
        if let WaitStatus::Stopped(_, signal) = wait() {
            taken = Some(signal);
        }
    }
    ptrace::detach(thread, taken.filter(|&it| it != Signal::SIGTRAP)).unwrap();
    (taken == Some(Signal::SIGTRAP)).then_some(pc)
}
