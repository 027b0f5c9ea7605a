//! The graph of a heap's objects: what is reachable, by which chains, and what each object retains.
//!
//! Objects are numbered, and each fact about them is one array. Edges are not stored: the heap has them.

mod chain;
mod chain_text;
mod dominators;
mod edges;
mod folding;
mod forest;
mod holders;
mod index;
mod live;
mod naming;
mod node;
mod objects;
mod paths;
mod report;
mod retention;
mod semidominators;
#[cfg(test)]
mod tests;
mod traced;

pub use chain::{Chain, Holder, Named, Origin, Paths, Retained, Size, Step, TopHolders, Via};
pub use holders::top_holders;
pub use live::live_histogram;
pub use node::Strength;
pub use paths::{Referrers, paths};
pub use report::Report;
pub use retention::{Retention, retained};
pub use traced::Graph;
