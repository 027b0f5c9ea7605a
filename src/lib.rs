//! HotSpot's object model as a freestanding runtime core, for bare-metal SPARC V9 and any host.
//!
//! One path runs through the crate, and each module uses only those before it:
//!
//! | Module | Gives |
//! |---|---|
//! | [`memory`] | Bytes, through raw pointers or a core's segments, in either byte order |
//! | [`config`] | A VM's offsets: declarations, const tables and the VM's own tables |
//! | [`oops`] | Headers, klasses, fields, arrays and strings |
//! | [`kind`] | SPARC's kinds and their exact arithmetic |
//! | [`frame`] | Truffle-style typed frames |
//! | [`heap`] | Walks and histograms |
//! | [`node`] | Graal's node classes, edges and graphs |
//! | [`define`] | Klasses, objects and graphs of a firmware's own |
//! | [`exec`] | Running a Java program's graphs |
//! | [`monitor`] | The commands, written to `core::fmt::Write` |
//!
//! The crate never allocates: the caller supplies storage. It never panics or loops for ever on
//! bytes from a VM. By default it exports no global symbol; the `rt` feature adds the bare-metal
//! runtime.
#![no_std]
#![cfg_attr(cpu = "v9", feature(asm_experimental_arch, core_float_math))]
#![cfg_attr(
    all(cpu = "v9", threaded_code),
    feature(explicit_tail_calls),
    allow(incomplete_features)
)]

#[cfg(cpu = "v9")]
pub mod arch;
pub mod config;
pub mod define;
pub mod exec;
pub mod frame;
pub mod heap;
pub mod jvm;
pub mod kind;
pub mod memory;
pub mod monitor;
pub mod node;
pub mod oops;
#[cfg(feature = "rt-base")]
pub mod rt;
#[cfg(feature = "rt-base")]
pub mod testing;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/field-tables.md")]
struct Manual;
