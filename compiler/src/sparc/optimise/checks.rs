//! Checks for null that need no instruction of their own.

use hotcore::exec::Exception;

use crate::sparc::ir::test::{EQUAL, LESS};
use crate::sparc::ir::{Access, Block, Cfg, Exit, Frames, Function, Op, Test, Type, Value};

/// Turns each branch that only throws `NullPointerException` into a check, which a load can make.
pub fn make_checks_implicit(function: &mut Function) {
    for block in function.block_ids() {
        let (&Exit::Branch(test), &[object, other]) =
            (&function[block].exit, &function[block].operands[..])
        else {
            continue;
        };
        let Some(if_null) =
            [true, false].into_iter().position(|it| test.when(it) == Test::wide(EQUAL))
        else {
            continue;
        };
        if function.as_integer(other) == Some(0)
            && function[object].ty == Type::Object
            && let Some(frames) = thrown_null_pointer(function, function[block].targets[if_null])
        {
            let (check, next) = (
                function.append(block, Op::CheckNull, Type::Void, &[object]),
                function[block].targets[1 - if_null],
            );
            function[check].frames = Some(frames);
            function.jump(block, next, &[]);
        }
    }
}

/// The frames of the exception, if throwing a new one out of the method is all that a block does.
fn thrown_null_pointer(function: &Function, block: Block) -> Option<Frames> {
    let (mut data, &[made]) = (&function[block], &function[block].body[..]) else { return None };
    let mut thrown = made;
    if data.exit == Exit::Jump {
        let next = Some(&function[data.targets[0]]).filter(|it| it.body.is_empty())?;
        thrown = next.parameters[data.operands.iter().position(|&it| it == made)?];
        data = next;
    }
    let is_thrown = matches!(data.exit, Exit::Throw(_)) && data.operands[..] == [thrown];
    function[made]
        .frames
        .clone()
        .filter(|_| is_thrown && function[made].op == Op::NewException(Exception::NullPointer))
}

/// A length that was hoisted from null is zero, so no index passes. One branch then stands for both
/// checks of an element, and they run only to find which has failed.
pub fn join_checks_of_elements(function: &mut Function) {
    let cfg = Cfg::of(function);
    let is_cold = cfg.cold_blocks(function);
    for &block in cfg.order.iter().filter(|&&it| cfg.depth(it) > 0 && !is_cold[it.index()]) {
        for at in (0..function[block].body.len()).rev() {
            let Some(checks @ [_, bounds]) =
                checks_of_element(function, &function[block].body[at..])
            else {
                continue;
            };
            let (rest, failed) = (function.split(block, at), function.add_block());
            function[rest].body.remove(0);
            let between =
                function[rest].body.iter().position(|&it| it == bounds).expect("it follows");
            let moved: Vec<_> = function[rest].body.drain(..=between).take(between).collect();
            function[block].body.extend(moved);
            function[failed].body = checks.into();
            let operands = function[bounds].operands.clone();
            function.end(
                block,
                Exit::Branch(Test::word(LESS).unsigned()),
                &operands,
                &[rest, failed],
            );
        }
    }
}

/// The two checks, if some values start with them.
fn checks_of_element(function: &Function, values: &[Value]) -> Option<[Value; 2]> {
    let (&null, rest) = values.split_first().filter(|it| function[*it.0].op == Op::CheckNull)?;
    let bounds = *rest
        .iter()
        .find(|&&it| !function[it].op.is_pure())
        .filter(|&&it| function[it].op == Op::CheckBounds)?;
    let length = &function[function[bounds].operands[1]];
    (length.op == Op::LoadOrZero(Access::LENGTH) && length.operands == function[null].operands)
        .then_some([null, bounds])
}
