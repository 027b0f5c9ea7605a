//! Opening a method's graph, and verifying the edges that all nodes have in common.

use core::fmt;

use super::fields::Fields;
use super::nodes::{Node, NodeClasses, Part, Role};
use super::operand::{Block, Constant, Operand, Variable};
use crate::exec::image::bytes::List;
use crate::exec::image::classes::require_klass;
use crate::exec::image::error::{Result, VerifyError, require};
use crate::exec::image::method::{Method, Signature};
use crate::exec::image::program::Program;
use crate::frame::FrameSlotKind as Kind;
use crate::memory::{Address, Memory};
use crate::oops::BasicType;

/// A program with its node classes bound. It takes some 8 KB, so make one and lend it out.
pub struct Graphs<'p> {
    pub(super) program: &'p Program<'p>,
    classes: NodeClasses<'p>,
    pub(super) fields: Fields<'p>,
    most_ids: usize,
}

impl<'p> Graphs<'p> {
    /// Finds the program's graphs. Each node class is decoded once, when it is first needed.
    pub fn bind(program: &'p Program<'p>) -> Result<Self> {
        let mut most_ids = 0;
        for method in program.methods() {
            most_ids = most_ids.max(nodes_of(program, &method?)?.unwrap_or_default().len());
        }
        let classes = NodeClasses::new(program)?;
        Ok(Self { program, classes, fields: Fields::new(), most_ids })
    }

    /// Indexes the program's fields at the start of `memory`, and returns the rest. Without that, a
    /// class with many fields is searched for each.
    pub(crate) fn index_fields<'m: 'p>(&mut self, memory: &'m mut [u64]) -> &'m mut [u64] {
        self.fields.index(self.program.image(), memory)
    }

    /// The greatest [`Graph::ids`] of any method, to size a table that serves them all.
    pub const fn most_ids(&self) -> usize {
        self.most_ids
    }

    /// The graph of one of the program's methods. A native method has none.
    pub fn of(&self, method: &Method<'_>) -> Result<Option<Graph<'_>>> {
        let (program, at) = (self.program, method.address);
        let Some(order) = nodes_of(program, method)? else { return Ok(None) };
        let slots = program.bytes().bytes_in(at + program.classes.method.slots)?;
        let signature = program.signature(at)?;
        require(slots.starts_with(signature.ordinals), at, "a frame has its parameters first")?;
        require(slots.len() <= Graph::MAX_SLOTS, at, "a frame has at most 7,800 slots")?;
        Ok(Some(Graph { graphs: self, method: at, signature, order, slots }))
    }
}

fn nodes_of<'p>(program: &Program<'p>, method: &Method<'_>) -> Result<Option<List<'p>>> {
    let (bytes, fields) = (program.bytes(), &program.classes.graph);
    let graph = bytes.reference(method.address + program.classes.method.graph)?;
    let Some(graph) = graph.non_null() else { return Ok(None) };
    require_klass(bytes, graph, fields.klass)?;
    let size = bytes.load::<u32>(graph + fields.size)? as usize;
    require(size <= Graph::MAX_IDS, method.address, "a graph has at most 32,767 nodes")?;
    let nodes = bytes.list_in(graph + fields.nodes)?.first(size);
    nodes.map(Some).ok_or(VerifyError::Invalid(graph, "a graph has all its nodes"))
}

/// The code of one method. [`statements`](Self::statements) reads it.
pub struct Graph<'g> {
    pub(super) graphs: &'g Graphs<'g>,
    pub(super) method: Address,
    pub(super) signature: Signature<'g>,
    /// The nodes by id, which is the order of their schedule.
    order: List<'g>,
    slots: &'g [u8],
}

impl<'g> Graph<'g> {
    /// The most that [`ids`](Self::ids) can be.
    pub const MAX_IDS: usize = i16::MAX as usize;
    /// The most that [`slots`](Self::slots) can be.
    pub const MAX_SLOTS: usize = 7800;

    /// The id of each of its statements, blocks and variables is below this.
    pub const fn ids(&self) -> usize {
        self.order.len()
    }

    /// How many slots its frame has. Parameter *n* arrives in slot *n*.
    pub const fn slots(&self) -> usize {
        self.slots.len()
    }

    /// The node that has this id, if there are so many.
    #[inline(always)]
    pub(super) fn numbered(&self, id: usize) -> Result<Option<Node<'g>>> {
        let Some(at) = self.order.get(id) else { return Ok(None) };
        let check = |own_id| require(own_id == id, at, "a node stands at its own id");
        self.graphs.classes.node(at, check).map(Some)
    }

    /// The node at `at`, which must be one of this graph's.
    pub(super) fn node(&self, at: Address) -> Result<Node<'g>> {
        self.inlined_node(at)
    }

    /// The same, for the busiest callers. They then keep the node in registers.
    #[inline(always)]
    fn inlined_node(&self, at: Address) -> Result<Node<'g>> {
        let check = |id| require(self.order.get(id) == Some(at), at, "an edge stays in its graph");
        self.graphs.classes.node(at, check)
    }

    pub(super) fn edge(&self, node: &Node<'g>, part: Part) -> Result<Node<'g>> {
        self.node(node.required(part)?)
    }

    /// A list of edges.
    pub(super) fn list(&self, node: &Node<'g>, part: Part) -> Result<List<'g>> {
        let (program, list) = (self.graphs.program, node.required(part)?);
        let (bytes, fields) = (program.bytes(), &program.classes.node_list);
        require_klass(bytes, list, fields.klass)?;
        let size = bytes.load::<u32>(list + fields.size)? as usize;
        bytes
            .list_in(list + fields.nodes)?
            .first(size)
            .ok_or(node.breaks("a list has all its edges"))
    }

    /// The numbers in an `int[]`.
    pub(super) fn ints(&self, node: &Node<'g>, part: Part) -> Result<&'g [[u8; 4]]> {
        Ok(self.graphs.program.bytes().elements(node.required(part)?, BasicType::Int)?)
    }

    pub(super) fn block(&self, at: Address) -> Result<Block> {
        let node = self.inlined_node(at)?;
        node.require(node.role().begins_block(), "control goes to the start of a block")?;
        Ok(Block(node.id))
    }

    pub(super) fn holds(&self, slot: u32, kind: Kind) -> bool {
        kind != Kind::Illegal && self.slots.get(slot as usize) == Some(&(kind as u8))
    }

    /// The variable of a node that must have `kind`, unless it has no slot.
    #[inline]
    pub(super) fn variable(&self, node: &Node<'g>, kind: Kind) -> Result<Option<Variable>> {
        node.require(node.kind == kind, "a value has the kind that its user needs")?;
        let Some(slot) = node.slot() else { return Ok(None) };
        node.require(self.holds(slot, kind), "a slot has its value's kind")?;
        Ok(Some(Variable { id: node.id, slot: slot as u16, kind }))
    }

    /// A node's value, which must have `kind`.
    #[inline(always)]
    fn operand(&self, value: &Node<'g>, kind: Kind) -> Result<Operand> {
        match self.variable(value, kind)? {
            variable if value.role() == Role::Constant => {
                Ok(Operand::Constant(self.constant(value)?, variable))
            }
            Some(variable) if value.role().has_value() => Ok(Operand::Variable(variable)),
            _ => Err(value.breaks("a value that is used has a slot")),
        }
    }

    /// The value of the node at `at`, which must have `kind` if one is given.
    #[inline(never)]
    pub(super) fn value(&self, at: Address, kind: Option<Kind>) -> Result<Operand> {
        let value = self.inlined_node(at)?;
        self.operand(&value, kind.unwrap_or(value.kind))
    }

    /// The value at the end of an edge, which must have `kind`.
    pub(super) fn input(&self, node: &Node<'g>, part: Part, kind: Kind) -> Result<Operand> {
        self.value(node.required(part)?, Some(kind))
    }

    /// The value at the end of an edge, whatever its kind.
    pub(super) fn any_input(&self, node: &Node<'g>, part: Part) -> Result<Operand> {
        self.value(node.required(part)?, None)
    }

    #[inline]
    pub(super) fn constant(&self, node: &Node<'g>) -> Result<Constant> {
        let bits = || node.data::<u64>(Part::Bits);
        Ok(match node.kind {
            Kind::Int => Constant::Int(bits()? as i32),
            Kind::Long => Constant::Long(bits()?.cast_signed()),
            Kind::Float => Constant::Float(f32::from_bits(bits()? as u32)),
            Kind::Double => Constant::Double(f64::from_bits(bits()?)),
            Kind::Object => Constant::Object(match node.reference(Part::Object)? {
                Address::NULL => Address::NULL,
                at => self.graphs.program.own_object(at)?,
            }),
            _ => return Err(node.breaks("a constant has a kind")),
        })
    }
}

impl fmt::Debug for Graphs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Graphs").field(self.program.image()).finish()
    }
}

impl fmt::Debug for Graph<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Graph").field(&self.method).finish()
    }
}
