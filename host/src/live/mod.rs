//! Reading a live JVM: from a copy of its data, or in place while it is paused.

mod budget;
mod buffer;
mod copy;
mod direct_buffers;
mod in_place;
mod library;
mod part;
mod pause;
mod plan;
mod process;
mod remote;
mod running;

pub use self::budget::PauseBudget;
pub use self::copy::{Need, ProcessCopy};
pub use self::in_place::read_in_place;
