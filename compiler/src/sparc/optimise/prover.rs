//! Proving that one integer is at most another, where intervals are too coarse to tell.

use hotcore::kind::SparcKind;

use super::facts::{Point, Relation};
use super::interval::Interval;
use super::ranges::{Ranges, as_remainder};
use crate::sparc::ir::test::{AT_LEAST, AT_MOST, EQUAL, GREATER, LESS, UNEQUAL};
use crate::sparc::ir::{Arithmetic, Function, Op, Test, Value};

/// The most steps of one proof, and the most in a row.
const FUEL: u32 = 200;
const DEEPEST: usize = 9;

struct Prover<'r, 'a> {
    ranges: &'r Ranges<'a>,
    fuel: u32,
    /// The claims under way. One about a loop's parameter may be assumed for the round before.
    claims: Vec<(Value, Value, i128, bool)>,
}

impl Ranges<'_> {
    /// Whether `x <= y + slack` is sure at a point.
    pub fn proves(&self, x: Value, y: Value, slack: i128, point: Point) -> bool {
        Prover { ranges: self, fuel: FUEL, claims: Vec::new() }.at_most(x, y, slack, point)
    }

    /// The answer of a test of integers at a point, if it is sure.
    pub fn answer(&self, test: Test, x: Value, y: Value, point: Point) -> Option<bool> {
        if test.is_unsigned && self.at(x, point).join(self.at(y, point)).low < 0 {
            return None;
        }
        let proves = |outcomes| match outcomes {
            LESS | AT_MOST => self.proves(x, y, -i128::from(outcomes & EQUAL == 0), point),
            GREATER | AT_LEAST => self.proves(y, x, -i128::from(outcomes & EQUAL == 0), point),
            UNEQUAL => self.proves(x, y, -1, point) || self.proves(y, x, -1, point),
            _ => false,
        };
        [true, false].into_iter().find(|&holds| proves(test.when(holds).outcomes))
    }
}

impl Prover<'_, '_> {
    fn at_most(&mut self, x: Value, y: Value, slack: i128, point: Point) -> bool {
        let (of_x, of_y) = (self.ranges.at(x, point), self.ranges.at(y, point));
        if x == y || of_x.high <= of_y.low + slack {
            return x != y || slack >= 0;
        } else if let Some(claim) = self.claims.iter().find(|it| (it.0, it.1) == (x, y)) {
            return claim.3 && claim.2 <= slack;
        } else if self.fuel == 0 || self.claims.len() == DEEPEST || of_x.low > of_y.high + slack {
            return false;
        }
        self.fuel -= 1;
        self.claims.push((x, y, slack, false));
        let is_proved = self.by_facts(x, y, slack, point)
            || self.by_left(x, y, slack, point)
            || self.by_right(x, y, slack, point)
            || self.by_induction(x, y, slack);
        self.claims.pop();
        is_proved
    }

    fn by_facts(&mut self, x: Value, y: Value, slack: i128, point: Point) -> bool {
        let ranges = self.ranges;
        let bounds = || {
            let facts = ranges.facts(x, point).filter(|it| it.relation == Relation::AtMost);
            facts.filter_map(|it| Some((it.other?, i128::from(it.slack))))
        };
        bounds().any(|(other, more)| other == y && more <= slack)
            || bounds().any(|(other, more)| {
                !ranges.function[other].op.is_constant()
                    && self.at_most(other, y, slack - more, point)
            })
    }

    /// By how `x` is computed.
    fn by_left(&mut self, x: Value, y: Value, slack: i128, point: Point) -> bool {
        let (ranges, node) = (self.ranges, &self.ranges.function[x]);
        let at = |value| ranges.at(value, point);
        if let Some((_, divisor)) = as_remainder(ranges.function, x) {
            return at(divisor).low >= 0 && self.at_most(divisor, y, slack + 1, point);
        }
        let mut via = |value, more: i128| self.at_most(value, y, slack - more, point);
        // What wraps from above only gets smaller.
        let never_underflows = |low: i128| low >= Interval::signed(node.ty.kind()).low;
        match (node.op, &node.operands[..]) {
            (Op::Compute(Arithmetic::Add), &[a, b]) if never_underflows(at(a).low + at(b).low) => {
                via(a, at(b).high) || at(b).only_value().is_none() && via(b, at(a).high)
            }
            (Op::Compute(Arithmetic::Sub), &[a, b]) if never_underflows(at(a).low - at(b).high) => {
                via(a, -at(b).low)
            }
            (Op::Compute(Arithmetic::And), &[a, b]) => {
                [b, a].into_iter().any(|it| at(it).low >= 0 && via(it, 0))
            }
            (Op::Shift(op, _), &[a, _]) if op != Arithmetic::ShiftLeft && at(a).low >= 0 => {
                via(a, 0)
            }
            (Op::Compute(Arithmetic::Div) | Op::Divide, &[a, _]) if at(a).low >= 0 => via(a, 0),
            (Op::Extend(SparcKind::Word), &[a]) => via(a, 0),
            (Op::Truncate, &[a]) if ranges.is_exact(x) => via(a, 0),
            (Op::Select(test), &[p, q, a, b]) => {
                let smaller_first = test.outcomes & UNEQUAL == LESS;
                let is_minimum = test.kind == node.ty.kind()
                    && !test.is_unsigned
                    && !test.is_equality()
                    && [a, b] == if smaller_first { [p, q] } else { [q, p] };
                if is_minimum { via(a, 0) || via(b, 0) } else { via(a, 0) && via(b, 0) }
            }
            _ => false,
        }
    }

    /// By how `y` is computed.
    fn by_right(&mut self, x: Value, y: Value, slack: i128, point: Point) -> bool {
        let (ranges, node) = (self.ranges, &self.ranges.function[y]);
        match (node.op, &node.operands[..]) {
            (Op::Compute(Arithmetic::Add), &[a, b]) if ranges.is_exact(y) => {
                self.at_most(x, a, slack + ranges.at(b, point).low, point)
            }
            (Op::Extend(SparcKind::Word), &[a]) => self.at_most(x, a, slack, point),
            _ => false,
        }
    }

    /// By each value that the parameter `x` is given, where `y` was set before its block.
    fn by_induction(&mut self, x: Value, y: Value, slack: i128) -> bool {
        let Ranges { function, cfg, points, .. } = self.ranges;
        let (block, home) = (points[x.index()].0, points[y.index()].0);
        let Some(index) = function[block].parameters.iter().position(|&it| it == x) else {
            return false;
        };
        let sibling = function[block].parameters.iter().position(|&it| it == y);
        if block == Function::ENTRY
            || sibling.is_none() && (home == block || !cfg.dominates(home, block))
        {
            return false;
        }
        self.claims.last_mut().expect("this one is under way").3 = true;
        cfg.arguments(function, block, index).all(|(from, argument)| {
            let bound = sibling.map_or(y, |it| function[from].operands[it]);
            self.at_most(argument, bound, slack, Point::end_of(from))
        })
    }
}
