//! Walking a collector's heap, in a JVM that was stopped at any moment.
//!
//! A [`Heap`] gives the [`Area`]s that hold objects back to back. [`walk`] shows each object in one
//! to a [`Visitor`], and a [`Histogram`] is the visitor that counts them by class. What cannot be
//! read is stepped over where that is sound, and comes back as [`Skipped`].

mod area;
mod blank;
mod claims;
mod collector;
mod config;
mod counted;
mod error;
mod extent;
mod garbage;
mod handles;
mod header_key;
mod histogram;
mod inventory;
mod listing;
mod load_order;
mod marks;
mod reach;
mod recovery;
mod region_areas;
mod regions;
mod skim;
#[cfg(cpu = "v9")]
mod skim_v9;
mod skipped;
mod spaces;
mod threads;
mod tlabs;
mod unloaded;
mod walk;
mod zgc;

pub use area::Area;
pub use collector::Collector;
pub use config::HeapConfig;
pub use error::HeapError;
pub use extent::{Findings, Heap};
pub use histogram::{Histogram, Tally};
pub use inventory::{Entry, Inventory};
pub use reach::{Reach, Reached};
pub use skipped::{Reason, Skipped};
pub use threads::Thread;
pub(crate) use walk::walk_noting;
pub use walk::{Visitor, walk};
pub use zgc::HeldReferences;
