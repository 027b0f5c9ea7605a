//! From a method's verified graph to a [`Function`], with each check and each address spelled out.

mod arithmetic;
mod builder;
mod calls;
mod control;
mod natives;
mod objects;
mod reader;

use anyhow::Result;
use hotcore::exec::image::{Graph, Graphs, Method, Operation, Statement};

use self::builder::Builder;
use self::reader::Reader;
use super::ir::{Callee, Exit, Function, Op, Type, Value};
use super::world::World;

pub fn method(world: &World<'_>, graphs: &Graphs<'_>, method: &Method<'_>) -> Result<Function> {
    let mut builder = Builder::new(world, method.signature.parameters().map(Type::of));
    builder.function.has_receiver = method.has_receiver();
    match graphs.of(method)? {
        Some(graph) => read(builder, graphs, &graph),
        None => Ok(builder.native(method)),
    }
}

/// The code by which Rust calls a method.
pub fn entry(world: &World<'_>, method: &Method<'_>) -> Function {
    let mut builder = Builder::new(world, [Type::Long]);
    let (slots, result) = (builder.parameters()[0], Type::of(method.signature.result()));
    let kinds = method.signature.parameters().zip(0..);
    let arguments: Vec<_> = kinds
        .map(|(kind, index)| builder.emit(Op::Slot(index), Type::of(kind), &[slots]))
        .collect();
    let value = builder.emit(Op::Call(Callee::Method(method.index)), result, &arguments);
    builder.leave(Exit::ReturnSlot(result), value);
    builder.function
}

fn read(builder: Builder<'_>, graphs: &Graphs<'_>, graph: &Graph<'_>) -> Result<Function> {
    let mut reader = Reader::new(builder, graph.ids());
    for statement in graph.statements() {
        let Statement { result, operation, .. } = statement?;
        let value = reader.statement(graphs, operation)?;
        if let Some((variable, value)) = result.zip(value) {
            reader.set(variable, value);
        }
    }
    Ok(reader.builder.function)
}

impl Reader<'_> {
    /// Returns the statement's value, if it has one.
    fn statement(
        &mut self,
        graphs: &Graphs<'_>,
        operation: Operation<'_>,
    ) -> Result<Option<Value>> {
        Ok(Some(match operation {
            Operation::Parameter(index) => self.parameters()[usize::from(index)],
            Operation::Constant(constant) => self.constant(constant),
            Operation::Integer(op, kind, x, y) => self.integer_op(op, kind, [x, y]),
            Operation::Real(op, kind, x, y) => self.real_op(op, kind, [x, y]),
            Operation::Unary(op, value) => self.unary(op, value),
            Operation::Divide { division, kind, x, y, position } => {
                self.at(position).divide(division, kind, [x, y])
            }
            Operation::Select { condition, if_true, if_false } => {
                self.select(&condition, [if_true, if_false])
            }
            Operation::Load { from, basic_type, position } => {
                self.at(position).read(from, basic_type)
            }
            Operation::Store { to, basic_type, value, check, position } => {
                self.at(position).write(to, basic_type, value, check)
            }
            Operation::ArrayLength { array, position } => {
                let array = self.operand(array);
                self.at(position).length(array)
            }
            Operation::NewInstance { klass, safepoint } => {
                self.at(safepoint.position).allocate(klass, None)?
            }
            Operation::NewArray { klass, length, safepoint } => {
                self.at(safepoint.position).allocate(klass, Some(length))?
            }
            Operation::NewException { exception, arguments, safepoint } => {
                let operands = self.arguments(arguments)?;
                self.at(safepoint.position).emit(
                    Op::NewException(exception),
                    Type::Object,
                    &operands,
                )
            }
            Operation::Call(call) => self.at(call.safepoint.position).call(graphs, call)?,
            control => return self.control(control).map(|()| None),
        }))
    }
}
