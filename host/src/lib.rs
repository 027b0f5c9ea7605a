//! Opens cores, snapshots and live processes for [hotcore]'s decoder.
//!
//! [`open`] takes a core or a snapshot, plain or compressed, or the id of a process. This prints the
//! class of an object:
//!
//! ```
//! # std::env::set_current_dir("../tests/vms/sparcv9-jdk8")?;
//! let jvm = hotcore_host::open("snapshot.xz")?;
//! let vm = jvm.vm();
//! let class = vm.object("0x7bf592d78".parse()?)?.klass().name()?;
//! println!("{class}");
//! # assert_eq!(class.to_string(), "Zoo$Owl");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Decode objects and klasses | [`Jvm::vm`] |
//! | Walk the heap | [`Jvm::heap`] |
//! | Count objects by class, on all cores | [`Jvm::histogram`] |
//! | Find who holds the memory | [`Jvm::top_holders`], [`Jvm::retained`], [`Jvm::paths`] |
//! | Write a snapshot, or a heap dump for other tools | [`Jvm::write_snapshot`], [`Jvm::write_hprof`] |
//! | Find a moved core's files, or be told of progress | [`Source`] |
//! | Print what the `hotcore` tool prints | [`Source::run`] |
//!
//! The library prints nothing. Progress and warnings go to an [`Observer`], if there is one.

mod allocating;
mod attach;
mod cached_segments;
mod commands;
mod const_table;
mod contents;
mod elf_writer;
mod error;
mod file;
mod filter;
mod graph;
mod histogram;
mod hprof;
mod jvm;
mod klass_table;
mod leaks;
mod live;
mod mappings;
mod observer;
mod omitted;
mod parallel;
pub mod paths;
mod reach;
mod registers;
mod roots;
mod snapshot;
mod source;
mod spans;
mod sweep;
mod threads;
mod uncached;
pub mod unnamed_file;
mod view;
pub mod whole_file;

pub use const_table::TableOptions;
pub use error::{Error, Result};
pub use file::exit_when_a_file_shrinks;
pub use graph::{
    Chain, Holder, Named, Origin, Paths, Retained, Size, Step, Strength, TopHolders, Via,
};
pub use histogram::ClassHistogram;
pub use hotcore;
pub use hprof::HeapDump;
pub use jvm::Jvm;
pub use leaks::GraphQuestion;
pub use observer::{Observer, Task};
pub use source::{Source, open};
