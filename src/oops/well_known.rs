//! The classes and fields that the decoder itself knows by name.

use super::{BoundField, BoundKlass, Compression, Value};
use crate::memory::Address;

/// Graal's root package, as it has been named.
pub(super) const GRAAL: [&str; 3] =
    ["org/graalvm/compiler/", "jdk/graal/compiler/", "com/oracle/graal/"];

/// A class that is bound with its VM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KnownKlass {
    String,
    Node,
    NodeClass,
    NodeList,
    Edges,
    Graph,
}

impl KnownKlass {
    pub(super) const ALL: [Self; 6] =
        [Self::String, Self::Node, Self::NodeClass, Self::NodeList, Self::Edges, Self::Graph];

    /// Its name. That of a class of Graal's follows one of [`GRAAL`].
    pub(super) const fn name(self) -> &'static str {
        match self {
            Self::String => "java/lang/String",
            Self::Node => "graph/Node",
            Self::NodeClass => "graph/NodeClass",
            Self::NodeList => "graph/NodeList",
            Self::Edges => "graph/Edges",
            Self::Graph => "graph/Graph",
        }
    }
}

macro_rules! known_fields {
    ($($field:ident = $klass:ident . $name:literal,)*) => {
        /// A field that is bound with its VM.
        #[derive(Clone, Copy, Debug)]
        pub(crate) enum Known {
            $($field,)*
        }

        impl Known {
            pub(super) const ALL: [(Self, KnownKlass); [$($name),*].len()] =
                [$((Self::$field, KnownKlass::$klass)),*];

            #[inline(always)]
            pub(crate) const fn name(self) -> &'static str {
                match self {
                    $(Self::$field => $name,)*
                }
            }
        }
    };
}

known_fields! {
    StringValue = String."value",
    StringCoder = String."coder",
    NodeId = Node."id",
    NodeClass = Node."nodeClass",
    Clazz = NodeClass."clazz",
    ShortName = NodeClass."shortName",
    Inputs = NodeClass."inputs",
    Successors = NodeClass."successors",
    Data = NodeClass."data",
    Offsets = Edges."offsets",
    Names = Edges."names",
    DirectCount = Edges."directCount",
    ListNodes = NodeList."nodes",
    ListSize = NodeList."size",
    GraphNodes = Graph."nodes",
    GraphSize = Graph."nodesSize",
}

/// From a node's header to its `nodeClass` field, where both pointers are compressed and the bytes
/// are in the reader's order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NodeRoute {
    /// The entry for `Node` in the display of supers of a klass at the base of all klasses.
    pub display: Address,
    pub klass_shift: u32,
    pub node_klass: Address,
    pub field_offset: u64,
    pub oops: Compression,
}

/// The fields of `String` and of Graal's nodes and graphs, in one run of a VM.
///
/// A [`Binding`](super::Binding) has them. For any other [`Vm`](super::Vm), bind them as below. What
/// is not bound, such as a class that was loaded later, is found by its name at each use.
///
/// ```
/// # hotcore_fixtures::SPARCV9_JDK11.open(|vm, _| {
/// use hotcore::oops::WellKnown;
///
/// let well_known = WellKnown::bind(&vm);
/// let vm = vm.with_well_known(&well_known);
/// # });
/// ```
#[derive(Clone, Copy, Debug)]
pub struct WellKnown {
    pub(super) node_route: Option<NodeRoute>,
    pub(super) klasses: [Option<BoundKlass>; KnownKlass::ALL.len()],
    pub(super) fields: [Option<BoundField<Value>>; Known::ALL.len()],
}

impl WellKnown {
    pub(super) const NOTHING: Self =
        Self { node_route: None, klasses: [None; _], fields: [None; _] };
}
