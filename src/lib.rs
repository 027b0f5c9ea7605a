//! HotSpot's object model as a freestanding runtime core, for bare-metal SPARC and any host.
//!
//! This firmware opens the snapshot of a real SPARC JVM with a const table, follows its pointers from
//! a header to a klass to a Graal node class, and computes with a SPARC kind. It needs the feature `rt`.
//!
//! ```no_run
#![doc = include_str!("../examples/nodes.rs")]
//! ```
//!
//! Each module uses only those above it in this table. Turn the default features off to compile only
//! the modules that you name.
//!
//! | Module | Feature | Gives |
//! |---|---|---|
//! | `arch` | | Single SPARC instructions, on the target only |
//! | [`kind`] | `kinds` | SPARC's kinds and their exact arithmetic |
//! | [`memory`] | | Bytes, through raw pointers or a core's segments, in either byte order |
//! | `rt` | `rt`, not a default | Start-up, traps, console and timer for bare metal |
//! | `testing` | `rt` | Tests that run on bare metal |
//! | [`config`] | `decoder` | A VM's offsets: declarations, const tables and the VM's own tables |
//! | [`oops`] | `decoder` | Headers, klasses, fields, arrays and strings |
//! | [`node`] | `decoder` | Graal's node classes, edges and graphs |
//! | [`frame`] | `frames` | Truffle-style typed frames |
//! | [`heap`] | `decoder` | Walks and histograms |
//! | [`jvm`] | `decoder` | Opening a core or a snapshot |
//! | [`threads`] | `decoder` | Threads, stacks, locks, deadlocks and roots |
//! | [`define`] | `define` | Klasses, objects and graphs of a firmware's own |
//! | [`exec`] | `exec` | Running a Java program's graphs |
//! | [`monitor`] | `monitor` | The commands, written to `core::fmt::Write` |
//!
//! The crate never allocates: the caller supplies storage. It never panics or loops for ever on
//! bytes from a VM. By default it exports no global symbol.
#![no_std]
#![cfg_attr(bare_metal, feature(asm_experimental_arch, core_float_math))]
#![cfg_attr(all(cpu = "v9", feature = "rt-base"), feature(optimize_attribute))]
#![cfg_attr(
    all(bare_metal, threaded_code),
    feature(explicit_tail_calls),
    allow(incomplete_features)
)]

#[cfg(bare_metal)]
pub mod arch;
#[cfg(feature = "decoder")]
pub mod config;
#[cfg(feature = "define")]
pub mod define;
#[cfg(feature = "exec")]
pub mod exec;
#[cfg(feature = "frames")]
pub mod frame;
#[cfg(feature = "decoder")]
pub mod heap;
#[cfg(feature = "decoder")]
pub mod jvm;
#[cfg(feature = "kinds")]
pub mod kind;
pub mod memory;
#[cfg(feature = "monitor")]
pub mod monitor;
#[cfg(feature = "decoder")]
pub mod node;
#[cfg(feature = "decoder")]
pub mod oops;
#[cfg(feature = "rt-base")]
pub mod rt;
#[cfg(feature = "rt-base")]
pub mod testing;
#[cfg(feature = "decoder")]
pub mod threads;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/field-tables.md")]
#[doc = include_str!("../docs/own-klasses.md")]
struct Manual;
