//! From verified graphs to the interpreter's code.
//!
//! It trusts each statement that it is given, and fails only when something does not fit.

mod arithmetic;
mod assembler;
mod control;
mod frame;
mod link;
mod objects;

use self::assembler::Assembler;
use self::frame::{Emitter, SlotMoves};
use super::code::FIRST_FRAME;
use super::instruction::{Instruction, Op};
use crate::exec::image::{Graph, Graphs, Method, Operation, Program, Statement};
use crate::exec::runtime::{Code, Error, PoolWriter, pair};

/// Writes the code of every method into `memory`. Returns the memory that is left too.
pub(super) fn emit<'m>(
    program: &Program<'_>,
    memory: &'m mut [u64],
) -> Result<(Code<'m>, &'m mut [u64]), Error> {
    let mut graphs = Graphs::bind(program)?;
    let (mut pool, mut largest_offset) = (PoolWriter::new(graphs.index_fields(memory)), 0);
    let (labels, mut moves) = (pool.reserve(2 * graphs.most_ids())?, SlotMoves::new());
    // The first frame is linked to this call, which never runs, and so returns to the exit.
    for (op, b) in [(Op::Call, 8 * FIRST_FRAME as u16), (Op::Position, 0), (Op::Exit, 0)] {
        pool.push_code(Instruction::new(op, 0, b, 0).to_word())?;
    }
    let methods = pool.table(program.methods(), |pool, method| {
        let graph = graphs.of(&method)?;
        let ids = graph.as_ref().map_or(0, Graph::ids);
        let mut assembler = Assembler::new(pool, method.address, labels, 2 * ids);
        let entry = assembler.entry as u32;
        let Some(graph) = graph else { return Ok(pair(entry, native(&mut assembler, &method)?)) };
        let mut emitter = Emitter::new(assembler, &mut moves, &graph);
        let mut statements = graph.statements();
        while let Some(statement) = statements.advance()? {
            emitter.statement(statement)?;
        }
        emitter.assembler.link()?;
        largest_offset = largest_offset.max(emitter.largest_offset);
        Ok(pair(entry, emitter.frame_bytes().into()))
    })?;
    let (instructions, free, pool) = pool.finish();
    link::link_natives(instructions, pool.record(methods));
    Ok((Code { instructions, pool, methods, largest_offset }, free))
}

/// Writes the body of a native method, and returns the size of its frame.
fn native(assembler: &mut Assembler<'_, '_>, method: &Method<'_>) -> Result<u32, Error> {
    assembler.op(Op::Native, 0, 0, method.index)?;
    assembler.op(Op::Return, 0, 0, 0)?;
    Ok(8 * method.signature.parameters().len().max(1) as u32)
}

impl Emitter<'_, '_> {
    fn statement(&mut self, statement: &Statement<'_>) -> Result<(), Error> {
        let (id, to) = (statement.id, self.result(statement.result));
        match statement.operation {
            Operation::Begin(block) => {
                self.assembler.bind(block.into());
                Ok(())
            }
            Operation::Parameter(_) => Ok(()),
            Operation::Constant(constant) => self.constant(to, constant),
            Operation::Integer(op, kind, ref x, ref y) => self.integer(to, op, kind, x, y),
            Operation::Real(op, kind, x, y) => self.real(to, op, kind, &x, &y),
            Operation::Unary(op, value) => self.unary(to, op, &value),
            Operation::Divide { division, kind, x, y, position } => {
                self.divide(to, division, kind, [&x, &y], position)
            }
            Operation::Select { ref condition, ref if_true, ref if_false } => {
                self.select(id, to, condition, [if_true, if_false])
            }

            Operation::Load { ref from, basic_type, position } => {
                self.load(to, from, basic_type, position)
            }
            Operation::Store { ref to, basic_type, ref value, check, position } => {
                self.store(to, basic_type, value, check, position)
            }
            Operation::ArrayLength { array, position } => {
                let array = self.operand(&array, 0)?;
                self.throwing(Instruction::new(Op::ArrayLength, to, array, 0), position)
            }
            Operation::NewInstance { klass, safepoint } => self.new_instance(to, klass, safepoint),
            Operation::NewArray { klass, length, safepoint } => {
                self.new_array(to, klass, &length, safepoint)
            }
            Operation::NewException { exception, ref arguments, safepoint } => {
                self.new_exception(to, exception, arguments.clone(), safepoint)
            }
            Operation::Call(ref call) => self.call(to, call),

            Operation::Jump(target, ref moves) => self.jump(target, moves.clone()),
            Operation::Branch { ref condition, if_true, if_false } => {
                self.branch(condition, if_true.into())?;
                self.assembler.jump(if_false.into())
            }
            Operation::Switch(ref switch) => self.switch(switch),
            Operation::Return(value) => {
                let slot = value.map_or(Ok(self.scratch(0)), |it| self.operand(&it, 0))?;
                self.assembler.op(Op::Return, slot, 0, 0)
            }
            Operation::Throw { exception, position } => {
                let exception = self.operand(&exception, 0)?;
                self.throwing(Instruction::new(Op::Throw, exception, 0, 0), position)
            }
        }
    }
}
