//! What branches and checks say of integers, and where that holds.

use rustc_hash::FxHashMap;

use super::interval::Interval;
use crate::sparc::ir::test::{EQUAL, GREATER, LESS, UNEQUAL};
use crate::sparc::ir::{Arithmetic, Block, Cfg, Exit, Function, Op, Test, Value};

/// More would make long methods slow to compile.
const MOST_FACTS_OF_A_VALUE: usize = 64;

/// The place before the value at an index of a block's body.
#[derive(Clone, Copy, Debug)]
pub struct Point(pub Block, pub usize);

impl Point {
    pub const fn end_of(block: Block) -> Self {
        Self(block, usize::MAX)
    }

    /// Whether each way to the other passes it.
    pub fn comes_before(self, other: Self, cfg: &Cfg) -> bool {
        if self.0 == other.0 { self.1 <= other.1 } else { cfg.dominates(self.0, other.0) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    AtMost,
    AtLeast,
    Unequal,
}

/// That a value is in a relation to `other + slack`.
#[derive(Clone, Copy)]
pub struct Fact {
    pub relation: Relation,
    /// With none, it is zero.
    pub other: Option<Value>,
    pub slack: i64,
    /// It holds only if this value is never negative, as it comes from a test with no signs.
    pub if_not_negative: Option<Value>,
    /// It holds only if this sum never wraps.
    pub if_exact: Option<Value>,
    from: Point,
}

impl Fact {
    const fn new(from: Point, relation: Relation, other: Option<Value>, slack: i64) -> Self {
        Self { relation, other, slack, if_not_negative: None, if_exact: None, from }
    }
}

pub struct Facts(FxHashMap<Value, Vec<Fact>>);

impl Facts {
    pub fn of(function: &Function, cfg: &Cfg) -> Self {
        let mut facts = Self(FxHashMap::default());
        for &block in &cfg.order {
            let data = &function[block];
            for (at, &value) in data.body.iter().enumerate() {
                let after = Point(block, at + 1);
                match (function[value].op, &function[value].operands[..]) {
                    (Op::CheckBounds, &[index, length]) => {
                        facts.add_test(function, after, Test::word(LESS).unsigned(), index, length);
                    }
                    (Op::NewArray { .. }, &[length]) => {
                        let Interval { low, high } = Interval::LENGTHS;
                        for (relation, bound) in
                            [(Relation::AtLeast, low), (Relation::AtMost, high)]
                        {
                            facts.add(
                                function,
                                length,
                                Fact::new(after, relation, None, bound as i64),
                            );
                        }
                    }
                    _ => {}
                }
            }
            if let (&Exit::Branch(test), &[x, y]) = (&data.exit, &data.operands[..])
                && test.kind.is_integer()
                && !function[x].ty.moves()
            {
                for (&target, holds) in data.targets.iter().zip([true, false]) {
                    facts.add_test(function, Point(target, 0), test.when(holds), x, y);
                }
            }
        }
        facts
    }

    fn add_test(&mut self, function: &Function, from: Point, test: Test, x: Value, y: Value) {
        let slack = i64::from(test.outcomes & EQUAL == 0);
        for (excluded, low, high) in [(GREATER, x, y), (LESS, y, x)] {
            let if_not_negative = test.is_unsigned.then_some(high);
            let mut add = |value, relation, other, slack| {
                let fact = Fact { if_not_negative, ..Fact::new(from, relation, other, slack) };
                self.add(function, value, fact);
            };
            if test.outcomes == UNEQUAL {
                add(low, Relation::Unequal, Some(high), 0);
            } else if test.outcomes & excluded == 0 {
                add(low, Relation::AtMost, Some(high), -slack);
                add(high, Relation::AtLeast, Some(low), slack);
                if test.is_unsigned {
                    add(low, Relation::AtLeast, None, 0);
                }
            }
        }
    }

    fn add(&mut self, function: &Function, value: Value, fact: Fact) {
        let mut push = |value: Value, fact| {
            let all = self.0.entry(value).or_default();
            if all.len() < MOST_FACTS_OF_A_VALUE && !function[value].op.is_constant() {
                all.push(fact);
            }
        };
        push(value, fact);
        if let Some((term, constant)) = function.as_binary_with(value, Arithmetic::Add)
            && let Some(slack) = fact.slack.checked_sub(constant)
        {
            push(term, Fact { slack, if_exact: Some(value), ..fact });
        }
    }

    /// Those of a value that hold at a point, if their conditions do.
    pub fn at<'a>(
        &'a self,
        cfg: &'a Cfg,
        value: Value,
        point: Point,
    ) -> impl Iterator<Item = &'a Fact> {
        self.0.get(&value).into_iter().flatten().filter(move |it| it.from.comes_before(point, cfg))
    }
}
