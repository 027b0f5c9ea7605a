//! Choosing what a loop's fast version leaves out, and how far it is unrolled.

use hotcore::kind::SparcKind;
use rustc_hash::FxHashSet;

use super::shape::{Counted, all_exact};
use crate::sparc::ir::{Arithmetic, Block, Loop, Op, Region, Type, Value};
use crate::sparc::optimise::effects::Summaries;
use crate::sparc::optimise::facts::Point;
use crate::sparc::optimise::hoist::{follows_type_test, is_in_any_instance};
use crate::sparc::optimise::interval::Interval;
use crate::sparc::optimise::linear::Linear;
use crate::sparc::optimise::ranges::{Ranges, as_remainder};

/// The most instructions of an unrolled loop, and of one that is unrolled until it is gone.
const UNROLLED_SIZE: usize = 28;
const WHOLE_SIZE: usize = 80;
const MOST_COPIES: usize = 4;
/// A loop gets a fast version if that saves one instruction in so many.
const WORTHWHILE_SHARE: usize = 7;
/// Tests before fewer rounds cost more than they save.
const LEAST_ROUNDS: i128 = 4;

/// A mask that allows more is no sign of a table's length.
const TABLE_INDICES: Interval = Interval::new(0, (1 << 14) - 1);

/// A check that passes if this index does, which moves by the same step in each round.
pub struct Sweep {
    pub check: Value,
    pub index: Linear,
    pub length: Value,
}

pub struct Plan {
    pub counted: Counted,
    /// The values and checks that are the same in each round, in order, and so run before the loop.
    pub invariants: Vec<Value>,
    pub sweeps: Vec<Sweep>,
    /// The extensions of sums of inductions that are sure not to wrap.
    pub extensions: Vec<(Value, Linear)>,
    pub copies: usize,
    /// How many rounds there are, if that is known.
    pub rounds: Option<usize>,
}

impl Plan {
    pub fn of(
        summaries: &Summaries,
        ranges: &Ranges<'_>,
        homes: &[Block],
        the_loop: &Loop,
    ) -> Option<Self> {
        let (function, counted) = (ranges.function, Counted::of(ranges, homes, the_loop)?);
        let step = counted.counter().step.as_constant().map_or(1, i64::abs);
        let reach = counted.reach(function);
        let most_reach =
            reach.terms.iter().fold(reach.constant.into(), |sum: i128, &(value, factor)| {
                let interval = ranges.at(value, Point::end_of(counted.entry));
                sum + (interval.low * i128::from(factor)).max(interval.high * i128::from(factor))
            });
        let has_fixed_step = counted.counter().step.terms.is_empty() && counted.is_exact;
        let rounds = reach
            .as_constant()
            .filter(|&it| has_fixed_step && it >= 0)
            .map(|it| (it / step + 1) as usize);
        let (invariants, sweeps, extensions) = Default::default();
        let mut plan = Self { counted, invariants, sweeps, extensions, copies: 1, rounds };
        plan.find_removable(summaries, ranges, homes, the_loop);

        let size: usize = the_loop.blocks.iter().map(|&it| function.size_of(it)).sum();
        let saved =
            2 * plan.sweeps.chunk_by(|a, b| a.check == b.check).count() + plan.invariants.len();
        // Stepped addresses and the loop's own test are no part of each copy.
        let body = size.saturating_sub(saved + 2 * plan.extensions.len() + 3).max(1);
        let calls = the_loop
            .blocks
            .iter()
            .flat_map(|&it| &function[it].body)
            .any(|&it| function[it].op.collects());
        let most_rounds = most_reach / i128::from(step) + 1;
        let leaves = |&block: &Block| {
            function[block].targets.iter().any(|&it| !ranges.cfg.contains(the_loop, it))
        };
        let ends_early = the_loop.blocks.iter().filter(|it| leaves(it)).count() > 1;
        plan.copies = match rounds {
            _ if calls => 1,
            Some(rounds) if rounds * body <= WHOLE_SIZE => {
                return Some(Self { copies: rounds, ..plan });
            }
            // A search is often short, and each way out of a copy needs its own counter.
            _ if ends_early => 1,
            _ => {
                let fits =
                    |&it: &usize| it * body <= UNROLLED_SIZE && 2 * it as i128 <= most_rounds;
                [MOST_COPIES, 2].into_iter().find(fits).unwrap_or(1)
            }
        };
        let is_worthwhile = plan.copies > 1 || saved >= 2 && WORTHWHILE_SHARE * saved >= size;
        (is_worthwhile && most_rounds >= LEAST_ROUNDS).then_some(plan)
    }

    /// Whether the fast version is no loop, and no slow one stays.
    pub fn vanishes(&self) -> bool {
        self.rounds == Some(self.copies) && self.sweeps.is_empty() && self.invariants.is_empty()
    }

    /// Whether the slow version may have rounds to run after the fast one.
    pub fn leaves_rounds(&self) -> bool {
        !self.counted.is_exact
            || self.copies > 1 && self.rounds.is_none_or(|it| it % self.copies != 0)
    }

    fn find_removable(
        &mut self,
        summaries: &Summaries,
        ranges: &Ranges<'_>,
        homes: &[Block],
        the_loop: &Loop,
    ) {
        let (Ranges { function, cfg, .. }, counted) = (ranges, &self.counted);
        let effects = summaries.of_blocks(function, the_loop.blocks.iter().copied());
        let (mut invariants, mut swept) = (FxHashSet::default(), FxHashSet::default());
        for &block in &the_loop.blocks {
            // A check that some rounds skip may be there because it would fail in them.
            let is_in_each_round = cfg.dominates(block, counted.latch);
            let may_move = is_in_each_round && !follows_type_test(function, the_loop, block);
            for &value in &function[block].body {
                let varies = |it: Value| {
                    cfg.contains(the_loop, homes[it.index()]) && !invariants.contains(&it)
                };
                let node = &function[value];
                let is_movable = match node.op.loaded() {
                    Some(it) if effects.changes(it.region) => false,
                    Some(it) => is_in_any_instance(it) || matches!(it.region, Region::Elements(_)),
                    None if node.ty == Type::Interior => !effects.may_collect(),
                    None => node.op.is_pure() || matches!(node.op, Op::CheckNull | Op::CheckBounds),
                };
                if may_move && is_movable && !node.operands.iter().any(|&it| varies(it)) {
                    invariants.insert(value);
                    self.invariants.push(value);
                    continue;
                }
                let induction = |phi| counted.inductions.iter().find(|it| it.phi == phi);
                let as_sum = |index| {
                    let sum = Linear::of(function, index, &varies)?;
                    sum.terms
                        .iter()
                        .all(|it| !varies(it.0) || induction(it.0).is_some())
                        .then_some(sum)
                };
                match (node.op, &node.operands[..]) {
                    (Op::CheckBounds, &[index, length]) if is_in_each_round && !varies(length) => {
                        if let Some(sum) = as_sum(index).filter(|it| has_known_ends(counted, it)) {
                            self.sweeps.push(Sweep { check: value, index: sum, length });
                            swept.insert(index);
                        } else if let Some(limits) = masked_limits(ranges, index, &varies) {
                            self.sweeps.extend(limits.map(|index| Sweep {
                                check: value,
                                index,
                                length,
                            }));
                        }
                    }
                    (Op::Extend(SparcKind::Word), &[index]) if let Some(sum) = as_sum(index) => {
                        let never_wraps = |phi| {
                            phi == counted.counter().phi
                                || induction(phi)
                                    .is_none_or(|it| all_exact(ranges, it.next, &varies))
                        };
                        if swept.contains(&index)
                            || all_exact(ranges, index, &varies)
                                && sum.terms.iter().all(|it| never_wraps(it.0))
                        {
                            self.extensions.push((value, sum));
                        }
                    }
                    _ => {}
                }
            }
        }
    }
}

/// The least and the greatest value of an index that a mask or a remainder keeps within a table.
fn masked_limits(
    ranges: &Ranges<'_>,
    mut index: Value,
    varies: &impl Fn(Value) -> bool,
) -> Option<[Linear; 2]> {
    let function = ranges.function;
    let interval = ranges.at(index, ranges.points[index.index()]);
    if function[index].op == Op::Truncate && interval.low >= 0 {
        index = function[index].operands[0];
        let (_, divisor) =
            as_remainder(function, index).filter(|it| function[it.1].op.is_constant())?;
        return Some([0.into(), (function.as_integer(divisor)?.abs() - 1).into()]);
    }
    match (function[index].op, &function[index].operands[..]) {
        (Op::Compute(Arithmetic::And) | Op::Shift(Arithmetic::ShiftRightLogical, _), _)
            if interval.is_within(TABLE_INDICES) =>
        {
            Some([0.into(), (interval.high as i64).into()])
        }
        // The mask itself must lie in the array, and so is not negative.
        (Op::Compute(Arithmetic::And), &[x, y]) => {
            let mask =
                [y, x].into_iter().find(|&it| !varies(it) && !function[it].op.is_constant())?;
            Some([Linear::term(mask), Linear::term(mask)])
        }
        _ => None,
    }
}

/// Whether the last value of a sum can be computed, and with no overflow.
fn has_known_ends(counted: &Counted, sum: &Linear) -> bool {
    let factor = |phi| sum.terms.iter().find(|it| it.0 == phi).map(|it| it.1);
    let mut used = counted.inductions.iter().filter_map(|it| Some((it, factor(it.phi)?)));
    match used.clone().find(|it| !it.0.step.terms.is_empty()) {
        Some((it, factor)) if it.phi != counted.counter().phi => {
            factor.abs() == 1 && used.count() == 1 && counted.counter().step.terms.is_empty()
        }
        _ if counted.counter().step.terms.is_empty() => {
            used.all(|it| (it.1 * it.0.step.constant).abs() < 1 << 20)
        }
        _ => used.all(|it| it.0.phi == counted.counter().phi),
    }
}
