//! Calls.

use super::lists::{Arguments, Safepoint};
use super::nodes::{Node, Part, Role};
use super::operand::{Block, Variable};
use super::reader::Graph;
use crate::exec::image::error::Result;
use crate::frame::FrameSlotKind as Kind;

const MAX_ARGUMENTS: usize = 256;

/// A call of a method.
#[derive(Clone, Debug)]
pub struct Call<'g> {
    /// What runs.
    pub callee: Callee,
    /// As many as it takes, and at most 256. A receiver is the first.
    pub arguments: Arguments<'g>,
    /// Where it stands, and the references that outlive it.
    pub safepoint: Safepoint<'g>,
    /// With this the call ends its block. Without it an exception leaves the method.
    pub catch: Option<Catch>,
}

/// What a call runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// The method with this index.
    Method(u16),
    /// The same, but a null receiver throws `NullPointerException` first.
    CheckedMethod(u16),
    /// The target of the selector with this index for the receiver's class. A null receiver throws.
    Selector(u16),
}

/// The two ways out of a call inside a `try`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Catch {
    /// Where a return goes.
    pub next: Block,
    /// Where an exception goes.
    pub handler: Block,
    /// What holds the exception there, unless it is not used.
    pub exception: Option<Variable>,
}

impl<'g> Call<'g> {
    /// The call, and the kind of its result.
    pub(super) fn read(graph: &'g Graph<'g>, node: &Node<'g>) -> Result<(Self, Kind)> {
        let (program, target) = (graph.graphs.program, graph.edge(node, Part::CallTarget)?);
        let (callee, signature) = match target.reference(Part::Target)?.non_null() {
            Some(method) => {
                let is_checked = target.flag(Part::ChecksReceiver)?;
                let callee = if is_checked { Callee::CheckedMethod } else { Callee::Method };
                (callee(program.method_index(method)?), Some(program.signature(method)?))
            }
            None => {
                let selector = program.selector(target.required(Part::Selector)?)?;
                (Callee::Selector(selector.index), selector.signature)
            }
        };
        let values = graph.list(&target, Part::Arguments)?;
        target.require(values.len() <= MAX_ARGUMENTS, "a call has at most 256 arguments")?;
        let is_whole = signature.map_or(values.len() > 0, |it| it.ordinals.len() == values.len());
        target.require(is_whole, "a call has each argument")?;
        const RECEIVER: &[u8] = &[Kind::Object as u8];
        let kinds = signature.map_or(RECEIVER, |it| it.ordinals);
        let has_receiver = matches!(callee, Callee::Method(_)) || kinds.starts_with(RECEIVER);
        target.require(has_receiver, "a receiver is an object")?;

        let call = Self {
            callee,
            arguments: Arguments::new(graph, values, kinds),
            safepoint: Safepoint::read(graph, node)?,
            catch: (node.role() != Role::Invoke).then(|| Catch::read(graph, node)).transpose()?,
        };
        // The kind of an unused result does not matter.
        let result =
            signature.filter(|_| node.slot().is_some()).map_or(node.kind, |it| it.result());
        Ok((call, result))
    }
}

impl Catch {
    fn read<'g>(graph: &Graph<'g>, node: &Node<'g>) -> Result<Self> {
        let handler = graph.edge(node, Part::ExceptionEdge)?;
        let is_handler = handler.role() == Role::ExceptionObject;
        handler.require(is_handler, "an exception edge leads to an ExceptionObject")?;
        Ok(Self {
            next: graph.block(node.required(Part::Next)?)?,
            handler: Block(handler.id),
            exception: graph.variable(&handler, Kind::Object)?,
        })
    }
}
