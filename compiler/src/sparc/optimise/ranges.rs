//! The interval in which each integer lies.
//!
//! It starts from the hope that loops never repeat, and loosens the intervals until they hold.

use hotcore::kind::SparcKind;
use smallvec::SmallVec;

use super::facts::{Fact, Facts, Point, Relation};
use super::interval::Interval;
use crate::sparc::ir::test::{GREATER, LESS};
use crate::sparc::ir::{Arithmetic, Cfg, Function, Op, Region, Test, Type, Value};

/// How many rounds pass before a loop's intervals grow by leaps.
const PATIENT_ROUNDS: usize = 2;
const TIGHTENING_ROUNDS: usize = 2;

pub struct Ranges<'a> {
    pub function: &'a Function,
    pub cfg: &'a Cfg,
    facts: Facts,
    /// Where each value is set. A parameter has index 0.
    pub points: Vec<Point>,
    /// `None` for a value that is never computed.
    intervals: Vec<Option<Interval>>,
    is_exact: Vec<bool>,
}

/// The dividend and the divisor, if a value is the remainder of a division.
pub fn as_remainder(function: &Function, value: Value) -> Option<(Value, Value)> {
    let (x, product) = function.as_binary(value, Arithmetic::Sub)?;
    let (quotient, y) = function.as_binary(product, Arithmetic::Mul)?;
    let divides = matches!(function[quotient].op, Op::Divide | Op::Compute(Arithmetic::Div));
    (divides && function[quotient].operands[..] == [x, y] && !function[value].ty.is_float())
        .then_some((x, y))
}

impl<'a> Ranges<'a> {
    pub fn of(function: &'a Function, cfg: &'a Cfg) -> Self {
        let count = function.nodes.len();
        let (points, is_exact) = (vec![Point(Function::ENTRY, 0); count], vec![true; count]);
        let facts = Facts::of(function, cfg);
        let mut ranges =
            Self { function, cfg, facts, points, intervals: vec![None; count], is_exact };
        for (node, interval) in function.nodes.iter().zip(&mut ranges.intervals) {
            *interval = match node.op {
                Op::Integer(it) => Some(Interval::new(it.into(), it.into())),
                op => op.is_constant().then_some(Interval::signed(SparcKind::Xword)),
            };
        }
        for &block in &cfg.order {
            function[block]
                .parameters
                .iter()
                .for_each(|it| ranges.points[it.index()] = Point(block, 0));
            let body = function[block].body.iter().enumerate();
            body.for_each(|(at, it)| ranges.points[it.index()] = Point(block, at));
        }
        let mut round = 0;
        while ranges.update(|old, new, whole| match round < PATIENT_ROUNDS {
            true => old.join(new),
            false => old.join(new).widened(old, whole),
        }) {
            round += 1;
        }
        (0..TIGHTENING_ROUNDS.min(round)).for_each(|_| _ = ranges.update(|_, new, _| new));
        ranges
    }

    /// Computes each interval anew. `merge` gives that of a loop's parameter from its old, its new and
    /// its type's. Returns whether any such has changed.
    fn update(&mut self, merge: impl Fn(Interval, Interval, Interval) -> Interval) -> bool {
        let (function, cfg, mut has_changed) = (self.function, self.cfg, false);
        for &block in &cfg.order {
            for (index, &phi) in function[block].parameters.iter().enumerate() {
                let (old, whole) = (self.intervals[phi.index()], self.whole(phi));
                let mut new = Some(whole);
                if block != Function::ENTRY && matches!(function[phi].ty, Type::Int | Type::Long) {
                    let arguments = cfg.arguments(function, block, index);
                    new = arguments
                        .filter_map(|(from, it)| self.refined(it, Point::end_of(from)))
                        .reduce(Interval::join);
                }
                if cfg.loop_at(block).is_some() {
                    new = old.zip(new).map(|(old, new)| merge(old, new, whole)).or(new).or(old);
                    has_changed |= new != old;
                }
                self.intervals[phi.index()] = new;
            }
            for &value in &function[block].body {
                let (unwrapped, whole) = (self.unwrapped(value), self.whole(value));
                self.is_exact[value.index()] = unwrapped.is_none_or(|it| it.is_within(whole));
                self.intervals[value.index()] =
                    unwrapped.map(|it| if it.is_within(whole) { it } else { whole });
            }
        }
        has_changed
    }

    fn whole(&self, value: Value) -> Interval {
        Interval::signed(self.function[value].ty.kind())
    }

    /// The results of a value's operation, before they wrap.
    pub fn unwrapped(&self, value: Value) -> Option<Interval> {
        let (node, whole) = (&self.function[value], self.whole(value));
        let operand = |at: usize| self.refined(node.operands[at], self.points[value.index()]);
        if !matches!(node.ty, Type::Int | Type::Long) {
            return Some(whole);
        } else if let Some((_, divisor)) = as_remainder(self.function, value) {
            return Some(operand(0)?.remainder(self.refined(divisor, self.points[value.index()])?));
        }
        Some(match node.op {
            Op::Compute(op) => operand(0)?.compute(op, operand(1)?).unwrap_or(whole),
            Op::Divide => operand(0)?.compute(Arithmetic::Div, operand(1)?)?,
            Op::Shift(op, kind) => operand(0)?.shift(op, kind, operand(1)?),
            Op::Truncate => operand(0)?,
            Op::Extend(kind) => match operand(0)? {
                small if small.is_within(Interval::signed(kind)) => small,
                _ => Interval::signed(kind),
            },
            Op::Select(_) => self.selected(value)?,
            Op::Load(access) | Op::LoadOrZero(access) => match access.is_signed {
                _ if access.region == Region::Length => Interval::LENGTHS,
                true => Interval::signed(access.kind),
                false => Interval::unsigned(access.kind),
            },
            _ => whole,
        })
    }

    /// A choice of one of the values that it compares is bounded by the other, as a minimum is.
    fn selected(&self, value: Value) -> Option<Interval> {
        let (node, point) = (&self.function[value], self.points[value.index()]);
        let (Op::Select(test), &[x, y, a, b]) = (node.op, &node.operands[..]) else { return None };
        let side = |chosen, test: Test| {
            let mut interval = self.refined(chosen, point)?;
            let (test, other) = if chosen == y { (test.swapped(), x) } else { (test, y) };
            if (chosen == x || chosen == y) && test.kind == node.ty.kind() && !test.is_unsigned {
                let other = self.refined(other, point)?;
                if test.outcomes & GREATER == 0 {
                    interval.high = interval.high.min(other.high);
                }
                if test.outcomes & LESS == 0 {
                    interval.low = interval.low.max(other.low);
                }
            }
            (interval.low <= interval.high).then_some(interval)
        };
        [side(a, test), side(b, test.negated())].into_iter().flatten().reduce(Interval::join)
    }

    /// The facts of a value that hold at a point.
    pub fn facts(&self, value: Value, point: Point) -> impl Iterator<Item = &Fact> {
        self.facts.at(self.cfg, value, point).filter(move |fact| {
            let is_not_negative = |it: Value| {
                self.intervals[it.index()].is_none_or(|it| it.low >= 0)
                    || self.facts.at(self.cfg, it, point).any(|fact| {
                        let is_plain =
                            (fact.other, fact.if_not_negative, fact.if_exact) == (None, None, None);
                        is_plain && fact.relation == Relation::AtLeast && fact.slack >= 0
                    })
            };
            fact.if_exact.is_none_or(|it| self.is_exact(it))
                && fact.if_not_negative.is_none_or(is_not_negative)
        })
    }

    /// `None` if the point cannot be reached.
    fn refined(&self, value: Value, point: Point) -> Option<Interval> {
        let Interval { mut low, mut high } = self.intervals[value.index()]?;
        let mut excluded = SmallVec::<[i128; 4]>::new();
        for fact in self.facts(value, point) {
            let other =
                fact.other.map_or(Some(Interval::new(0, 0)), |it| self.intervals[it.index()])?;
            let slack = i128::from(fact.slack);
            match fact.relation {
                Relation::AtMost => high = high.min(other.high + slack),
                Relation::AtLeast => low = low.max(other.low + slack),
                Relation::Unequal => excluded.extend(other.only_value().map(|it| it + slack)),
            }
        }
        low += i128::from(excluded.contains(&low));
        high -= i128::from(excluded.contains(&high));
        (low <= high).then_some(Interval::new(low, high))
    }

    pub fn at(&self, value: Value, point: Point) -> Interval {
        self.refined(value, point).unwrap_or_else(|| self.whole(value))
    }

    /// Whether its operation never wraps.
    pub fn is_exact(&self, value: Value) -> bool {
        self.is_exact[value.index()]
    }
}
