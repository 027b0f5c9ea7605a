//! Recognising a loop whose rounds can be counted before it starts.

use rustc_hash::FxHashMap;

use crate::sparc::ir::test::{AT_LEAST, AT_MOST, EQUAL, GREATER, LESS};
use crate::sparc::ir::{Arithmetic, Block, Cfg, Exit, Function, Loop, Node, Op, Test, Type, Value};
use crate::sparc::optimise::linear::{Induction, Linear};
use crate::sparc::optimise::ranges::Ranges;

pub struct Counted {
    pub header: Block,
    pub blocks: Vec<Block>,
    pub entry: Block,
    /// It ends with the loop's test, which leads to `latch` or to `exit`. The latch only jumps.
    pub last: Block,
    pub latch: Block,
    pub exit: Block,
    /// The first is the counter.
    pub inductions: Vec<Induction>,
    /// 1 if the counter grows, and -1 if it falls.
    pub direction: i64,
    /// A round after the first runs if the counter is short of this.
    pub bound: Linear,
    /// Whether the loop's own test agrees with that. It does not if the counter can wrap.
    pub is_exact: bool,
}

impl Counted {
    pub fn of(ranges: &Ranges<'_>, homes: &[Block], the_loop: &Loop) -> Option<Self> {
        let Ranges { function, cfg, .. } = *ranges;
        let (entry, latch) = cfg.entry_and_latch(the_loop);
        let &[last] = cfg.predecessors(latch) else { return None };
        let (&Exit::Branch(test), &[x, y]) = (&function[last].exit, &function[last].operands[..])
        else {
            return None;
        };
        let repeats_if_true = function[last].targets[0] == latch;
        let exit = function[last].targets[usize::from(repeats_if_true)];
        if !function[latch].body.is_empty()
            || test != Test::word(test.outcomes)
            || cfg.contains(the_loop, exit)
        {
            return None;
        }
        let (test, is_inside) =
            (test.when(repeats_if_true), |it: Value| cfg.contains(the_loop, homes[it.index()]));
        let (test, tested, limit) =
            if is_inside(y) { (test.swapped(), y, x) } else { (test, x, y) };
        let direction = match test.outcomes {
            _ if is_inside(limit) => return None,
            LESS | AT_MOST => 1,
            GREATER | AT_LEAST => -1,
            _ => return None,
        };

        let mut inductions = Induction::all(function, cfg, homes, the_loop, Type::Int);
        let (phi, lead) = Linear::of(function, tested, &is_inside)?.split(is_inside);
        let at = inductions.iter().position(|it| Linear::term(it.phi) == phi)?;
        inductions.swap(0, at);
        let Induction { step, next, .. } = &inductions[0];
        let is_exact =
            all_exact(ranges, tested, &is_inside) && all_exact(ranges, *next, &is_inside);
        if lead != *step && !is_exact
            || step.as_constant().is_some_and(|it| it.signum() != direction)
        {
            return None;
        }
        let limit =
            Linear::of(function, limit, &|it| ranges.is_exact(it) && function[it].ty == Type::Int)?;
        let bound = limit
            .plus(step, 1)
            .plus(&lead, -1)
            .offset(direction * i64::from(test.outcomes & EQUAL));
        let (header, blocks) = (the_loop.header, the_loop.blocks.clone());
        Some(Self {
            header,
            blocks,
            entry,
            last,
            latch,
            exit,
            inductions,
            direction,
            bound,
            is_exact,
        })
    }

    pub fn counter(&self) -> &Induction {
        &self.inductions[0]
    }

    /// An induction's value in the first round.
    pub fn start(&self, function: &Function, induction: &Induction) -> Linear {
        let start = function[self.entry].operands[induction.index];
        function.as_integer(start).map_or(Linear::term(start), Linear::from)
    }

    /// How far the counter can go from its start, in its direction.
    pub fn reach(&self, function: &Function) -> Linear {
        self.bound
            .clone()
            .plus(&self.start(function, self.counter()), -1)
            .times(self.direction)
            .offset(-1)
    }
}

/// Whether no operation wraps of those that `opens` takes apart.
pub fn all_exact(ranges: &Ranges<'_>, value: Value, opens: &impl Fn(Value) -> bool) -> bool {
    let is_exact = std::cell::Cell::new(true);
    let noting = |it| {
        is_exact.set(is_exact.get() && (!opens(it) || ranges.is_exact(it)));
        opens(it)
    };
    Linear::of(ranges.function, value, &noting).is_some() && is_exact.get()
}

/// Makes an induction of each product of one with a value from before its loop, as in `a[i * n + j]`.
pub fn step_products(function: &mut Function, cfg: &Cfg) {
    let (homes, mut replacements) = (function.homes(), FxHashMap::default());
    for the_loop in cfg.loops.iter().filter(|it| it.is_innermost) {
        let (entry, latch) = cfg.entry_and_latch(the_loop);
        let inductions = Induction::all(function, cfg, &homes, the_loop, Type::Int);
        let blocks = the_loop.blocks.iter().filter(|&&it| cfg.dominates(it, latch));
        for (block, product) in blocks
            .flat_map(|&it| function[it].body.iter().map(move |&value| (it, value)))
            .collect::<Vec<_>>()
        {
            let Some((x, y)) = function.as_binary(product, Arithmetic::Mul) else { continue };
            let found = [(x, y), (y, x)].into_iter().find_map(|(phi, factor)| {
                let induction = inductions.iter().find(|it| it.phi == phi)?;
                let is_fixed =
                    homes.get(factor.index()).is_some_and(|&it| !cfg.contains(the_loop, it));
                let step = induction.step.as_constant()?;
                (is_fixed && !function[factor].op.is_constant()).then_some((
                    induction.index,
                    step,
                    factor,
                ))
            });
            let Some((index, step, factor)) = found else { continue };
            let [start, step] =
                [function[entry].operands[index], function.integer(step)].map(|it| {
                    function.append(entry, Op::Compute(Arithmetic::Mul), Type::Int, &[it, factor])
                });
            let phi = function.add_parameter(the_loop.header, Type::Int);
            function[entry].operands.push(start);
            // The product's own place now holds the step, and its uses take the parameter.
            let next =
                function.add(Node::new(Op::Compute(Arithmetic::Add), Type::Int, &[phi, step]));
            function[block].body.iter_mut().filter(|it| **it == product).for_each(|it| *it = next);
            function[latch].operands.push(next);
            replacements.insert(product, phi);
        }
    }
    function.replace(&replacements);
}
