//! Reading a graph's nodes in order, each by its node class.

use super::arithmetic::{Division, IntegerOp, NO_SUCH_OPERATION, RealOp, Unary};
use super::call::Call;
use super::condition::Condition;
use super::lists::{Arguments, Moves, Safepoint, Switch};
use super::location::{Location, StoreCheck, loaded_kind};
use super::nodes::{Node, Part, Role};
use super::operand::{Block, Integer, Real};
use super::operation::{Operation, Statement};
use super::reader::Graph;
use crate::exec::image::error::{Result, require};
use crate::exec::image::exception::Exception;
use crate::frame::FrameSlotKind as Kind;
use crate::oops::Shape;

/// The iterator of [`Graph::statements`]. It ends after an error.
#[derive(Clone, Debug)]
pub struct Statements<'g> {
    graph: &'g Graph<'g>,
    /// The id of the next node. `None` after the end or an error.
    next: Option<usize>,
    is_in_block: bool,
    /// The last one that was read.
    current: Statement<'g>,
}

impl Graph<'_> {
    /// Its statements, block after block.
    ///
    /// Each is verified as it is read. A block that one of them names is sure to have come, and to
    /// have been whole, only once the iterator has ended with no error.
    pub fn statements(&self) -> Statements<'_> {
        let current = Statement { id: 0, result: None, operation: Operation::Begin(Block(0)) };
        Statements { graph: self, next: Some(0), is_in_block: false, current }
    }
}

impl<'g> Iterator for Statements<'g> {
    type Item = Result<Statement<'g>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().map(Option::<&_>::cloned).transpose()
    }
}

impl<'g> Statements<'g> {
    /// As `next`, but it lends the statement, which is large.
    #[inline(never)]
    pub(crate) fn advance(&mut self) -> Result<Option<&Statement<'g>>> {
        let (graph, Some(mut id)) = (self.graph, self.next.take()) else { return Ok(None) };
        while let Some(node) = graph.numbered(id)? {
            if node.is_part_of_its_users() {
                id += 1;
                continue;
            }
            let (begins_block, block) = (node.role().begins_block(), Block(node.id));
            node.require(begins_block || self.is_in_block, "a node stands in a block")?;
            // Graal starts some blocks with no jump to them.
            let falls_in = begins_block && self.is_in_block;
            let statement = &mut self.current;
            (statement.id, statement.result) = (node.id, None);
            if falls_in {
                statement.operation = Operation::Jump(block, Moves::new(graph, block, 0));
            } else if begins_block {
                statement.operation = Operation::Begin(block);
            } else if let Some(kind) = operation(graph, &node, &mut statement.operation)? {
                statement.result = graph.variable(&node, kind)?;
            }
            self.is_in_block = !statement.operation.ends_block();
            self.next = Some(id + usize::from(!falls_in));
            return Ok(Some(statement));
        }
        let has_start = graph.numbered(0)?.is_some_and(|it| it.role() == Role::Start);
        let rule = "a graph has a start, and its last block ends";
        require(has_start && !self.is_in_block, graph.method, rule).map(|()| None)
    }
}

/// Puts what a node does `into` a statement. Returns the kind that its result must have, if any.
///
/// Each arm stores its own: an operation that is handed back is copied piece by piece.
#[inline(never)]
fn operation<'g>(
    graph: &'g Graph<'g>,
    node: &Node<'g>,
    into: &mut Operation<'g>,
) -> Result<Option<Kind>> {
    use Role as R;

    let position = || node.reference(Part::Position);
    let successor = |part| graph.block(node.required(part)?);
    let mut kind = None;
    match node.role() {
        R::End | R::LoopEnd => {
            let (merge, edge) = (successor(Part::Merge)?, node.data::<u32>(Part::Index)?);
            *into = Operation::Jump(merge, Moves::new(graph, merge, edge as usize));
        }
        R::If => {
            *into = Operation::Branch {
                condition: Condition::read(graph, node)?,
                if_true: successor(Part::TrueSuccessor)?,
                if_false: successor(Part::FalseSuccessor)?,
            }
        }
        R::IntegerSwitch => *into = Operation::Switch(Switch::read(graph, node)?),
        R::Return => {
            *into = Operation::Return(match graph.signature.result() {
                Kind::Illegal => None,
                kind => Some(graph.input(node, Part::Result, kind)?),
            })
        }
        R::Unwind => {
            let exception = graph.input(node, Part::Exception, Kind::Object)?;
            *into = Operation::Throw { exception, position: position()? };
        }
        R::StoreField | R::StoreIndexed => {
            let (to, basic_type) = Location::read(graph, node)?;
            let value = graph.input(node, Part::Value, loaded_kind(basic_type))?;
            let check = StoreCheck::read(graph, node, basic_type)?;
            *into = Operation::Store { to, basic_type, value, check, position: position()? };
        }
        R::LoadField | R::LoadIndexed => {
            let (from, basic_type) = Location::read(graph, node)?;
            *into = Operation::Load { from, basic_type, position: position()? };
            kind = Some(loaded_kind(basic_type));
        }
        R::ArrayLength => {
            let array = graph.input(node, Part::Array, Kind::Object)?;
            *into = Operation::ArrayLength { array, position: position()? };
            kind = Some(Kind::Int);
        }
        R::Invoke | R::InvokeWithException => {
            let (call, result) = Call::read(graph, node)?;
            (*into, kind) = (Operation::Call(call), Some(result));
        }
        R::NewInstance | R::NewArray => {
            (*into, kind) = (allocation(graph, node)?, Some(Kind::Object))
        }
        R::BytecodeException => (*into, kind) = (exception(graph, node)?, Some(Kind::Object)),
        _ => (*into, kind) = (computation(graph, node)?, Some(node.kind)),
    }
    Ok(kind)
}

/// A node whose operands' kinds follow from its own.
fn computation<'g>(graph: &'g Graph<'g>, node: &Node<'g>) -> Result<Operation<'g>> {
    let input = |part| graph.input(node, part, node.kind);
    let (role, integer) = (node.role(), Integer::of(node.kind));
    if let Some((op, kind)) = IntegerOp::of(role).zip(integer) {
        let y = graph.input(node, Part::Y, if op.is_shift() { Kind::Int } else { node.kind })?;
        return Ok(Operation::Integer(op, kind, input(Part::X)?, y));
    } else if let Some((op, kind)) = RealOp::of(role).zip(Real::of(node.kind)) {
        return Ok(Operation::Real(op, kind, input(Part::X)?, input(Part::Y)?));
    }
    Ok(match role {
        Role::Parameter => {
            let index = node.slot().filter(|&it| (it as usize) < graph.signature.ordinals.len());
            Operation::Parameter(index.ok_or(node.breaks("a parameter stays in its slot"))? as u16)
        }
        Role::Constant => Operation::Constant(graph.constant(node)?),
        Role::Conditional => Operation::Select {
            condition: Condition::read(graph, node)?,
            if_true: input(Part::TrueValue)?,
            if_false: input(Part::FalseValue)?,
        },
        Role::SignedDiv | Role::SignedRem => Operation::Divide {
            division: if role == Role::SignedDiv {
                Division::Quotient
            } else {
                Division::Remainder
            },
            kind: integer.ok_or(node.breaks(NO_SUCH_OPERATION))?,
            x: input(Part::X)?,
            y: input(Part::Y)?,
            position: node.reference(Part::Position)?,
        },
        _ if IntegerOp::of(role).is_some() || RealOp::of(role).is_some() => {
            return Err(node.breaks(NO_SUCH_OPERATION));
        }
        _ => Unary::read(graph, node).map(|(op, value)| Operation::Unary(op, value))?,
    })
}

fn allocation<'g>(graph: &'g Graph<'g>, node: &Node<'g>) -> Result<Operation<'g>> {
    let (program, safepoint) = (graph.graphs.program, Safepoint::read(graph, node)?);
    let vm = program.image().vm();
    let klass = program.klass_of(&vm, node.required(Part::Type)?)?;
    match (node.role(), klass.shape()?, klass.address()) {
        (Role::NewInstance, Shape::Instance { size: 16.. }, klass) => {
            Ok(Operation::NewInstance { klass, safepoint })
        }
        (Role::NewArray, Shape::Array { .. }, klass) => {
            let length = graph.input(node, Part::Length, Kind::Int)?;
            Ok(Operation::NewArray { klass, length, safepoint })
        }
        _ => Err(node.breaks("it makes an object of its class's shape")),
    }
}

fn exception<'g>(graph: &'g Graph<'g>, node: &Node<'g>) -> Result<Operation<'g>> {
    const INT: u8 = Kind::Int as u8;
    const OBJECT: u8 = Kind::Object as u8;
    let exception = Exception::ALL.get(node.data::<u32>(Part::Exception)? as usize).copied();
    let (exception, kinds): (_, &[u8]) = match exception {
        Some(it @ (Exception::NullPointer | Exception::Arithmetic)) => (it, &[]),
        Some(it @ Exception::IndexOutOfBounds) => (it, &[INT, INT]),
        Some(it @ Exception::ClassCast) => (it, &[OBJECT, OBJECT]),
        Some(it @ Exception::ArrayStore) => (it, &[OBJECT]),
        _ => return Err(node.breaks("a bytecode's exception is 0 to 4")),
    };
    let values = graph.list(node, Part::Arguments)?.first(kinds.len());
    let values = values.ok_or(node.breaks("an exception has each argument"))?;
    let (arguments, safepoint) =
        (Arguments::new(graph, values, kinds), Safepoint::read(graph, node)?);
    Ok(Operation::NewException { exception, arguments, safepoint })
}
