//! Which JVMs are run, and how.

use hotcore_setup::{FOREIGN_RELEASE, foreign_java, jdk, sid_jdk};
use std::fmt;
use std::path::Path;
use std::process::Command;

/// One run of one JVM.
pub struct Cell {
    pub architecture: &'static str,
    pub release: u32,
    pub collector: &'static str,
    pub variant: Variant,
    pub heap: Heap,
    pub is_quick: bool,
}

/// The state in which a heap is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Heap {
    /// After a full collection.
    Settled,
    /// The same, and by the firmware too.
    OnFirmware,
    /// While threads allocate.
    Churning,
    /// The same, among dead objects of an unloaded class.
    Orphaned,
    /// While threads allocate, collect and unload classes without rest.
    Busy,
    /// After each instruction of a thread that allocates.
    Stepped,
    /// With threads that are stuck, and leaks.
    Stuck,
    /// With virtual threads, then one that runs, then a crash.
    Restless,
    /// Under a collector that must be refused.
    Unreadable,
    /// With flattened value objects, which must be refused.
    Flat,
}

/// A choice at start-up: its name, its flags, and a line's start in `info` or `fields` that shows
/// that the JVM obeyed.
#[derive(Clone, Copy, PartialEq)]
pub struct Variant(pub &'static str, pub &'static str, pub &'static str);

const DEFAULT: Variant = Variant("default", "", "");
const WIDE: Variant = Variant(
    "wide pointers",
    "-XX:-UseCompressedOops -XX:-UseCompressedClassPointers",
    "klass pointers: wide",
);
const WIDE_32: Variant = Variant(
    "wide pointers, 32-byte alignment",
    "-XX:-UseCompressedOops -XX:-UseCompressedClassPointers -XX:ObjectAlignmentInBytes=32",
    "klass pointers: wide",
);
const WIDE_OOPS: Variant = Variant("wide oops", "-XX:-UseCompressedOops", "oops: wide");
const BASED: Variant =
    Variant("heap base", "-XX:HeapBaseMinAddress=68g", "oops: compressed, base 0x1");
const ALIGN_16: Variant =
    Variant("16-byte alignment", "-XX:ObjectAlignmentInBytes=16", "object alignment: 16");
const ALIGN_32: Variant =
    Variant("32-byte alignment", "-XX:ObjectAlignmentInBytes=32", "object alignment: 32");
const COMPACT: Variant =
    Variant("compact headers", "-XX:+UseCompactObjectHeaders", "klass pointers: in compact");
const UNSHARED: Variant = Variant("no sharing", "-Xshare:off", "");
const SHARED: Variant = Variant("sharing", "-Xshare:on", "");
const BIASED: Variant = Variant(
    "biased locks",
    "-XX:+UseBiasedLocking -XX:BiasedLockingStartupDelay=0",
    "flag\tUseBiasedLocking\tbool\ttrue",
);
const NO_TLABS: Variant = Variant("no TLABs", "-XX:-UseTLAB", "flag\tUseTLAB\tbool\tfalse");
const SMALL_TLABS: Variant = Variant("small TLABs", "-XX:TLABSize=2k", "");
const MONITORS: Variant =
    Variant("monitors only", "-XX:LockingMode=0", "flag\tLockingMode\tint\t0");
const STACK_LOCKS: Variant =
    Variant("stack locks", "-XX:LockingMode=1", "flag\tLockingMode\tint\t1");
const LIGHT_LOCKS: Variant =
    Variant("lightweight locks", "-XX:LockingMode=2", "flag\tLockingMode\tint\t2");
const FULL_HEADERS: Variant =
    Variant("full headers", "-XX:-UseCompactObjectHeaders", "klass pointers: compressed");
const GENERATIONAL: Variant =
    Variant("generational", "-XX:+ZGenerational", "flag\tZGenerational\tbool\ttrue");
const INTERPRETED: Variant = Variant("interpreted", "-XX:-UseCompiler", "");
const C1_ONLY: Variant = Variant("C1 only", "-XX:TieredStopAtLevel=1", "");
const IN_PLACE: Variant = Variant(
    "relocation in place",
    "-XX:+UnlockDiagnosticVMOptions -XX:+ZStressRelocateInPlace",
    "flag\tZStressRelocateInPlace\tbool\ttrue",
);
const PREVIEW: Variant = Variant("value classes", "--enable-preview", "");
const ZERO: Variant = Variant("Zero VM", "-zero", "flag\tUseCompiler\tbool\tfalse");
const CLIENT: Variant =
    Variant("client VM", "-client", "flag\tNeverActAsServerClassMachine\tbool\ttrue");

/// Its builds come and go, so it has no const table and no quick cell.
pub const EARLY_ACCESS: u32 = 28;

const COLLECTORS: [(u32, &[&str]); 8] = [
    (8, &["Serial", "Parallel", "CMS", "G1"]),
    (11, &["Serial", "Parallel", "CMS", "G1", "Epsilon"]),
    (17, &["Serial", "Parallel", "G1", "Shenandoah", "Epsilon", "Z"]),
    (21, &["Serial", "Parallel", "G1", "Shenandoah", "Epsilon", "Z"]),
    (25, &["Serial", "Parallel", "G1", "Shenandoah", "Epsilon", "Z"]),
    (26, &["Serial", "Parallel", "G1", "Shenandoah", "Epsilon", "Z"]),
    (27, &["Serial", "Parallel", "G1", "Shenandoah", "Epsilon", "Z"]),
    (EARLY_ACCESS, &["Serial", "Parallel", "G1", "Shenandoah", "Epsilon", "Z"]),
];

const VARIANTS: &[(u32, &str, Variant, Heap)] = &[
    (8, "CMS", WIDE, Heap::Settled),
    (8, "CMS", ALIGN_16, Heap::Settled),
    (8, "Parallel", BASED, Heap::Settled),
    (8, "Serial", NO_TLABS, Heap::Churning),
    (8, "Serial", SMALL_TLABS, Heap::Stepped),
    (8, "G1", BIASED, Heap::OnFirmware),
    (8, "Serial", ZERO, Heap::Settled),
    (11, "G1", ALIGN_32, Heap::Settled),
    (11, "Parallel", ZERO, Heap::Settled),
    (11, "Z", DEFAULT, Heap::Unreadable),
    (17, "G1", SHARED, Heap::Settled),
    (17, "G1", UNSHARED, Heap::Settled),
    (17, "Serial", BIASED, Heap::Settled),
    (17, "Shenandoah", BASED, Heap::OnFirmware),
    (17, "G1", DEFAULT, Heap::Orphaned),
    (17, "G1", ZERO, Heap::Settled),
    (17, "Serial", ZERO, Heap::Churning),
    (17, "Z", DEFAULT, Heap::OnFirmware),
    (17, "Z", DEFAULT, Heap::Orphaned),
    (17, "Z", IN_PLACE, Heap::Busy),
    (17, "Z", ALIGN_16, Heap::Settled),
    (21, "G1", WIDE, Heap::Settled),
    (21, "Serial", WIDE_32, Heap::Stepped),
    (21, "Parallel", ALIGN_16, Heap::Settled),
    (21, "Parallel", NO_TLABS, Heap::Churning),
    (21, "Serial", LIGHT_LOCKS, Heap::Settled),
    (21, "Shenandoah", DEFAULT, Heap::Orphaned),
    (21, "G1", ZERO, Heap::Settled),
    (21, "Z", DEFAULT, Heap::OnFirmware),
    (21, "Z", DEFAULT, Heap::Orphaned),
    (21, "Z", GENERATIONAL, Heap::OnFirmware),
    (21, "Z", GENERATIONAL, Heap::Churning),
    (21, "Z", GENERATIONAL, Heap::Orphaned),
    (21, "Z", GENERATIONAL, Heap::Busy),
    (25, "G1", COMPACT, Heap::OnFirmware),
    (25, "G1", COMPACT, Heap::Churning),
    (25, "Serial", COMPACT, Heap::Churning),
    (25, "Serial", COMPACT, Heap::Stepped),
    (25, "Shenandoah", COMPACT, Heap::Settled),
    (25, "Parallel", WIDE_OOPS, Heap::Settled),
    (25, "Serial", ALIGN_32, Heap::Settled),
    (25, "G1", BASED, Heap::Settled),
    (25, "G1", UNSHARED, Heap::Settled),
    (25, "Serial", MONITORS, Heap::Settled),
    (25, "Serial", STACK_LOCKS, Heap::Settled),
    (25, "G1", DEFAULT, Heap::Orphaned),
    (25, "Z", DEFAULT, Heap::OnFirmware),
    (25, "Z", DEFAULT, Heap::Orphaned),
    (25, "Z", COMPACT, Heap::Settled),
    (25, "Z", ALIGN_32, Heap::Settled),
    (25, "Z", NO_TLABS, Heap::Churning),
    (26, "G1", COMPACT, Heap::Settled),
    (26, "Parallel", WIDE, Heap::Settled),
    (26, "Z", DEFAULT, Heap::OnFirmware),
    (26, "Z", DEFAULT, Heap::Orphaned),
    (27, "G1", FULL_HEADERS, Heap::OnFirmware),
    (27, "Serial", FULL_HEADERS, Heap::Churning),
    (27, "Parallel", WIDE_OOPS, Heap::Settled),
    (27, "G1", DEFAULT, Heap::Orphaned),
    (27, "Serial", ZERO, Heap::Settled),
    (27, "Z", DEFAULT, Heap::OnFirmware),
    (27, "Z", DEFAULT, Heap::Orphaned),
    (27, "Z", IN_PLACE, Heap::Busy),
    (EARLY_ACCESS, "G1", FULL_HEADERS, Heap::OnFirmware),
    (EARLY_ACCESS, "G1", PREVIEW, Heap::Flat),
];

const THREAD_VARIANTS: &[(u32, &str, Variant, Heap)] = &[
    (8, "G1", BIASED, Heap::Stuck),
    (8, "Parallel", BASED, Heap::Stuck),
    (8, "Serial", ZERO, Heap::Stuck),
    (8, "Serial", C1_ONLY, Heap::Restless),
    (17, "Serial", INTERPRETED, Heap::Restless),
    (17, "G1", ZERO, Heap::Stuck),
    (21, "G1", WIDE, Heap::Stuck),
    (21, "Serial", LIGHT_LOCKS, Heap::Stuck),
    (21, "Z", GENERATIONAL, Heap::Stuck),
    (21, "Z", DEFAULT, Heap::Restless),
    (21, "Shenandoah", DEFAULT, Heap::Restless),
    (25, "G1", COMPACT, Heap::Stuck),
    (25, "Serial", MONITORS, Heap::Stuck),
    (25, "Serial", STACK_LOCKS, Heap::Stuck),
    (25, "Parallel", WIDE_OOPS, Heap::Restless),
    (25, "Serial", C1_ONLY, Heap::Restless),
    (25, "Z", DEFAULT, Heap::Restless),
    (27, "Serial", INTERPRETED, Heap::Restless),
    (27, "G1", FULL_HEADERS, Heap::Stuck),
];

const FOREIGN: &[(&str, &str, Variant, Heap)] = &[
    ("aarch64", "G1", DEFAULT, Heap::Settled),
    ("aarch64", "Z", DEFAULT, Heap::Settled),
    ("aarch64", "G1", DEFAULT, Heap::Stuck),
    ("s390x", "Serial", DEFAULT, Heap::Stuck),
    ("ppc64le", "Serial", DEFAULT, Heap::Stuck),
    ("i386", "Serial", DEFAULT, Heap::Stuck),
    ("s390x", "G1", DEFAULT, Heap::OnFirmware),
    ("s390x", "Serial", DEFAULT, Heap::Churning),
    ("ppc64le", "Parallel", DEFAULT, Heap::Settled),
    ("i386", "G1", DEFAULT, Heap::OnFirmware),
    ("i386", "Serial", DEFAULT, Heap::Churning),
    ("i386", "Serial", CLIENT, Heap::Settled),
];

/// Every release and every collector, and one other architecture.
const QUICK: &[&str] = &[
    "amd64 | 8 | CMS | default | collected",
    "amd64 | 11 | Parallel | default | allocating",
    "amd64 | 17 | Epsilon | default | collected",
    "amd64 | 17 | G1 | default | busy",
    "amd64 | 8 | Serial | default | stepped",
    "amd64 | 17 | Z | default | allocating, unloaded class",
    "amd64 | 21 | Shenandoah | default | collected",
    "amd64 | 21 | G1 | default | allocating",
    "amd64 | 25 | G1 | compact headers | collected, firmware too",
    "amd64 | 25 | Z | default | collected",
    "amd64 | 26 | Parallel | default | collected",
    "amd64 | 27 | G1 | default | allocating",
    "amd64 | 27 | Serial | Zero VM | collected",
    "amd64 | 11 | Serial | default | stuck",
    "amd64 | 25 | G1 | default | stuck",
    "amd64 | 27 | G1 | default | restless",
    "i386 | 17 | Serial | default | allocating",
];

pub fn all() -> Vec<Cell> {
    let mut native = [VARIANTS, THREAD_VARIANTS].concat();
    for (release, collectors) in COLLECTORS {
        for heap in [Heap::Settled, Heap::Churning, Heap::Busy, Heap::Stuck] {
            native.extend(collectors.iter().map(|&collector| (release, collector, DEFAULT, heap)));
        }
        native.push((release, "Serial", DEFAULT, Heap::Stepped));
        native.push((release, "G1", DEFAULT, Heap::Restless));
    }
    native.sort_by_key(|&(release, collector, variant, _)| {
        (release, collector, !variant.1.is_empty())
    });
    let native = native.into_iter().map(|cell| ("amd64", cell));
    let foreign = FOREIGN
        .iter()
        .map(|&(on, collector, variant, heap)| (on, (FOREIGN_RELEASE, collector, variant, heap)));
    let cells = native.chain(foreign).map(|(architecture, (release, collector, variant, heap))| {
        let cell = Cell { architecture, release, collector, variant, heap, is_quick: false };
        Cell { is_quick: QUICK.contains(&&*cell.to_string()), ..cell }
    });
    let cells: Vec<_> = cells.collect();
    assert_eq!(cells.iter().filter(|cell| cell.is_quick).count(), QUICK.len());
    cells
}

impl Cell {
    /// Its `java` with its flags, ready for the name of one of the `classes`.
    pub fn java(&self, classes: &Path) -> Command {
        let mut java = match self.architecture {
            "amd64" if self.variant == ZERO => {
                Command::new(sid_jdk(self.release).unwrap().join("bin/java"))
            }
            "amd64" => Command::new(jdk(self.release).unwrap().join("bin/java")),
            foreign => foreign_java(foreign).unwrap(),
        };
        java.current_dir(classes).args(["-cp", "zoo.jar"]);
        java.args(["-XX:+UnlockExperimentalVMOptions", "-XX:-PrintWarnings", "-Xms16m", "-Xmx48m"]);
        java.args((self.release > 8).then_some("-Xlog:disable"));
        java.args((self.release > 21).then_some("--sun-misc-unsafe-memory-access=allow"));
        java.arg(format!("-XX:+Use{}GC", self.collector.replace("CMS", "ConcMarkSweep")));
        java.args(self.variant.1.split_whitespace());
        java
    }

    /// Whether it runs the usual VM of its JDK, from which the const tables come.
    pub fn is_server_vm(&self) -> bool {
        ![ZERO, CLIENT].contains(&self.variant)
    }

    /// Whether hotcore knows its VM's frames.
    pub fn has_frames(&self) -> bool {
        ["amd64", "aarch64"].contains(&self.architecture) && self.variant != ZERO
    }

    /// Whether its row has this word.
    pub fn is_named(&self, word: &str) -> bool {
        self.to_string().split([' ', ',']).any(|it| it.eq_ignore_ascii_case(word))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { architecture, release, collector, variant: Variant(variant, ..), .. } = self;
        let heap = match self.heap {
            Heap::Settled => "collected",
            Heap::OnFirmware => "collected, firmware too",
            Heap::Churning => "allocating",
            Heap::Orphaned => "allocating, unloaded class",
            Heap::Busy => "busy",
            Heap::Stepped => "stepped",
            Heap::Stuck => "stuck",
            Heap::Restless => "restless",
            Heap::Unreadable | Heap::Flat => "idle",
        };
        write!(f, "{architecture} | {release} | {collector} | {variant} | {heap}")
    }
}
