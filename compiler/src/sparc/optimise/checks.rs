//! Turning a branch that only throws `NullPointerException` into a check, which a load can make.

use hotcore::exec::Exception;

use crate::sparc::ir::test::EQUAL;
use crate::sparc::ir::{Block, Exit, Frames, Function, Op, Test, Type};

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
