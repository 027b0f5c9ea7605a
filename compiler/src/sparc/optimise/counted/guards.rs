//! The tests that let a loop's fast version run.

use std::collections::BTreeMap;

use hotcore::exec::image::ARRAY_DATA;
use rustc_hash::FxHashMap;

use super::plan::Plan;
use crate::sparc::ir::test::{AT_LEAST, GREATER, LESS, UNEQUAL};
use crate::sparc::ir::{Access, Arithmetic, Block, Exit, Function, Op, Region, Test, Type, Value};
use crate::sparc::optimise::linear::{Induction, Linear};

pub struct Guards<'a> {
    pub function: &'a mut Function,
    /// Where all tests so far have passed.
    pub block: Block,
    /// Where one has failed.
    pub slow: Block,
    /// The copy before the loop of each invariant.
    pub copies: FxHashMap<Value, Value>,
}

impl Guards<'_> {
    fn require(&mut self, test: Test, x: Value, y: Value) {
        let next = self.function.add_block();
        self.function.end(self.block, Exit::Branch(test), &[x, y], &[next, self.slow]);
        self.block = next;
    }

    fn require_object(&mut self, object: Value) {
        let null = self.function.integer(0);
        self.require(Test::wide(UNEQUAL), object, null);
    }

    /// A sum in which the copies stand for the invariants.
    pub fn before_loop(&self, sum: &Linear) -> Linear {
        sum.substitute(|it| self.copies.get(&it).copied().map(Linear::term))
    }

    pub fn require_not_negative(&mut self, sum: &Linear) {
        let (function, sum) = (&*self.function, self.before_loop(sum));
        let is_int = |it: Value| function[it].ty == Type::Int;
        let outcomes = if sum.constant == -1 { GREATER } else { AT_LEAST };
        match sum.terms[..] {
            [] if sum.constant >= 0 => {}
            // Two `Int`s are compared as they are.
            [(x, 1), (y, -1)] | [(y, -1), (x, 1)]
                if is_int(x) && is_int(y) && matches!(sum.constant, -1 | 0) =>
            {
                self.require(Test::word(outcomes), x, y);
            }
            [(x, factor @ (1 | -1))] if is_int(x) && i32::try_from(sum.constant.abs()).is_ok() => {
                let (test, y) =
                    (Test::word(AT_LEAST), self.function.integer(-factor * sum.constant));
                self.require(if factor < 0 { test.swapped() } else { test }, x, y);
            }
            _ => {
                let sum = sum.offset(i64::from(outcomes == GREATER));
                let (added, taken) =
                    sum.split(|value| sum.terms.iter().any(|it| it.0 == value && it.1 > 0));
                let [x, y] = [added, taken.times(-1)].map(|it| it.emit(self.function, self.block));
                self.require(Test::wide(outcomes), x, y);
            }
        }
    }

    pub fn run_invariant(&mut self, value: Value) {
        let mut node = self.function[value].clone();
        node.operands.iter_mut().for_each(|it| *it = self.copies.get(it).copied().unwrap_or(*it));
        match (node.op, &node.operands[..]) {
            (Op::CheckNull, &[object]) => return self.require_object(object),
            (Op::CheckBounds, &[index, length]) => {
                return self.require(Test::word(LESS).unsigned(), index, length);
            }
            // The loop may have had no check, by a proof that holds only within it.
            (Op::Load(access @ Access { region: Region::Elements(_), .. }), &[address]) => {
                self.require_element(access, address);
            }
            (Op::Load(_), &[object]) => self.require_object(object),
            _ => {}
        }
        let copy = self.function.add(node);
        self.function[self.block].body.push(copy);
        self.copies.insert(value, copy);
    }

    fn require_element(&mut self, access: Access, address: Value) {
        let (array, distance) = match self.function.as_binary(address, Arithmetic::Add) {
            _ if self.function[address].op.is_constant() => return,
            Some((array, distance)) => (array, Some(distance)),
            None => (address, None),
        };
        let size = access.kind.size_in_bytes() as i64;
        let mut index = Linear::from((i64::from(access.offset) - ARRAY_DATA as i64) / size);
        if let Some(distance) = distance {
            let (function, is_scaled) = (&*self.function, size > 1);
            index = match function.as_integer(distance) {
                Some(bytes) => index.offset(bytes / size),
                None if is_scaled => index.plus(&Linear::term(function[distance].operands[0]), 1),
                None => index.plus(&Linear::term(distance), 1),
            };
        }
        self.require_object(array);
        let length =
            self.function.append(self.block, Op::Load(Access::LENGTH), Type::Int, &[array]);
        let [index, length] =
            [index, Linear::term(length)].map(|it| it.emit(self.function, self.block));
        self.require(Test::wide(LESS).unsigned(), index, length);
    }

    /// Tests the first and the last index of each sweep. `starts` has each induction's first value.
    pub fn require_sweeps(&mut self, plan: &Plan, starts: &[Linear], reach: &Linear) {
        let (counted, mut extremes) = (&plan.counted, BTreeMap::new());
        for sweep in &plan.sweeps {
            let constant = sweep.index.constant;
            let (least, most) = extremes
                .entry((sweep.index.varying(), sweep.length))
                .or_insert((constant, constant));
            (*least, *most) = (constant.min(*least), constant.max(*most));
        }
        for ((index, length), (least, most)) in extremes {
            let induction = |phi| counted.inductions.iter().position(|it| it.phi == phi);
            let first = index.substitute(|it| Some(starts[induction(it)?].clone()));
            let (mut last, mut slope) = (first.clone(), Some(0));
            for &(phi, factor) in &index.terms {
                let Some(it) = induction(phi).map(|at| &counted.inductions[at]) else { continue };
                last = last.plus(&self.growth(plan, it, reach), factor);
                let step = it
                    .step
                    .as_constant()
                    .or((phi == counted.counter().phi).then_some(counted.direction));
                slope = slope.zip(step).map(|(slope, step)| slope + factor * step);
            }
            let length =
                self.function.as_integer(length).map_or(Linear::term(length), Linear::from);
            for (end, sign) in [(first, 1), (last, -1)] {
                if slope.is_none_or(|it| sign * it >= 0) {
                    self.require_not_negative(&end.clone().offset(least));
                }
                if slope.is_none_or(|it| sign * it <= 0) {
                    self.require_not_negative(&length.clone().plus(&end, -1).offset(-1 - most));
                }
            }
        }
    }

    /// How much an induction has grown by the last round. For a step that is no constant, at most.
    fn growth(&mut self, plan: &Plan, induction: &Induction, reach: &Linear) -> Linear {
        let Some(size) = plan.counted.counter().step.as_constant().map(i64::abs) else {
            return reach.times(plan.counted.direction);
        };
        let (function, block) = (&mut *self.function, self.block);
        let steps = match reach.as_constant() {
            _ if size == 1 => reach.clone(),
            Some(reach) => (reach / size).into(),
            None => {
                let (reach, size) = (reach.emit(function, block), function.integer(size));
                Linear::term(function.append_wide(block, Arithmetic::Div, reach, size))
            }
        };
        induction.step.as_constant().map(|it| steps.times(it)).unwrap_or_else(|| {
            let [steps, step] = [&steps, &induction.step].map(|it| it.emit(function, block));
            Linear::term(function.append_wide(block, Arithmetic::Mul, steps, step))
        })
    }
}
