//! Jumps, branches and calls.

use super::assembler::Label;
use super::frame::{Emitter, immediate, slot_of};
use crate::exec::image::Real::{Double, Float};
use crate::exec::image::{
    Block, Call, Callee, Condition, IntegerTest, Move, Moves, Operand, RealTest, Switch, Test,
    compress,
};
use crate::exec::interpreter::code::SCRATCH;
use crate::exec::interpreter::instruction::{ALLOWS_NULL, IS_EXACT, Instruction, Op};
use crate::exec::runtime::{Error, pair};

/// A branch, and its two operands.
type Branch = (Op, u16, u16);

impl Emitter<'_, '_> {
    /// Gives each of the target's phis its value, all at once, and goes there.
    pub fn jump(&mut self, target: Block, moves: Moves<'_>) -> Result<(), Error> {
        let mut has_constants = false;
        for next in moves.clone() {
            let Move { phi, value } = next?;
            match (8 * phi.slot, slot_of(&value)) {
                (to, Some(from)) if from == to => {}
                (to, Some(from)) => self.moves.push((to, from)).map_err(|_| {
                    Error::Invalid(self.assembler.method, "at most 1,024 phis move on one edge")
                })?,
                (_, None) => has_constants = true,
            }
        }
        self.move_at_once()?;
        // Constants come second, since a move may still need the slot that one goes to.
        if has_constants {
            for next in moves {
                if let Move { phi, value: Operand::Constant(constant, None) } = next? {
                    self.constant(8 * phi.slot, constant)?;
                }
            }
        }
        self.assembler.jump(target.into())
    }

    /// Makes all of `self.moves`, so that none overwrites what another has yet to read.
    fn move_at_once(&mut self) -> Result<(), Error> {
        let (spare, moves) = (self.scratch(SCRATCH - 1), &mut *self.moves);
        while let Some(&(first, _)) = moves.first() {
            let is_unread = |&(to, _): &(u16, u16)| moves.iter().all(|&(_, from)| from != to);
            let (to, from) = match moves.iter().position(is_unread) {
                Some(index) => moves.swap_remove(index),
                // What is left are cycles. Saving one slot opens one.
                None => {
                    moves
                        .iter_mut()
                        .filter(|(_, from)| *from == first)
                        .for_each(|(_, from)| *from = spare);
                    (spare, first)
                }
            };
            self.assembler.op(Op::Move, to, from, 0)?;
        }
        Ok(())
    }

    pub fn select(
        &mut self,
        id: u16,
        to: u16,
        condition: &Condition,
        [if_true, if_false]: [&Operand; 2],
    ) -> Result<(), Error> {
        let [holds, done] = Label::pair(id);
        self.branch(condition, holds)?;
        for (value, then) in [(if_false, holds), (if_true, done)] {
            self.assign(to, value)?;
            self.assembler.jump(done)?;
            self.assembler.bind(then);
        }
        Ok(())
    }

    /// Goes to `target` if the condition holds.
    pub fn branch(&mut self, condition: &Condition, target: Label) -> Result<(), Error> {
        let (op, a, b) = self.test(&condition.test)?;
        let op = op.inverse().filter(|_| condition.is_negated).unwrap_or(op);
        self.assembler.branch(op, a, b, target)
    }

    /// The branch that is taken if a test passes.
    fn test(&mut self, test: &Test) -> Result<Branch, Error> {
        let answer = self.scratch(0);
        Ok(match test {
            Test::Constant(true) => (Op::IfEq, answer, answer),
            Test::Constant(false) => (Op::IfNe, answer, answer),
            Test::IsNull(value) => (Op::IfEqImm, self.operand(value, 0)?, 0),
            Test::Same(x, y) => (Op::IfEq, self.operand(x, 0)?, self.operand(y, 1)?),
            &Test::InstanceOf { ref value, klass, allows_null, is_exact } => {
                let flags =
                    (u16::from(allows_null) * ALLOWS_NULL) | (u16::from(is_exact) * IS_EXACT);
                let value = self.operand(value, 0)?;
                self.assembler.op(Op::InstanceOf, answer, value, flags)?;
                self.assembler.wide(Op::Klass, 0, compress(klass))?;
                (Op::IfNeImm, answer, 0)
            }
            Test::Integer(test, _, x, y) => self.compare_integers(*test, x, y)?,
            Test::Real(test, kind, x, y) => {
                let (x, y) = (self.operand(x, 0)?, self.operand(y, 1)?);
                let (op, b, c, branch) = match (test, kind) {
                    (RealTest::Equal, Float) => (Op::FloatEq, x, y, Op::IfNeImm),
                    (RealTest::Equal, Double) => (Op::DoubleEq, x, y, Op::IfNeImm),
                    (RealTest::Less, Float) => (Op::FloatLt, x, y, Op::IfNeImm),
                    (RealTest::Less, Double) => (Op::DoubleLt, x, y, Op::IfNeImm),
                    (RealTest::LessOrUnordered, Float) => (Op::FloatLe, y, x, Op::IfEqImm),
                    (RealTest::LessOrUnordered, Double) => (Op::DoubleLe, y, x, Op::IfEqImm),
                };
                self.assembler.op(op, answer, b, c)?;
                (branch, answer, 0)
            }
        })
    }

    fn compare_integers(
        &mut self,
        test: IntegerTest,
        x: &Operand,
        y: &Operand,
    ) -> Result<Branch, Error> {
        let against_number = match (test, immediate(x), immediate(y)) {
            (IntegerTest::Equal, _, Some(number)) => Some((Op::IfEqImm, x, number)),
            (IntegerTest::Equal, Some(number), _) => Some((Op::IfEqImm, y, number)),
            (IntegerTest::Less, _, Some(number)) => Some((Op::IfLtImm, x, number)),
            (IntegerTest::Less, Some(number), _) if number < i16::MAX => {
                Some((Op::IfGeImm, y, number + 1))
            }
            _ => None,
        };
        if let Some((op, value, number)) = against_number {
            return Ok((op, self.operand(value, 0)?, number.cast_unsigned()));
        }
        let (x, y, common) = (self.operand(x, 0)?, self.operand(y, 1)?, self.scratch(0));
        Ok(match test {
            IntegerTest::Equal => (Op::IfEq, x, y),
            IntegerTest::Less => (Op::IfLt, x, y),
            // Extending the sign keeps the unsigned order too.
            IntegerTest::Below => (Op::IfBelow, x, y),
            IntegerTest::NoCommonBit => {
                self.assembler.op(Op::And, common, x, y)?;
                (Op::IfEqImm, common, 0)
            }
        })
    }

    pub fn switch(&mut self, switch: &Switch<'_>) -> Result<(), Error> {
        let keys = self.assembler.pool.counted(switch.default, |pool| {
            let mut cases = switch.cases().map(|(key, choice)| pair(key.cast_unsigned(), choice));
            cases.try_for_each(|case| pool.push(case).map(drop))
        })?;
        let value = self.operand(&switch.value, 0)?;
        self.assembler.wide(Op::Switch, value, keys)?;
        switch.successors().try_for_each(|block| self.assembler.jump(block?.into()))?;
        self.assembler.end_table();
        Ok(())
    }

    pub fn call(&mut self, to: u16, call: &Call<'_>) -> Result<(), Error> {
        let (&Call { callee, ref arguments, safepoint, catch }, first) = (call, self.outgoing(0));
        self.most_arguments = self.most_arguments.max(arguments.len()).max(1);
        for (index, argument) in arguments.clone().enumerate() {
            self.assign(self.outgoing(index), &argument?)?;
        }
        let (op, index) = match callee {
            Callee::Method(method) => (Op::Call, method),
            Callee::CheckedMethod(method) => {
                self.throwing(Instruction::new(Op::NullCheck, 0, first, 0), safepoint.position)?;
                (Op::Call, method)
            }
            Callee::Selector(selector) => (Op::CallVirtual, selector),
        };
        self.assembler.op(op, to, first, index)?;
        self.safepoint(safepoint, catch.map(|it| self.result(it.exception)))?;
        if let Some(catch) = catch {
            self.assembler.jump(catch.next.into())?;
            self.assembler.jump(catch.handler.into())?;
            self.assembler.end_table();
        }
        Ok(())
    }
}
