//! Opening the JVM in a core or a snapshot, in one call.
//!
//! ```
//! # let bytes = hotcore_fixtures::SPARCV9_JDK8.snapshot.to_vec();
//! use hotcore::jvm::{Jvm, Storage};
//!
//! let mut storage = Storage::for_snapshot();
//! let jvm = Jvm::open(&bytes, &mut storage)?;
//! let owl = jvm.vm().object("0x7bf592d78".parse()?)?.klass().name()?.to_string();
//! assert_eq!(owl, "Zoo$Owl");
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```
//!
//! [`Jvm`] takes the bytes of a plain ELF file. The crate `hotcore-host` also opens compressed
//! files and live processes. For memory of any other sort, give its tables to [`Attached::to`].

mod attached;
mod error;
mod open;
mod tables;

pub use attached::{Attached, TableInUse};
pub use error::OpenError;
pub use open::{Jvm, Storage};
pub use tables::find_tables;
