//! Computing with constants, in `kind`'s arithmetic and so with the target's bits.

use hotcore::kind::{self, Modes, SparcKind};

use crate::sparc::ir::test::{GREATER, LESS, outcome};
use crate::sparc::ir::{Arithmetic, Function, Node, Op, Test, Value};

fn number(function: &Function, value: Value, kind: SparcKind) -> Option<kind::Value> {
    match function[value].op {
        Op::Integer(integer) => Some(kind::Value::truncating(kind, integer as u128)),
        Op::Real(bits) => Some(kind::Value::truncating(kind, bits.into())),
        _ => None,
    }
}

fn apply(x: kind::Value, op: Arithmetic, y: Option<kind::Value>) -> Option<kind::Value> {
    x.apply(op, y, Modes::default()).ok().map(|it| it.value)
}

fn widened(x: kind::Value, is_unsigned: bool) -> Option<i64> {
    let op = if is_unsigned { Arithmetic::ZeroExtend } else { Arithmetic::To };
    Some(apply(x, op(SparcKind::Xword), None)?.bits() as i64)
}

/// The value of a pure operation whose operands are all numbers.
pub fn evaluate(function: &mut Function, node: &Node) -> Option<Value> {
    let (kind, operand) =
        (node.ty.kind(), |at, kind| number(function, *node.operands.get(at)?, kind));
    let result = match node.op {
        Op::Compute(op) if node.operands.len() == 1 => apply(operand(0, kind)?, op, None)?,
        Op::Compute(op) => apply(operand(0, kind)?, op, Some(operand(1, kind)?))?,
        Op::Shift(op, of) => {
            let shifted = apply(operand(0, of)?, op, Some(operand(1, op.second_operand(of)?)?))?;
            let bits = widened(shifted, op == Arithmetic::ShiftRightLogical)?;
            kind::Value::truncating(kind, bits as u128)
        }
        Op::Extend(from) | Op::Convert(from) => {
            apply(operand(0, from)?, Arithmetic::To(kind), None)?
        }
        Op::Truncate | Op::Reinterpret => operand(0, kind)?,
        _ => return None,
    };
    Some(match node.ty.is_float() {
        true => function.constant(Op::Real(result.bits() as u64), node.ty),
        false => function.integer(widened(result, false)?),
    })
}

/// The outcome of comparing two constants.
pub fn compare(function: &Function, test: Test, x: Value, y: Value) -> Option<u8> {
    match (function[x].op, function[y].op) {
        (Op::Image(x), Op::Image(y)) => return Some(outcome(x.partial_cmp(&y))),
        (Op::Image(_), Op::Integer(0)) => return Some(GREATER),
        (Op::Integer(0), Op::Image(_)) => return Some(LESS),
        _ => {}
    }
    let (x, y) = (number(function, x, test.kind)?, number(function, y, test.kind)?);
    if test.kind.is_float() {
        let [x, y] = [x, y].map(|it| apply(it, Arithmetic::To(SparcKind::Double), None));
        let [x, y] = [x?, y?].map(|it| f64::from_bits(it.bits() as u64));
        return Some(outcome(x.partial_cmp(&y)));
    }
    Some(outcome(match test.is_unsigned {
        true => x.bits().partial_cmp(&y.bits()),
        false => widened(x, false)?.partial_cmp(&widened(y, false)?),
    }))
}
