//! Graal's nodes: from an object's header to its node class, its edges and its graph.
//!
//! ```
//! # hotcore_fixtures::SPARCV9_JDK11.open(|vm, _| {
//! # let start = hotcore_fixtures::SPARCV9_JDK11.address_of("graph.fib.0");
//! use hotcore::node::{EdgeKind, Node};
//!
//! let node = Node::new(vm.object(start)?)?;
//! assert_eq!(node.class().short_name()?.to_string(), "StartNode");
//!
//! let next = node.edges(EdgeKind::Successor)?.next().expect("a start has a successor")?;
//! assert!(next.name.is("next"));
//! assert_eq!(next.target.expect("it is set").class().short_name()?.to_string(), "If");
//! # Ok::<(), hotcore::oops::Error>(()) }).unwrap();
//! ```

mod class;
mod edges;
mod graph;
mod lookup;

pub use class::{EdgeKind, Member, Members, NodeClass, ShortName};
pub use edges::{Edge, Edges, Node};
pub use graph::Graph;
