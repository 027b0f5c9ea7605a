//! Klasses and objects of a firmware's own, in HotSpot's layout with the node class slot.
//!
//! A [`Space`] lays them out by [`HOTCORE`], so the decoder and the monitor read them as they read
//! a JVM's. [`Graphs`] adds node classes, nodes and graphs, and a [`Copier`] brings objects over
//! from any VM.
//!
//! ```
//! use hotcore::define::{Graphs, NodeSpec, Space};
//! use hotcore::memory::Buffer;
//! use hotcore::monitor::{Command, Monitor};
//! use hotcore::{heap::Tally, oops::Encoding, oops::Value};
//!
//! let mut bytes = [0; 32 << 10];
//! let mut space = Space::in_buffer(Buffer::in_place(&mut bytes), 24 << 10, Encoding::WIDE)?;
//! let mut graphs = Graphs::new(&mut space)?;
//! let sensor = graphs.class(NodeSpec { data: &[("pin", "I")], ..NodeSpec::new("SensorNode") })?;
//! let add = graphs.class(NodeSpec { inputs: &["x", "y"], ..NodeSpec::new("AddNode") })?;
//!
//! let graph = graphs.graph("twice")?;
//! let pin = Value::Object(graphs.add(graph, sensor, &[("pin", Value::Int(7))])?);
//! graphs.add(graph, add, &[("x", pin), ("y", pin)])?;
//!
//! let (mut tallies, mut out) = ([Tally::EMPTY; 64], String::new());
//! let mut monitor = Monitor::new(space.vm(), space.heap(), &mut tallies);
//! monitor.run(&Command::Graph { at: graph, dot: false }, &mut out, &mut String::new()).unwrap();
//! assert_eq!(out, "0 Sensor\n1 Add x=0 y=0\n");
//! # Ok::<(), hotcore::define::DefineError>(())
//! ```

mod array_klass;
mod assignment;
mod class;
mod class_spec;
mod copy;
mod error;
mod forwarding;
mod graphs;
mod klass;
mod object;
mod slot;
mod space;

pub use class_spec::ClassSpec;
pub use copy::{Copier, Reach};
pub use error::DefineError;
pub use forwarding::Forward;
pub use graphs::{Graphs, NodeSpec};
pub use slot::Slot;
pub use space::Space;

use crate::config::Layout;
// `HOTCORE` lists what the decoder reads. What is only written comes from the table that it extends.
use crate::config::tables::{HOTCORE, SPARC_11};

/// The layout of every [`Space`].
pub const LAYOUT: &Layout = &Layout::from_const(&HOTCORE);

type Result<T, E = DefineError> = core::result::Result<T, E>;

/// The size of a pointer in [`LAYOUT`].
const WORD: u64 = LAYOUT.word_size();
static_assertions::const_assert_eq!(WORD, 8);

/// Text in UTF-16 that can be read more than once.
trait Units: Iterator<Item = u16> + Clone {}

impl<T: Iterator<Item = u16> + Clone> Units for T {}
