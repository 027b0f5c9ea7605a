//! Comparisons, and conditional moves.

use hotcore::kind::SparcKind;

use super::selector::{Selector, own_register};
use crate::sparc::instruction::{Alu, Codes, Condition, Instruction, Register};
use crate::sparc::ir::test::{AT_LEAST, AT_MOST, EQUAL, GREATER, LESS, UNEQUAL, UNORDERED};
use crate::sparc::ir::{Op, Test, Value};
use crate::sparc::machine::steps::Step;

/// In a function of more values, a branch on a register might not reach its target.
const MOST_VALUES_FOR_SHORT_BRANCHES: usize = 4000;

/// The `cond` field that tests the integer codes.
pub const fn integer_condition(test: Test) -> u8 {
    match (test.outcomes, test.is_unsigned) {
        (EQUAL, _) => 1,
        (AT_MOST, false) => 2,
        (LESS, false) => 3,
        (AT_MOST, true) => 4,
        (LESS, true) => 5,
        (UNEQUAL | GREATER | AT_LEAST, _) => 8 ^ integer_condition(test.negated()),
        (0, _) => 0,
        _ => 8,
    }
}

/// The `cond` field that tests the float codes.
fn float_condition(test: Test) -> u8 {
    const BY_FIELD: [u8; 8] = [
        0,
        UNEQUAL | UNORDERED,
        UNEQUAL,
        LESS | UNORDERED,
        LESS,
        GREATER | UNORDERED,
        GREATER,
        UNORDERED,
    ];
    let field = BY_FIELD.iter().position(|&it| it == test.outcomes);
    field.map_or_else(|| 8 ^ float_condition(test.negated()), |it| it as u8)
}

impl Selector<'_> {
    pub fn condition(&mut self, test: Test, x: Value, y: Value) -> Condition {
        let a = self.register(x);
        if test.kind.is_float() {
            let (is_double, b) = (test.kind == SparcKind::Double, self.register(y));
            self.emit(Instruction::CompareFloats { is_double, a, b });
            return Condition::Codes(Codes::Fcc0, float_condition(test));
        }
        let (b, field) = (self.operand(y), integer_condition(test));
        let is_short = self.function.nodes.len() <= MOST_VALUES_FOR_SHORT_BRANCHES;
        if b == 0.into() && test.kind == SparcKind::Xword && !test.is_unsigned && is_short {
            return Condition::Register(a, field & 3 | (field & 8) >> 1);
        }
        if !(b == 0.into() && self.set_codes_of_last(a, test)) {
            self.emit(Instruction::compute(Alu::Subcc, a, b, Register::ZERO));
        }
        Condition::Codes(if test.kind == SparcKind::Word { Codes::Icc } else { Codes::Xcc }, field)
    }

    /// Has the last instruction compare its own result with zero, if it can.
    fn set_codes_of_last(&mut self, tested: Register, test: Test) -> bool {
        let last = self.current().steps.last_mut().map(|it| &mut it.instructions[..]);
        let Some([Instruction::Compute { op, to, .. }]) = last else { return false };
        *op = match *op {
            _ if *to != tested || test.is_unsigned => return false,
            Alu::And => Alu::Andcc,
            Alu::Or => Alu::Orcc,
            Alu::Xor => Alu::Xorcc,
            // Their overflow would count in any other test.
            Alu::Add if test.is_equality() => Alu::Addcc,
            Alu::Sub if test.is_equality() => Alu::Subcc,
            _ => return false,
        };
        true
    }

    pub fn select(&mut self, value: Value, test: Test) {
        let (node, to) = (&self.function[value], own_register(value));
        let &[x, y, if_true, if_false] = &node.operands[..] else {
            unreachable!("a choice has four operands")
        };
        // The one that stays loses its register, which costs nothing if it is a loop's old value.
        let is_phi = |it: Value| self.function[it].op == Op::Phi;
        let is_small = |it| self.immediate(it, 10).is_some();
        let swaps =
            !is_small(if_true) && (is_small(if_false) || is_phi(if_true) && !is_phi(if_false));
        let (moved, kept) = if swaps { (if_false, if_true) } else { (if_true, if_false) };
        let (updates, condition) = (Some(self.own(kept)), self.condition(test.when(!swaps), x, y));
        let instruction = match self.immediate(moved, condition.immediate_bits()) {
            Some(from) => Instruction::MoveIf { condition, from, to },
            None if node.ty.is_float() => {
                Instruction::MoveDoubleIf { condition, from: self.register(moved), to }
            }
            None => Instruction::MoveIf { condition, from: self.register(moved).into(), to },
        };
        self.push(Step { updates, ..Step::of([instruction]) });
    }
}
