//! Identities of integer arithmetic, each of which leaves fewer instructions or more to share.

use hotcore::kind::SparcKind;

use crate::sparc::ir::test::{AT_LEAST, AT_MOST, GREATER, LESS};
use crate::sparc::ir::{Arithmetic, Function, Node, Op, Test, Type, Value};

pub enum Rewritten {
    Value(Value),
    /// It may be rewritten further.
    Node(Op, [Value; 2]),
}

/// A simpler form of a node, if there is one.
pub fn rewrite(function: &mut Function, node: &Node) -> Option<Rewritten> {
    match (node.op, &node.operands[..]) {
        (Op::Compute(op), &[x, y]) if !node.ty.is_float() => binary(function, op, node.ty, x, y),
        (Op::Divide, &[x, y]) if function.as_integer(y).is_some_and(|it| it != 0) => {
            Some(Rewritten::Node(Op::Compute(Arithmetic::Div), [x, y]))
        }
        (Op::Shift(_, kind), &[x, y]) => {
            let mask = i64::from(kind.size_in_bits() - 1);
            match (function.as_integer(y), function.as_binary_with(y, Arithmetic::And)) {
                (Some(0), _) if kind == node.ty.kind() => Some(Rewritten::Value(x)),
                (Some(it), _) if it & mask != it => {
                    Some(Rewritten::Node(node.op, [x, function.integer(it & mask)]))
                }
                (_, Some((y, kept))) if kept & mask == mask => {
                    Some(Rewritten::Node(node.op, [x, y]))
                }
                _ => None,
            }
        }
        (Op::Truncate, &[x]) if function[x].op == Op::Extend(SparcKind::Word) => {
            Some(Rewritten::Value(function[x].operands[0]))
        }
        (Op::Extend(SparcKind::Word), &[x]) if function[x].op == node.op => {
            Some(Rewritten::Value(x))
        }
        (Op::Select(_), &[_, _, a, b]) if a == b => Some(Rewritten::Value(a)),
        (Op::Store(access), &[address, value]) if access.kind.is_integer() => {
            let stored = without_high_bits(function, value, access.kind.size_in_bits())?;
            Some(Rewritten::Node(node.op, [address, stored]))
        }
        _ => None,
    }
}

/// The operand of a value that changes none of its low `bits`.
fn without_high_bits(function: &Function, value: Value, bits: u32) -> Option<Value> {
    let is_same = match (function[value].op, function.as_binary_with(value, Arithmetic::And)) {
        (Op::Extend(kind), _) => kind.size_in_bits() >= bits && kind != SparcKind::Word,
        (_, Some((_, mask))) => mask.trailing_ones() >= bits,
        _ => false,
    };
    is_same.then(|| function[value].operands[0])
}

fn binary(
    function: &mut Function,
    op: Arithmetic,
    ty: Type,
    x: Value,
    y: Value,
) -> Option<Rewritten> {
    use Arithmetic::{Add, And, AndNot, Mul, Or, Sub, Xor};

    let node = |op, x, y| Some(Rewritten::Node(Op::Compute(op), [x, y]));
    let commutes = matches!(op, Add | Mul | And | Or | Xor);
    if commutes && function.as_integer(x).is_some() && function.as_integer(y).is_none() {
        return node(op, y, x);
    }
    // An `Int` has nothing of use in its high half.
    let inner = |value: Value, op| {
        let is_whole = ty == Type::Int || function[value].ty != Type::Int;
        function.as_binary_with(value, op).filter(|_| is_whole)
    };
    let Some(constant) = function.as_integer(y).map(|it| ty.wrap(it)) else {
        return match (op, inner(x, Xor), inner(y, Xor)) {
            (Sub | Xor, ..) if x == y => Some(Rewritten::Value(function.integer(0))),
            (And, _, Some((y, -1))) => node(AndNot, x, y),
            (And, Some((x, -1)), _) => node(AndNot, y, x),
            _ => None,
        };
    };
    let (op, x, constant) = match (op, constant, inner(x, op)) {
        (Add | Sub | Or | Xor, 0, _) | (Mul | Arithmetic::Div, 1, _) | (And, -1, _) => {
            return Some(Rewritten::Value(x));
        }
        (Mul | And, 0, _) => return Some(Rewritten::Value(y)),
        (Sub, ..) => (Add, x, constant.wrapping_neg()),
        (Add, _, Some((x, other))) => (op, x, constant.wrapping_add(other)),
        (Mul, _, Some((x, other))) => (op, x, constant.wrapping_mul(other)),
        (And, _, Some((x, other))) => (op, x, constant & other),
        (And, 0xffff_ffff, _) => {
            let is_extended = function[x].op == Op::Extend(SparcKind::Word);
            let operands = [*function[x].operands.first()?, function.integer(0)];
            let clears = Op::Shift(Arithmetic::ShiftRightLogical, SparcKind::Word);
            return is_extended.then_some(Rewritten::Node(clears, operands));
        }
        (And, 1.., _) => (op, without_high_bits(function, x, constant.ilog2() + 1)?, constant),
        (Add, ..) => {
            let Op::Image(address) = function[x].op else { return None };
            let moved = Op::Image(address.wrapping_add(constant));
            return Some(Rewritten::Value(function.constant(moved, Type::Long)));
        }
        _ => return None,
    };
    node(op, x, function.integer(ty.wrap(constant)))
}

/// The same test in its usual form: a constant comes last, and is zero if it can be.
pub fn canonical(function: &mut Function, test: Test, x: Value, y: Value) -> (Test, [Value; 2]) {
    let (is_constant, other_is) = (function[x].op.is_constant(), function[y].op.is_constant());
    if (is_constant, x) > (other_is, y) {
        return canonical(function, test.swapped(), y, x);
    }
    let test = Test { is_unsigned: test.is_unsigned && !test.is_equality(), ..test };
    let outcomes = match (function.as_integer(y), test.outcomes) {
        _ if test.is_unsigned => return (test, [x, y]),
        (Some(1), LESS) => AT_MOST,
        (Some(1), AT_LEAST) => GREATER,
        (Some(-1), GREATER) => AT_LEAST,
        (Some(-1), AT_MOST) => LESS,
        _ => return (test, [x, y]),
    };
    (Test { outcomes, ..test }, [x, function.integer(0)])
}
