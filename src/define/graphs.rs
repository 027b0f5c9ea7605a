//! Node classes, nodes and graphs of a firmware's own.

use super::class_spec::Group;
use super::{ClassSpec, Result, Space};
use crate::memory::{Address, Memory, MemoryMut};
use crate::node::Graph;
use crate::oops::{BasicType, BoundField, Error, Klass, Value};

const NODE: &str = "Lorg/graalvm/compiler/graph/Node;";
const NODES: &str = "[Lorg/graalvm/compiler/graph/Node;";
const LIST: &str = "Lorg/graalvm/compiler/graph/NodeList;";
const EDGES: &str = "Lorg/graalvm/compiler/graph/Edges;";
const STRING: &str = "Ljava/lang/String;";

/// A class of nodes to define.
#[derive(Clone, Copy, Debug, Default)]
pub struct NodeSpec<'a> {
    /// The class's name. Its nodes print as the simple name less `Node`.
    pub name: &'a str,
    /// The fields that each hold one input.
    pub inputs: &'a [&'a str],
    /// The fields that each hold a [`list`](Graphs::list) of inputs.
    pub input_lists: &'a [&'a str],
    /// The fields that each hold one successor.
    pub successors: &'a [&'a str],
    /// The fields that each hold a list of successors.
    pub successor_lists: &'a [&'a str],
    /// The other fields, as name and descriptor.
    pub data: &'a [(&'a str, &'a str)],
}

impl<'a> NodeSpec<'a> {
    /// A class with no edges and no data.
    pub fn new(name: &'a str) -> Self {
        Self { name, ..Self::default() }
    }
}

/// Builds graphs in a [`Space`]. The [module](super) has an example.
///
/// Its base classes have Graal's names, and those of Graal's fields that a reader needs.
#[derive(Debug)]
pub struct Graphs<'s, M> {
    space: &'s mut Space<M>,
    node: Address,
    node_class: Address,
    edges: Address,
    list: Address,
    graph: Address,
    node_id: BoundField<i32>,
    node_graph: BoundField<Address>,
    list_nodes: BoundField<Address>,
    list_size: BoundField<i32>,
    /// Those of the graph that was last added to. A copied graph has another class than `graph`.
    graph_fields: GraphFields,
}

#[derive(Clone, Copy, Debug)]
struct GraphFields {
    nodes: BoundField<Address>,
    size: BoundField<i32>,
}

impl GraphFields {
    fn of(klass: Klass<'_, impl Memory>) -> Result<Self, Error> {
        Ok(Self { nodes: klass.bind_field("nodes")?, size: klass.bind_field("nodesSize")? })
    }
}

impl<'s, M: MemoryMut> Graphs<'s, M> {
    /// Defines the base classes in `space`.
    pub fn new(space: &'s mut Space<M>) -> Result<Self> {
        let mut class = |name, fields| space.class(ClassSpec { fields, ..ClassSpec::new(name) });
        let node = class(
            "org/graalvm/compiler/graph/Node",
            &[("id", "I"), ("graph", "Lorg/graalvm/compiler/graph/Graph;")],
        )?;
        let node_class = class(
            "org/graalvm/compiler/graph/NodeClass",
            &[
                ("clazz", "Ljava/lang/Class;"),
                ("shortName", STRING),
                ("inputs", EDGES),
                ("successors", EDGES),
                ("data", EDGES),
            ],
        )?;
        let edges = class(
            "org/graalvm/compiler/graph/Edges",
            &[("offsets", "[J"), ("names", "[Ljava/lang/String;"), ("directCount", "I")],
        )?;
        let list =
            class("org/graalvm/compiler/graph/NodeList", &[("nodes", NODES), ("size", "I")])?;
        let graph = class(
            "org/graalvm/compiler/graph/Graph",
            &[("name", STRING), ("nodes", NODES), ("nodesSize", "I")],
        )?;
        let vm = space.vm();
        let (base, graph_fields) = (vm.klass(node)?, GraphFields::of(vm.klass(graph)?)?);
        let (node_id, node_graph) = (base.bind_field("id")?, base.bind_field("graph")?);
        let (list_nodes, list_size) =
            (vm.klass(list)?.bind_field("nodes")?, vm.klass(list)?.bind_field("size")?);
        Ok(Self {
            space,
            node,
            node_class,
            edges,
            list,
            graph,
            node_id,
            node_graph,
            list_nodes,
            list_size,
            graph_fields,
        })
    }

    /// The space, to make a node's data or to set an edge to a later node.
    pub const fn space(&mut self) -> &mut Space<M> {
        self.space
    }

    /// Defines a class of nodes with its `NodeClass` object in the slot, and returns its klass.
    pub fn class(&mut self, spec: NodeSpec<'_>) -> Result<Address> {
        let nodes = spec.inputs.iter().chain(spec.successors).map(|&name| (name, NODE));
        let lists = spec.input_lists.iter().chain(spec.successor_lists).map(|&name| (name, LIST));
        let fields = nodes.chain(lists).chain(spec.data.iter().copied());
        let class = ClassSpec { superclass: Some(self.node), ..ClassSpec::new(spec.name) };
        let klass = self.space.class_with(class, fields.map(|field| (field, Group::Instance)))?;
        let mut edges = |direct: &[_], lists: &[_]| {
            self.members(klass, direct.iter().chain(lists).copied(), direct.len())
        };
        let fields = [
            ("inputs", edges(spec.inputs, spec.input_lists)?),
            ("successors", edges(spec.successors, spec.successor_lists)?),
            ("data", self.members(klass, spec.data.iter().map(|it| it.0), spec.data.len())?),
            ("clazz", Value::Object(self.space.mirror(klass)?)),
        ];
        let node_class = self.space.instance(self.node_class, &fields)?;
        self.space.set_node_class(klass, node_class)?;
        Ok(klass)
    }

    fn members<'a>(
        &mut self,
        klass: Address,
        members: impl Iterator<Item = &'a str> + Clone,
        direct: usize,
    ) -> Result<Value> {
        let (space, count) = (&mut *self.space, members.clone().count() as u32);
        let longs = space.primitive_array_klass(BasicType::Long)?;
        let strings = space.array_klass(space.string_klass())?;
        let (offsets, names) = (space.array(longs, count)?, space.array(strings, count)?);
        for (member, index) in members.zip(0..) {
            let (offset, name) = (space.slot(klass, member)?.offset(), space.string(member)?);
            space.set_element(offsets, index, Value::Long(offset.cast_signed()))?;
            space.set_element(names, index, Value::Object(name))?;
        }
        let fields = [
            ("offsets", Value::Object(offsets)),
            ("names", Value::Object(names)),
            ("directCount", Value::Int(direct as i32)),
        ];
        space.instance(self.edges, &fields).map(Value::Object)
    }

    /// A new, empty graph.
    pub fn graph(&mut self, name: &str) -> Result<Address> {
        self.graph_with_room(name, 8)
    }

    /// The same, with room for `nodes` before its array must be replaced by a larger one.
    pub fn graph_with_room(&mut self, name: &str, nodes: u32) -> Result<Address> {
        let fields = [("name", self.space.string(name)?), ("nodes", self.nodes(nodes.max(1))?)];
        self.space.instance(self.graph, &fields.map(|(name, at)| (name, Value::Object(at))))
    }

    /// Adds a node of `klass` to `graph` under the next id, with these edges and data set.
    pub fn add(
        &mut self,
        graph: Address,
        klass: Address,
        fields: &[(&'static str, Value)],
    ) -> Result<Address> {
        let vm = self.space.vm();
        if vm.klass(klass)?.superclass()?.map(|it| it.address()) != Some(self.node) {
            return Err(Error::Expected(self.space.mirror(klass)?, &"a class of nodes").into());
        }
        self.space.klass_of(graph)?;
        let object = vm.object(graph)?;
        if !object.is_a(&self.graph_fields.nodes.holder())? {
            self.graph_fields = GraphFields::of(Graph::new(object)?.object().klass())?;
        }
        let GraphFields { nodes: nodes_field, size } = self.graph_fields;
        let (id, old) = (object.read(&size)?, vm.object(object.read(&nodes_field)?)?.as_array()?);
        let old = old.ok_or(Error::BadField("nodes"))?;
        let (mut nodes, capacity) = (old.object().address(), old.len());
        if id.cast_unsigned() == capacity {
            let full = core::mem::replace(&mut nodes, self.nodes(capacity * 2)?);
            for index in 0..capacity {
                let node = self.space.vm().reference(self.space.element(full, index)?.0)?;
                self.space.store_element(nodes, index, Value::Object(node))?;
            }
            self.space.store(graph + nodes_field.offset(), Value::Object(nodes))?;
        }
        // The classes of the node and the graph are checked above, so these stores need no check.
        let node = self.space.instance(klass, fields)?;
        self.space.store(node + self.node_id.offset(), Value::Int(id))?;
        self.space.store(node + self.node_graph.offset(), Value::Object(graph))?;
        self.space.store_element(nodes, id.cast_unsigned(), Value::Object(node))?;
        self.space.store(graph + size.offset(), Value::Int(id + 1))?;
        Ok(node)
    }

    /// A list of edges, as the value of a list field.
    pub fn list(&mut self, targets: &[Address]) -> Result<Value> {
        let size = u32::try_from(targets.len()).unwrap_or(u32::MAX);
        let nodes = self.nodes(size)?;
        for (&target, index) in targets.iter().zip(0..) {
            match self.is_own_node(target)? {
                true => self.space.store_element(nodes, index, Value::Object(target))?,
                // Null and copied nodes pass the slower check, by name.
                false => self.space.set_element(nodes, index, Value::Object(target))?,
            }
        }
        let list = self.space.instance(self.list, &[])?;
        self.space.store(list + self.list_nodes.offset(), Value::Object(nodes))?;
        self.space.store(list + self.list_size.offset(), Value::Int(size.cast_signed()))?;
        Ok(Value::Object(list))
    }

    fn is_own_node(&self, object: Address) -> Result<bool> {
        let Some(object) = object.non_null() else { return Ok(false) };
        let vm = self.space.vm();
        Ok(vm.klass(self.space.klass_of(object)?)?.extends(&self.node_id.holder())?)
    }

    fn nodes(&mut self, length: u32) -> Result<Address> {
        let klass = self.space.array_klass(self.node)?;
        self.space.array(klass, length)
    }
}
