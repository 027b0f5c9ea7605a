//! Arranging each element's address so that a load or a store does as much of the sum as it can.
//!
//! An access adds two registers, or one and a constant. In a loop, what does not change is summed
//! before it, and what moves by a fixed step becomes an induction.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::effects::Summaries;
use super::linear::{Induction, Linear};
use super::stepped::Stepped;
use crate::sparc::instruction::fits;
use crate::sparc::ir::{Arithmetic, Block, Cfg, Exit, Function, Loop, Op, Region, Type, Value};

/// The accesses whose addresses differ only by constants, each with its own.
type Groups = BTreeMap<Linear, Vec<(Value, i64)>>;

struct Arranger<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    homes: Vec<Block>,
    /// For each access, the new values that must come before it.
    inserted: FxHashMap<Value, Vec<Value>>,
}

pub fn arrange_addresses(summaries: &Summaries, function: &mut Function) {
    let cfg = &function.shape_loops();
    let mut arranger =
        Arranger { homes: function.homes(), function, cfg, inserted: FxHashMap::default() };
    let mut stepped = Vec::new();
    for the_loop in &cfg.loops {
        let effects = summaries.of_blocks(arranger.function, the_loop.blocks.iter().copied());
        stepped.push(arranger.in_loop(the_loop, effects.may_collect()));
    }
    let outside = cfg.order.iter().filter(|&&it| cfg.depth(it) == 0);
    for (sum, accesses) in arranger.groups(outside.copied(), |_, _| None) {
        arranger.share(&sum, &accesses);
    }
    let Arranger { function, mut inserted, .. } = arranger;
    for data in &mut function.blocks {
        let with_inserted = |it| inserted.remove(&it).into_iter().flatten().chain([it]);
        data.body = data.body.iter().copied().flat_map(with_inserted).collect();
    }
    for (the_loop, stepped) in cfg.loops.iter().zip(stepped) {
        stepped.first().into_iter().for_each(|it| it.take_over_test(function, cfg, the_loop));
    }
}

impl Arranger<'_> {
    /// `stepped` gives an address as a sum with an induction. Any other gives up only its constants.
    fn groups(
        &self,
        blocks: impl Iterator<Item = Block>,
        stepped: impl Fn(&Function, Value) -> Option<Linear>,
    ) -> Groups {
        let (function, mut groups) = (&*self.function, Groups::new());
        for value in blocks.flat_map(|it| function[it].body.iter().copied()) {
            let (Op::Load(access) | Op::Store(access)) = function[value].op else { continue };
            let address = function[value].operands[0];
            let opens = |it: Value| {
                let has_constant = function[it]
                    .operands
                    .get(1)
                    .is_some_and(|&it| function.as_integer(it).is_some());
                function[it].ty != Type::Int
                    && (has_constant
                        || it == address && function[it].op == Op::Compute(Arithmetic::Add))
            };
            if matches!(access.region, Region::Elements(_))
                && let Some(sum) =
                    stepped(function, address).or_else(|| Linear::of(function, address, &opens))
                && sum.terms.len() > 1
            {
                groups
                    .entry(sum.varying())
                    .or_default()
                    .push((value, sum.constant + i64::from(access.offset)));
            }
        }
        groups
    }

    /// Gives an access the address `base + rest + offset`.
    fn set(&mut self, access: Value, base: Option<Value>, rest: &Linear, offset: i64) {
        let (function, block) = (&mut *self.function, self.homes[access.index()]);
        let (count, in_access) =
            (function[block].body.len(), if fits(offset, 13) { offset } else { 0 });
        let mut address = rest.clone().offset(offset - in_access).emit(function, block);
        if let Some(base) = base {
            address = function.append_wide(block, Arithmetic::Add, base, address);
        }
        self.inserted.insert(access, function[block].body.split_off(count));
        function[access].operands[0] = address;
        if let Op::Load(it) | Op::Store(it) = &mut function[access].op {
            it.offset = in_access as i32;
        }
    }

    /// Has the accesses add their constants to one sum.
    fn share(&mut self, sum: &Linear, accesses: &[(Value, i64)]) {
        accesses.iter().for_each(|&(access, offset)| self.set(access, None, sum, offset));
    }

    fn in_loop(&mut self, the_loop: &Loop, may_collect: bool) -> Vec<Stepped> {
        let (cfg, homes) = (self.cfg, self.homes.clone());
        let is_inside =
            |it: Value| homes.get(it.index()).is_some_and(|&it| cfg.contains(the_loop, it));
        let inductions = Induction::all(self.function, cfg, &homes, the_loop, Type::Long);
        let induction_in = |sum: &Linear| match sum.split(is_inside).0.terms[..] {
            [(phi, factor)] => Some((inductions.iter().find(|it| it.phi == phi)?, factor)),
            _ => None,
        };
        let own = the_loop.blocks.iter().copied().filter(|&it| cfg.depth(it) == the_loop.depth);
        let groups = self.groups(own, |function, address| {
            let sum =
                Linear::of(function, address, &|it| is_inside(it) && function[it].ty != Type::Int)?;
            induction_in(&sum).map(|_| sum.clone())
        });
        let (entry, latch) = cfg.entry_and_latch(the_loop);
        let mut stepped: Vec<Stepped> = Vec::new();
        for (sum, accesses) in groups {
            let offsets: BTreeSet<_> = accesses.iter().map(|it| it.1).collect();
            let (varying, fixed) = sum.split(is_inside);
            let moves = |sum: &Linear| sum.terms.iter().any(|it| self.function[it.0].ty.moves());
            let is_in_each_round =
                accesses.iter().any(|it| cfg.dominates(homes[it.0.index()], latch));
            let induction = induction_in(&sum)
                .filter(|it| is_in_each_round && (it.1 != 1 || offsets.len() > 1));
            if fixed.terms.is_empty() || may_collect && moves(&fixed) {
                self.share(&sum, &accesses);
            } else if offsets.len() == 1 {
                let base = fixed.offset(accesses[0].1).emit(self.function, entry);
                let rest = induction.map_or(varying, |it| {
                    Linear::term(self.step(the_loop, &mut stepped, it, Linear::default()))
                });
                accesses.iter().for_each(|it| self.set(it.0, Some(base), &rest, 0));
            } else if let Some(induction) = induction {
                let pointer = self.step(the_loop, &mut stepped, induction, fixed);
                self.share(&Linear::term(pointer), &accesses);
            } else {
                let base = fixed.emit(self.function, entry);
                accesses.iter().for_each(|it| self.set(it.0, Some(base), &varying, it.1));
            }
        }
        stepped
    }

    /// The induction that is `base + factor * source`.
    fn step(
        &mut self,
        the_loop: &Loop,
        all: &mut Vec<Stepped>,
        (source, factor): (&Induction, i64),
        base: Linear,
    ) -> Value {
        if let Some(same) = all
            .iter()
            .find(|it| (it.source.phi, it.factor, &it.base) == (source.phi, factor, &base))
        {
            return same.phi;
        }
        let (function, (entry, latch)) = (&mut *self.function, self.cfg.entry_and_latch(the_loop));
        let start =
            base.clone().plus(&Linear::term(function[entry].operands[source.index]), factor);
        let [start, step] = [start, source.step.times(factor)].map(|it| it.emit(function, entry));
        let phi = function.add_parameter(the_loop.header, function.wide_type(&[start]));
        // Last of all, so that the old value and the new need only one register.
        let last = match *self.cfg.predecessors(latch) {
            [test]
                if function[latch].body.is_empty()
                    && matches!(function[test].exit, Exit::Branch(_))
                    && self.cfg.depth(test) == the_loop.depth =>
            {
                test
            }
            _ => latch,
        };
        let next = function.append_wide(last, Arithmetic::Add, phi, step);
        function[entry].operands.push(start);
        function[latch].operands.push(next);
        all.push(Stepped { source: source.clone(), factor, base, phi, next });
        phi
    }
}
