//! ZGC's references, which carry a colour and may name a place that their object has left.
//!
//! ZGC moves objects while the program runs, and mends a reference only when it is next loaded or
//! marked through. The colour says whether that has happened since the last relocation began.

mod collector;
mod config;
mod forwarding;

pub(crate) use collector::{GRANULE_SHIFT, Generation, Zgc};
pub(super) use config::bind;
