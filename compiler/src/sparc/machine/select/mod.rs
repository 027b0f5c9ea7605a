//! Choosing instructions for each value.

mod arithmetic;
mod calls;
mod conditions;
mod exits;
mod objects;
mod selector;

pub use self::objects::trap_if;
use self::selector::Selector;
use super::steps::{Routine, Step};
use crate::sparc::data::Data;
use crate::sparc::instruction::{Instruction, Register, Role};
use crate::sparc::ir::{Cfg, Exit, Function, Node, Op, Value};
use crate::sparc::world::World;

pub fn select(world: &World<'_>, data: &Data, function: &Function, tables: &[u32]) -> Routine {
    let cfg = &Cfg::of(function);
    let mut order = cfg.order.clone();
    order.sort_by_cached_key(|&block| {
        let headers = cfg.loops_around(block).map(|it| it.header);
        let path: Vec<_> = [block].into_iter().chain(headers).map(|it| cfg.rank(it)).collect();
        path.into_iter().rev().collect::<Vec<_>>()
    });
    let with_tables: Vec<_> =
        function.block_ids().filter(|&it| matches!(function[it].exit, Exit::Table(_))).collect();
    let mut selector = Selector::new(world, data, function, cfg, &order);
    for &block in &order {
        selector.block = block;
        if block == Function::ENTRY {
            selector.receive_parameters();
        }
        function[block].body.iter().for_each(|&it| selector.value(it));
        selector.exit(with_tables.binary_search(&block).ok().map(|it| tables[it]));
    }
    let mut routine = selector.finish();
    remove_unused(&mut routine);
    routine
}

impl Selector<'_> {
    fn value(&mut self, value: Value) {
        let Node { op, operands, .. } = &self.function[value];
        match *op {
            Op::Load(access) | Op::Store(access) => return self.access(value, access),
            Op::LoadOrZero(access) => return self.load_or_zero(value, access),
            Op::Select(test) => return self.select(value, test),
            op if op.is_pure() => return self.arithmetic(value),
            _ => self.finish_null_check(),
        }
        if op.collects() {
            self.or_zeros.clear();
        }
        match *op {
            Op::CheckNull => self.unchecked = Some(value),
            Op::CheckBounds => self.check_bounds(value),
            Op::CheckStore => self.check_store(value),
            Op::Divide => self.arithmetic(value),
            Op::NewInstance { .. } | Op::NewArray { .. } => self.allocate(value),
            Op::NewException(exception) => self.new_exception(value, exception),
            Op::Call(callee) => self.call(value, callee),
            Op::Slot(index) => self.read_slot(value, operands[0], index),
            // The call that throws has set it.
            Op::Caught => {}
            other => unreachable!("{other:?} stands in no block"),
        }
    }
}

/// Removes the steps whose results have all gone into other instructions.
fn remove_unused(routine: &mut Routine) {
    let (mut uses, index) =
        (vec![0_u32; routine.types.len()], |it: Register| (it.0 - Register::PHYSICAL) as usize);
    let parts = |step: &mut Step| {
        let (mut read, mut written) = (Vec::from_iter(step.updates), Vec::new());
        read.extend(step.fixed.iter().filter(|it| it.2 == Role::Reads).map(|it| it.0));
        step.registers(|&mut register, role| match role {
            _ if !register.is_virtual() || written.contains(&register) => {}
            Role::Reads => read.push(register),
            _ => written.push(register),
        });
        (read, written)
    };
    for block in &mut routine.blocks {
        let read = block.steps.iter_mut().flat_map(|it| parts(it).0);
        read.chain(block.arguments.iter().copied()).for_each(|it| uses[index(it)] += 1);
    }
    for block in routine.blocks.iter_mut().rev() {
        block.steps.reverse();
        block.steps.retain_mut(|step| {
            let ((read, written), has_effect) = (parts(step), step.trap.is_some() || step.calls);
            let sets_codes =
                |it: &Instruction| matches!(it, Instruction::Compute { op, .. } if op.sets_codes());
            let is_used = has_effect
                || written.is_empty()
                || written.iter().any(|&it| uses[index(it)] > 0)
                || step.instructions.iter().any(sets_codes);
            read.into_iter().filter(|_| !is_used).for_each(|it| uses[index(it)] -= 1);
            is_used
        });
        block.steps.reverse();
    }
}
