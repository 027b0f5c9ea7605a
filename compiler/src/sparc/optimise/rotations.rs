//! Sharing the work of several rotations of one `Int`, which SPARC has no instruction for.
//!
//! With the `Int` in both halves of a register, each rotation is one shift.

use std::collections::BTreeMap;

use hotcore::kind::SparcKind;

use crate::sparc::ir::{Arithmetic, Function, Node, Op, Type, Value};

const SHIFT_LEFT: Op = Op::Shift(Arithmetic::ShiftLeft, SparcKind::Word);
const SHIFT_RIGHT: Op = Op::Shift(Arithmetic::ShiftRightLogical, SparcKind::Word);

/// What a value rotates to the right, and how far.
fn as_rotation(function: &Function, value: Value) -> Option<(Value, i64)> {
    let (a, b) =
        function.as_binary(value, Arithmetic::Or).filter(|_| function[value].ty == Type::Int)?;
    let shifted = |it: Value, op| match function[it].operands[..] {
        [x, distance] if function[it].op == op => Some((x, function.as_integer(distance)?)),
        _ => None,
    };
    [(a, b), (b, a)].into_iter().find_map(|(right, left)| {
        let (x, distance) = shifted(right, SHIFT_RIGHT)?;
        (shifted(left, SHIFT_LEFT)? == (x, 32 - distance)).then_some((x, distance))
    })
}

/// It comes after `Int`s have been widened.
pub fn share_rotations(function: &mut Function) {
    for block in function.block_ids() {
        let mut rotations = BTreeMap::<_, Vec<_>>::new();
        for &value in &function[block].body {
            as_rotation(function, value)
                .into_iter()
                .for_each(|it| rotations.entry(it.0).or_default().push((value, it.1)));
        }
        for (x, all) in rotations.into_iter().filter(|it| it.1.len() > 1) {
            let [zero, half] = [0, 32].map(|it| function.integer(it));
            let mut add =
                |op, operands: [Value; 2]| function.add(Node::new(op, Type::Long, &operands));
            let (low, high) = (
                add(SHIFT_RIGHT, [x, zero]),
                add(Op::Shift(Arithmetic::ShiftLeft, SparcKind::Xword), [x, half]),
            );
            let both = add(Op::Compute(Arithmetic::Or), [low, high]);
            let at =
                function[block].body.iter().position(|&it| it == all[0].0).expect("it stands here");
            function[block].body.splice(at..at, [low, high, both]);
            for (rotation, distance) in all {
                let (op, distance) = (
                    Op::Shift(Arithmetic::ShiftRightLogical, SparcKind::Xword),
                    function.integer(distance),
                );
                function[rotation] = Node::new(op, Type::Int, &[both, distance]);
            }
        }
    }
}
