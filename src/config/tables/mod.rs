//! The bundled const tables. `hotcore table` wrote each of a real build from that VM's own.

use super::{Arch, ConstTable};

/// JDK 8 on SPARC V9.
pub const SPARC_8: ConstTable = ConstTable::new(include_str!("sparc-8.tsv"));
/// JDK 11 on SPARC V9.
pub const SPARC_11: ConstTable = ConstTable::new(include_str!("sparc-11.tsv"));
/// JDK 8 on x86-64.
pub const AMD64_8: ConstTable = ConstTable::new(include_str!("amd64-8.tsv"));
/// JDK 11 on x86-64.
pub const AMD64_11: ConstTable = ConstTable::new(include_str!("amd64-11.tsv"));
/// JDK 17 on x86-64.
pub const AMD64_17: ConstTable = ConstTable::new(include_str!("amd64-17.tsv"));
/// JDK 21 on x86-64.
pub const AMD64_21: ConstTable = ConstTable::new(include_str!("amd64-21.tsv"));
/// JDK 25 on x86-64.
pub const AMD64_25: ConstTable = ConstTable::new(include_str!("amd64-25.tsv"));
/// JDK 26 on x86-64.
pub const AMD64_26: ConstTable = ConstTable::new(include_str!("amd64-26.tsv"));
/// JDK 27 on x86-64.
pub const AMD64_27: ConstTable = ConstTable::new(include_str!("amd64-27.tsv"));
/// JDK 17 on 64-bit Arm.
pub const AARCH64_17: ConstTable = ConstTable::new(include_str!("aarch64-17.tsv"));
/// JDK 17 on IBM Z.
pub const S390X_17: ConstTable = ConstTable::new(include_str!("s390x-17.tsv"));
/// JDK 17 on little-endian POWER.
pub const PPC64LE_17: ConstTable = ConstTable::new(include_str!("ppc64le-17.tsv"));
/// JDK 17 on 32-bit x86.
pub const I386_17: ConstTable = ConstTable::new(include_str!("i386-17.tsv"));

/// Every table of a real build.
pub const ALL: &[ConstTable] = &[
    SPARC_8, SPARC_11, AMD64_8, AMD64_11, AMD64_17, AMD64_21, AMD64_25, AMD64_26, AMD64_27,
    AARCH64_17, S390X_17, PPC64LE_17, I386_17,
];

/// hotcore's own layout, which no JVM has: [`SPARC_11`]'s object model, with
/// `InstanceKlass::_graal_node_class` added at the end of the klass.
pub const HOTCORE: ConstTable = ConstTable::new(include_str!("hotcore.tsv"));

/// What no VM exports of its architecture's frames and registers. Each table holds from its release
/// on, and the latest release of an architecture comes first.
pub const FRAMES: [ConstTable; 5] = [
    ConstTable::new(include_str!("frames/sparc-8.tsv")),
    ConstTable::new(include_str!("frames/amd64-9.tsv")),
    ConstTable::new(include_str!("frames/amd64-8.tsv")),
    ConstTable::new(include_str!("frames/aarch64-9.tsv")),
    ConstTable::new(include_str!("frames/aarch64-8.tsv")),
];

impl ConstTable {
    /// The bundled table of an architecture and release, if there is one.
    pub const fn find(arch: Arch, release: u32) -> Option<Self> {
        let mut list = ALL;
        while let [table, rest @ ..] = list {
            if table.arch() as u8 == arch as u8 && table.release() == release {
                return Some(*table);
            }
            list = rest;
        }
        None
    }

    /// The bundled table of an architecture and release.
    ///
    /// # Panics
    ///
    /// If there is none. In a `const` that is a compile error.
    pub const fn of(arch: Arch, release: u32) -> Self {
        Self::find(arch, release).expect("no const table has this architecture and release")
    }
}

// What JDK 11's SPARC port and `Unsafe` say of themselves, independently of the tables.
static_assertions::const_assert_eq!(SPARC_11.constant("STACK_BIAS"), 2047);
static_assertions::const_assert_eq!(SPARC_11.offset("oopDesc::_metadata._compressed_klass"), 8);
static_assertions::const_assert_eq!(
    HOTCORE.offset("InstanceKlass::_graal_node_class"),
    SPARC_11.size("InstanceKlass")
);
