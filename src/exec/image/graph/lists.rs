//! The parts of statements that have any length. They are read in place.

use super::nodes::{Node, Part, Role};
use super::operand::{Block, Operand, Variable};
use super::reader::Graph;
use crate::exec::image::bytes::List;
use crate::exec::image::error::Result;
use crate::exec::image::method::kind_of;
use crate::frame::FrameSlotKind as Kind;
use crate::memory::Address;

/// The arguments of a call or an exception. Each is verified as it is read.
#[derive(Clone, Debug)]
pub struct Arguments<'g> {
    graph: &'g Graph<'g>,
    values: List<'g>,
    /// The ordinals of the kinds that the leading values must have.
    kinds: &'g [u8],
    next: usize,
}

impl<'g> Arguments<'g> {
    pub(super) const fn new(graph: &'g Graph<'g>, values: List<'g>, kinds: &'g [u8]) -> Self {
        Self { graph, values, kinds, next: 0 }
    }
}

impl Iterator for Arguments<'_> {
    type Item = Result<Operand>;

    fn next(&mut self) -> Option<Self::Item> {
        let (at, kind) = (self.values.get(self.next)?, self.kinds.get(self.next).copied());
        self.next += 1;
        Some(self.graph.value(at, kind.and_then(kind_of)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.values.len() - self.next;
        (left, Some(left))
    }
}

impl ExactSizeIterator for Arguments<'_> {}

/// The value that one phi takes on one edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    /// The phi, which is a parameter of the block that is jumped to.
    pub phi: Variable,
    /// Its value, of the same kind.
    pub value: Operand,
}

/// What a jump gives to the phis of its target, all at once. Every jump to one block lists the same
/// phis in the same order. Each is verified as it is read.
#[derive(Clone, Debug)]
pub struct Moves<'g> {
    graph: &'g Graph<'g>,
    /// The id of the next phi.
    next: usize,
    /// Which of each phi's values is this edge's.
    edge: usize,
}

impl<'g> Moves<'g> {
    pub(super) fn new(graph: &'g Graph<'g>, target: Block, edge: usize) -> Self {
        Self { graph, next: usize::from(target.0) + 1, edge }
    }

    fn read(&mut self) -> Result<Option<Move>> {
        let graph = self.graph;
        let is_phi = |node: &Node<'_>| node.role() == Role::ValuePhi;
        while let Some(node) = graph.numbered(self.next)?.filter(is_phi) {
            self.next += 1;
            let Some(phi) = graph.variable(&node, node.kind)? else { continue };
            let value = graph.list(&node, Part::Values)?.get(self.edge);
            let value = value.ok_or(node.breaks("a phi has a value for each edge"))?;
            return Ok(Some(Move { phi, value: graph.value(value, Some(phi.kind))? }));
        }
        Ok(None)
    }
}

impl Iterator for Moves<'_> {
    type Item = Result<Move>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().inspect_err(|_| self.next = usize::MAX).transpose()
    }
}

/// A choice among blocks by an `int`.
#[derive(Clone, Debug)]
pub struct Switch<'g> {
    /// What is compared with the keys.
    pub value: Operand,
    /// The index in [`successors`](Self::successors) for a value that is no key.
    pub default: u32,
    graph: &'g Graph<'g>,
    keys: &'g [[u8; 4]],
    choices: &'g [[u8; 4]],
    successors: List<'g>,
}

impl<'g> Switch<'g> {
    pub(super) fn read(graph: &'g Graph<'g>, node: &Node<'g>) -> Result<Self> {
        let (keys, choices) =
            (graph.ints(node, Part::Keys)?, graph.ints(node, Part::KeySuccessors)?);
        let successors = graph.list(node, Part::Successors)?;
        let exists = |&choice: &[u8; 4]| (u32::from_be_bytes(choice) as usize) < successors.len();
        let is_whole = choices.len() == keys.len() + 1 && choices.iter().all(exists);
        node.require(is_whole, "each key and the default have a successor")?;
        let ascend = keys.is_sorted_by(|&a, &b| i32::from_be_bytes(a) < i32::from_be_bytes(b));
        node.require(ascend, "keys ascend")?;
        let (value, default) =
            (graph.input(node, Part::Value, Kind::Int)?, u32::from_be_bytes(choices[keys.len()]));
        Ok(Self { value, default, graph, keys, choices, successors })
    }

    /// The keys in ascending order, each with an index in [`successors`](Self::successors).
    pub fn cases(&self) -> impl ExactSizeIterator<Item = (i32, u32)> + use<'g> {
        let cases = self.keys.iter().zip(self.choices);
        cases.map(|(&key, &choice)| (i32::from_be_bytes(key), u32::from_be_bytes(choice)))
    }

    /// The blocks that it can go to. Each is verified as it is read.
    pub fn successors(&self) -> impl ExactSizeIterator<Item = Result<Block>> + use<'g> {
        let graph = self.graph;
        self.successors.iter().map(move |at| graph.block(at))
    }
}

/// What a statement needs if it can collect garbage.
#[derive(Clone, Copy, Debug)]
pub struct Safepoint<'g> {
    /// For [`Program::positions`](crate::exec::image::Program::positions).
    pub position: Address,
    live: &'g [[u8; 4]],
}

impl<'g> Safepoint<'g> {
    pub(super) fn read(graph: &Graph<'g>, node: &Node<'g>) -> Result<Self> {
        let live = graph.ints(node, Part::Live)?;
        let is_root = |&slot: &[u8; 4]| graph.holds(u32::from_be_bytes(slot), Kind::Object);
        let are_roots = live.len() <= graph.slots() && live.iter().all(is_root);
        node.require(are_roots, "only Object slots are roots")?;
        Ok(Self { position: node.reference(Part::Position)?, live })
    }

    /// The `Object` slots that are needed afterwards, apart from the statement's own result.
    pub fn live_slots(&self) -> impl Iterator<Item = u16> + use<'g> {
        self.live.iter().map(|&slot| u32::from_be_bytes(slot) as u16)
    }
}
