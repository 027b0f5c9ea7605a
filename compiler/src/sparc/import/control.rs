//! Jumps, conditions and switches.

use anyhow::Result;
use hotcore::exec::image::{
    self, Condition, IntegerTest, Operand, Operation, RealTest, Switch, compress,
};

use super::arithmetic::{integer_type, real_type};
use super::reader::Reader;
use crate::sparc::ir::test::{AT_MOST, EQUAL, LESS, UNEQUAL, UNORDERED};
use crate::sparc::ir::{Arithmetic, Block, Exit, Op, Test, Type, Value};

/// Fewer keys are found sooner by comparing.
const LEAST_KEYS_IN_TABLE: usize = 5;
/// The most places in a table for each of its keys.
const PLACES_PER_KEY: i64 = 10;

impl Reader<'_> {
    /// A statement that starts or ends a block.
    pub fn control(&mut self, operation: Operation<'_>) -> Result<()> {
        match operation {
            Operation::Begin(block) => self.block = self.block_for(block),
            Operation::Jump(target, moves) => {
                let (target, mut arguments) = (self.block_for(target), Vec::new());
                for it in moves {
                    let image::Move { phi, value } = it?;
                    self.declare(target, phi);
                    arguments.push(self.operand(value));
                }
                self.jump(target, &arguments);
            }
            Operation::Branch { condition, if_true, if_false } => {
                let targets = [if_true, if_false].map(|it| self.block_for(it));
                self.branch(&condition, targets);
            }
            Operation::Switch(switch) => self.switch(&switch)?,
            Operation::Return(value) => {
                let (value, block) = (value.map(|it| self.operand(it)), self.block);
                self.function.end(block, Exit::Return, value.as_slice(), &[]);
            }
            Operation::Throw { exception, position } => {
                let (exception, frames) =
                    (self.operand(exception), self.at(position).frames.clone());
                self.leave(Exit::Throw(frames), exception);
            }
            other => unreachable!("{other:?} has a value"),
        }
        Ok(())
    }

    /// The test of a condition. That of an instance holds only for an object that is not null.
    fn test(&mut self, condition: &Condition) -> (Test, [Value; 2]) {
        let zero = self.integer(0);
        let (test, operands) = match condition.test {
            image::Test::Constant(holds) => (Test::wide(EQUAL).when(holds), [zero; 2]),
            image::Test::IsNull(value) => (Test::wide(EQUAL), [self.operand(value), zero]),
            image::Test::Same(x, y) => (Test::wide(EQUAL), self.operands([x, y])),
            image::Test::InstanceOf { value, klass, is_exact, .. } => {
                let object = self.operand(value);
                self.instance_test(object, compress(klass), is_exact)
            }
            image::Test::Integer(test, kind, x, y) => {
                let (ty, [x, y]) = (integer_type(kind), self.operands([x, y]));
                let [equal, less] = [EQUAL, LESS].map(|it| Test::new(ty.kind(), it));
                match test {
                    IntegerTest::Equal => (equal, [x, y]),
                    IntegerTest::Less => (less, [x, y]),
                    IntegerTest::Below => (less.unsigned(), [x, y]),
                    IntegerTest::NoCommonBit => {
                        (equal, [self.compute(Arithmetic::And, ty, x, y), zero])
                    }
                }
            }
            image::Test::Real(test, kind, x, y) => {
                let outcomes = match test {
                    RealTest::Equal => EQUAL,
                    RealTest::Less => LESS,
                    RealTest::LessOrUnordered => LESS | UNORDERED,
                };
                (Test::new(real_type(kind).kind(), outcomes), self.operands([x, y]))
            }
        };
        (test.when(!condition.is_negated), operands)
    }

    fn branch(&mut self, condition: &Condition, targets: [Block; 2]) {
        if let image::Test::InstanceOf { value, allows_null, .. } = condition.test {
            let (object, null) = (self.operand(value), self.integer(0));
            let if_null = targets[usize::from(allows_null == condition.is_negated)];
            self.require(Test::wide(UNEQUAL), object, null, if_null);
        }
        let ((test, operands), block) = (self.test(condition), self.block);
        self.function.end(block, Exit::Branch(test), &operands, &targets);
    }

    pub fn select(&mut self, condition: &Condition, choices: [Operand; 2]) -> Value {
        let (ty, choices) = (Type::of(choices[0].kind()), self.operands(choices));
        if !matches!(condition.test, image::Test::InstanceOf { .. }) {
            let (test, operands) = self.test(condition);
            return self.emit(Op::Select(test), ty, &[operands, choices].concat());
        }
        let [if_true, if_false, merge] = [(); 3].map(|()| self.function.add_block());
        self.branch(condition, [if_true, if_false]);
        self.function.jump(if_true, merge, &choices[..1]);
        self.function.jump(if_false, merge, &choices[1..]);
        self.block = merge;
        self.function.add_parameter(merge, ty)
    }

    fn switch(&mut self, switch: &Switch<'_>) -> Result<()> {
        let targets = switch.successors().map(|it| Ok(self.block_for(it?)));
        let targets = targets.collect::<Result<Vec<_>>>()?;
        let cases = switch.cases().filter(|it| it.1 != switch.default);
        let cases: Vec<_> = cases.map(|(key, it)| (key, targets[it as usize])).collect();
        let value = self.operand(switch.value);
        self.choose(value, &cases, targets[switch.default as usize]);
        Ok(())
    }

    fn choose(&mut self, value: Value, cases: &[(i32, Block)], default: Block) {
        if cases.len() < LEAST_KEYS_IN_TABLE {
            for &(key, target) in cases {
                let key = self.integer(key);
                self.require(Test::word(UNEQUAL), value, key, target);
            }
            return self.jump(default, &[]);
        }
        let (first, last) = (i64::from(cases[0].0), i64::from(cases[cases.len() - 1].0));
        if last - first < PLACES_PER_KEY * cases.len() as i64 {
            // A few more places save the subtraction.
            return self.look_up(value, if first == 1 { 0 } else { first }..=last, cases, default);
        }
        let (lower, upper) = cases.split_at(cases.len() / 2);
        let (middle, block) = (self.integer(upper[0].0), self.block);
        let sides = self.function.branch(block, Test::word(LESS), value, middle);
        for (block, cases) in sides.into_iter().zip([lower, upper]) {
            self.block = block;
            self.choose(value, cases, default);
        }
    }

    fn look_up(
        &mut self,
        value: Value,
        keys: std::ops::RangeInclusive<i64>,
        cases: &[(i32, Block)],
        default: Block,
    ) {
        let [first, span] = [*keys.start(), keys.end() - keys.start()].map(|it| self.integer(it));
        let index = self.compute(Arithmetic::Sub, Type::Int, value, first);
        self.require(Test::word(AT_MOST).unsigned(), index, span, default);
        let mut targets = Vec::new();
        let choices = keys.map(|key| {
            let case = cases.binary_search_by_key(&key, |it| it.0.into());
            let target = case.map_or(default, |at| cases[at].1);
            targets.iter().position(|&it| it == target).unwrap_or_else(|| {
                targets.push(target);
                targets.len() - 1
            }) as u16
        });
        let (exit, index, block) = (Exit::Table(choices.collect()), self.extend(index), self.block);
        self.function.end(block, exit, &[index], &targets);
    }
}
