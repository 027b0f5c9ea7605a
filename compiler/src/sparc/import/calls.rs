//! Calls. A virtual call with few targets becomes comparisons of klasses and direct calls.

use anyhow::Result;
use hotcore::exec::Exception;
use hotcore::exec::image::{self, Call, Graphs};
use hotcore::oops::BasicType;

use super::reader::Reader;
use crate::sparc::ir::test::{AT_LEAST, UNEQUAL};
use crate::sparc::ir::{Arithmetic, Block, Callee, Exit, Op, Symbol, Test, Type, Value};

/// The most targets that are called directly, if each is small enough to be inlined.
const MOST_SMALL_TARGETS: usize = 4;
/// The most nodes of a small one.
const SMALL_GRAPH: usize = 24;

/// Where the calls that stand for one go on.
#[derive(Clone, Copy)]
struct Ways {
    /// It takes the result, if there is one.
    next: Block,
    ty: Type,
    /// Its block, and whether that takes the exception.
    handler: Option<(Block, bool)>,
}

impl Reader<'_> {
    pub fn call(&mut self, graphs: &Graphs<'_>, call: Call<'_>) -> Result<Value> {
        let (arguments, world) = (self.arguments(call.arguments)?, self.world);
        let any_target = match call.callee {
            image::Callee::Method(it) | image::Callee::CheckedMethod(it) => Some(it),
            image::Callee::Selector(it) => world.targets(it).next(),
        };
        if let (Some(method), &[original], None) = (any_target, &arguments[..], call.catch)
            && !matches!(call.callee, image::Callee::Selector(_))
            && world.method(method).name.is("java.lang.Object.clone")
            && let Some(copy) = self.copy_constant_array(original)
        {
            return Ok(copy);
        }
        let ty = any_target.map_or(Type::Void, |it| Type::of(world.method(it).signature.result()));
        let handler = call.catch.map(|catch| {
            let block = self.block_for(catch.handler);
            catch.exception.into_iter().for_each(|it| self.declare(block, it));
            (block, catch.exception.is_some())
        });
        let ways = Ways { next: self.function.add_block(), ty, handler };
        let result = match ty {
            Type::Void => self.integer(0),
            _ => self.function.add_parameter(ways.next, ty),
        };
        if !matches!(call.callee, image::Callee::Method(_)) {
            self.check_receiver(arguments[0], ways);
        }
        match call.callee {
            image::Callee::Selector(it) => self.dispatch(graphs, it, arguments, ways),
            image::Callee::Method(it) | image::Callee::CheckedMethod(it) => {
                self.invoke(Callee::Method(it), &arguments, ways);
            }
        }
        self.block = ways.next;
        if let Some(catch) = call.catch {
            let next = self.block_for(catch.next);
            self.jump(next, &[]);
        }
        Ok(result)
    }

    fn check_receiver(&mut self, receiver: Value, ways: Ways) {
        if ways.handler.is_none() {
            self.emit(Op::CheckNull, Type::Void, &[receiver]);
            return;
        }
        let (if_null, null) = (self.cold_block(), self.integer(0));
        self.require(Test::wide(UNEQUAL), receiver, null, if_null);
        self.raise(if_null, Op::NewException(Exception::NullPointer), ways);
    }

    /// Has a block pass the exception that `op` gives to the handler.
    fn raise(&mut self, block: Block, op: Op, ways: Ways) {
        let current = std::mem::replace(&mut self.block, block);
        if let Some((handler, takes_it)) = ways.handler {
            let exception = self.emit(op, Type::Object, &[]);
            self.jump(handler, takes_it.then_some(exception).as_slice());
        }
        self.block = current;
    }

    fn invoke(&mut self, callee: Callee, operands: &[Value], ways: Ways) {
        let result = self.emit(Op::Call(callee), ways.ty, operands);
        if ways.handler.is_some() {
            let (block, next, thrown) = (self.block, self.function.add_block(), self.cold_block());
            self.function.end(block, Exit::Catch, &[], &[next, thrown]);
            self.raise(thrown, Op::Caught, ways);
            self.block = next;
        }
        self.jump(ways.next, (ways.ty != Type::Void).then_some(result).as_slice());
    }

    /// With no targets the receiver can only be null, and the block is left with no exit.
    fn dispatch(
        &mut self,
        graphs: &Graphs<'_>,
        selector: u16,
        mut operands: Vec<Value>,
        ways: Ways,
    ) {
        let (world, klass) = (self.world, self.klass_of(operands[0]));
        let runs = world.selectors[usize::from(selector)].chunk_by(|a, b| a.1 == b.1);
        let runs: Vec<_> = runs.map(|run| run[0]).take(MOST_SMALL_TARGETS + 1).collect();
        let is_small = |&(_, method): &(u32, u16)| matches!(graphs.of(world.method(method)), Ok(Some(graph)) if graph.ids() <= SMALL_GRAPH);
        if runs.len() > 2 && (runs.len() > MOST_SMALL_TARGETS || !runs.iter().all(is_small)) {
            let table = self.function.constant(Op::Symbol(Symbol::Targets(selector)), Type::Long);
            let distance = self.shift(Arithmetic::ShiftLeft, klass, world.dispatch_shift(selector));
            let address = self.add(table, distance);
            operands.push(self.load_fixed(BasicType::Object, address, 0));
            return self.invoke(Callee::Selected(selector), &operands, ways);
        }
        self.search(klass, &runs, &operands, ways);
    }

    /// `runs` has the first klass of each run of receivers with one target.
    fn search(&mut self, klass: Value, runs: &[(u32, u16)], arguments: &[Value], ways: Ways) {
        match runs.split_at(runs.len() / 2) {
            (_, []) => {}
            ([], [(_, method), ..]) => self.invoke(Callee::Method(*method), arguments, ways),
            (lower, upper) => {
                let (middle, below) = (self.integer(upper[0].0), self.function.add_block());
                self.require(Test::wide(AT_LEAST), klass, middle, below);
                self.search(klass, upper, arguments, ways);
                self.block = below;
                self.search(klass, lower, arguments, ways);
            }
        }
    }
}
