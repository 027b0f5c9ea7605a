//! Building a loop's fast version. Its inductions have 64 bits, so they never wrap.

use rustc_hash::FxHashMap;

use super::guards::Guards;
use super::plan::Plan;
use crate::sparc::ir::test::{GREATER, LESS};
use crate::sparc::ir::{
    Arithmetic, Block, BlockData, Copies, Exit, Function, Op, Operands, Test, Type, Value,
};
use crate::sparc::optimise::linear::Linear;

pub fn apply(function: &mut Function, plan: &Plan) {
    let (counted, step) = (&plan.counted, &plan.counted.counter().step);
    let starts: Vec<_> = counted.inductions.iter().map(|it| counted.start(function, it)).collect();
    let (reach, arguments) = (counted.reach(function), function[counted.entry].operands.clone());
    let slow = function.add_block();
    function.jump(slow, counted.header, &arguments);
    function[slow].is_cold = !plan.leaves_rounds();

    let mut guards = Guards { function, block: counted.entry, slow, copies: FxHashMap::default() };
    let lookahead = step.times(plan.copies as i64 - 1);
    guards.require_not_negative(&step.times(counted.direction).offset(-1));
    guards.require_not_negative(&reach.clone().plus(&lookahead, -counted.direction));
    plan.invariants.iter().for_each(|&it| guards.run_invariant(it));
    guards.require_sweeps(plan, &starts, &reach);
    let extensions: Vec<_> =
        plan.extensions.iter().map(|it| (it.0, guards.before_loop(&it.1))).collect();
    let Guards { function, block: entry, copies: hoisted, .. } = guards;

    let limit = counted.bound.clone().plus(&lookahead, -1).emit(function, entry);
    let steps: Vec<_> = counted.inductions.iter().map(|it| it.step.emit(function, entry)).collect();
    let starts = starts.iter().map(|it| it.emit(function, entry));
    let first: Operands = arguments.iter().copied().chain(starts).collect();
    let header = function.add_block();
    function.jump(entry, header, &first);
    let types: Vec<_> =
        function[counted.header].parameters.iter().map(|&it| function[it].ty).collect();
    let mut passed: Operands =
        types.into_iter().map(|it| function.add_parameter(header, it)).collect();
    let mut wide: Vec<_> =
        steps.iter().map(|_| function.add_parameter(header, Type::Long)).collect();

    let (mut from, mut all, mut replacements) =
        (header, Vec::<Copies>::new(), FxHashMap::default());
    for _ in 0..plan.copies {
        let copy = function.copy_blocks(None, &counted.blocks);
        for &value in plan.invariants.iter().chain(plan.sweeps.iter().map(|it| &it.check)) {
            replacements.extend(hoisted.get(&value).map(|&it| (copy.of(value), it)));
            function.remove(copy.of(value));
        }
        let wide_for =
            |phi| Some(Linear::term(wide[counted.inductions.iter().position(|it| it.phi == phi)?]));
        for (extension, sum) in &extensions {
            replacements.insert(copy.of(*extension), sum.substitute(wide_for).emit(function, from));
        }
        narrow_into(function, plan, from, &wide, &mut passed);
        function.jump(from, copy.blocks[&counted.header], &passed);

        from = copy.blocks[&counted.last];
        passed = function[copy.blocks[&counted.latch]].operands.clone();
        for (value, &step) in wide.iter_mut().zip(&steps) {
            *value = function.append_wide(from, Arithmetic::Add, *value, step);
        }
        all.push(copy);
    }

    let [again, done] = [(); 2].map(|()| function.add_block());
    function.jump(again, header, &[&passed[..], &wide].concat());
    function.jump(done, counted.exit, &[]);
    if plan.leaves_rounds() {
        finish_slowly(function, plan, (from, done), &wide, passed);
    }
    let test =
        Test { is_small: true, ..Test::wide(if counted.direction > 0 { LESS } else { GREATER }) };
    match plan.rounds == Some(plan.copies) {
        true => function.jump(from, done, &[]),
        false => function.end(from, Exit::Branch(test), &[wide[0], limit], &[again, done]),
    }
    function.merge_copies(&counted.blocks, &all);
    function.replace(&replacements);
}

/// Puts the inductions, as `Int`s, among the arguments of a round.
fn narrow_into(
    function: &mut Function,
    plan: &Plan,
    block: Block,
    wide: &[Value],
    arguments: &mut Operands,
) {
    for (induction, &value) in plan.counted.inductions.iter().zip(wide) {
        arguments[induction.index] = function.append(block, Op::Truncate, Type::Int, &[value]);
    }
}

/// Has `done` repeat the test that `last` still ends with, and go on to the slow version by it.
fn finish_slowly(
    function: &mut Function,
    plan: &Plan,
    (last, done): (Block, Block),
    wide: &[Value],
    mut arguments: Operands,
) {
    let (counted, rest) = (&plan.counted, function.add_block());
    narrow_into(function, plan, rest, wide, &mut arguments);
    function.jump(rest, counted.header, &arguments);
    let BlockData { exit, operands, targets, .. } = function[last].clone();
    let targets: Vec<_> =
        targets.iter().map(|&it| if it == counted.exit { it } else { rest }).collect();
    function.end(done, exit, &operands, &targets);
}
