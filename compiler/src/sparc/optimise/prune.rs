//! Removing the checks, branches and masks that the ranges of integers make idle.

use hotcore::kind::SparcKind;
use rustc_hash::FxHashMap;

use super::facts::Point;
use super::interval::Interval;
use super::ranges::{Ranges, as_remainder};
use crate::sparc::ir::test::LESS;
use crate::sparc::ir::{Arithmetic, Cfg, Exit, Function, Op, Test, Type, Value};

enum Change {
    Remove,
    Replace(Value),
    /// By an operation on this value and a constant.
    Become(Op, Value, i64),
}

pub fn prune(function: &mut Function) {
    let cfg = Cfg::of(function);
    let ranges = Ranges::of(function, &cfg);
    let changes: Vec<_> =
        function.values().filter_map(|it| Some((it, change(&ranges, it)?))).collect();
    let decided = cfg.order.iter().filter_map(|&block| {
        let (&Exit::Branch(test), &[x, y]) = (&function[block].exit, &function[block].operands[..])
        else {
            return None;
        };
        let is_numeric =
            test.kind.is_integer() && !function[x].ty.moves() && !function[y].ty.moves();
        let holds = is_numeric.then(|| ranges.answer(test, x, y, Point::end_of(block)))??;
        Some((block, function[block].targets[usize::from(!holds)]))
    });
    for (block, target) in decided.collect::<Vec<_>>() {
        function.jump(block, target, &[]);
    }
    let mut replacements = FxHashMap::default();
    for (value, change) in changes {
        match change {
            Change::Remove => function.remove(value),
            Change::Replace(other) => _ = replacements.insert(value, other),
            Change::Become(op, x, y) => {
                let y = function.integer(y);
                (function[value].op, function[value].operands) = (op, [x, y][..].into());
            }
        }
    }
    function.replace(&replacements);
}

fn change(ranges: &Ranges<'_>, value: Value) -> Option<Change> {
    let (function, point) = (ranges.function, ranges.points[value.index()]);
    let (node, at) = (&function[value], |it| ranges.at(it, point));
    let power_of_two = |it| function.as_integer(it).filter(|it| *it > 0 && it.count_ones() == 1);
    if let Some((x, y)) = as_remainder(function, value) {
        let mask = power_of_two(y).filter(|_| at(x).low >= 0)? - 1;
        return Some(Change::Become(Op::Compute(Arithmetic::And), x, mask));
    }
    match (node.op, &node.operands[..]) {
        (Op::CheckBounds, &[index, length]) => {
            let is_sure =
                at(index).low >= 0 && ranges.answer(Test::word(LESS), index, length, point)?;
            is_sure.then_some(Change::Remove)
        }
        (Op::Compute(Arithmetic::Div), &[x, y]) if node.ty == Type::Long && at(x).low >= 0 => {
            let op = Op::Shift(Arithmetic::ShiftRightArithmetic, SparcKind::Xword);
            Some(Change::Become(op, x, power_of_two(y)?.ilog2().into()))
        }
        (Op::Compute(Arithmetic::And), &[x, y]) => {
            let kept = Interval::new(0, (1 << function.as_integer(y)?.trailing_ones()) - 1);
            at(x).is_within(kept).then_some(Change::Replace(x))
        }
        (Op::Extend(SparcKind::Word), &[x]) => {
            let is_whole = function[x].op == Op::Truncate && ranges.is_exact(x);
            is_whole.then(|| Change::Replace(function[x].operands[0]))
        }
        (Op::Extend(kind), &[x]) => {
            at(x).is_within(Interval::signed(kind)).then_some(Change::Replace(x))
        }
        (Op::Select(test), &[x, y, a, b]) if test.kind.is_integer() && !function[x].ty.moves() => {
            Some(Change::Replace(if ranges.answer(test, x, y, point)? { a } else { b }))
        }
        _ => None,
    }
}
