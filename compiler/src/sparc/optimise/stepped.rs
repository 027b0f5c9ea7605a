//! An induction that steps an address, and may take the place of the counter that it came from.

use hotcore::kind::SparcKind;

use super::linear::{Induction, Linear};
use crate::sparc::ir::{Arithmetic, Block, Cfg, Exit, Function, Loop, Op, Type, Value};

/// It is `base + factor * source`.
pub struct Stepped {
    pub source: Induction,
    pub factor: i64,
    pub base: Linear,
    pub phi: Value,
    pub next: Value,
}

impl Stepped {
    /// Ends the loop by this induction, if nothing in it then needs its source.
    pub fn take_over_test(&self, function: &mut Function, cfg: &Cfg, the_loop: &Loop) {
        let (entry, latch) = cfg.entry_and_latch(the_loop);
        let &[last] = cfg.predecessors(latch) else { return };
        let (&Exit::Branch(test), &[x, y]) = (&function[last].exit, &function[last].operands[..])
        else {
            return;
        };
        let (test, counter, limit) =
            if y == self.source.next { (test.swapped(), y, x) } else { (test, x, y) };
        if counter != self.source.next
            || !test.is_small
            || !function[last].body.contains(&self.next)
            || cfg.contains(the_loop, function.homes()[limit.index()])
        {
            return;
        }
        let Some(users) = self.other_users(function, cfg, [last, latch]) else { return };
        let exit = function[last].targets[usize::from(function[last].targets[0] == latch)];
        let can_recompute = self.factor.abs().count_ones() == 1 && !cfg.contains(the_loop, exit);
        if !users.iter().all(|&it| can_recompute && cfg.dominates(exit, it)) {
            return;
        }
        let limit = self.base.clone().plus(&Linear::term(limit), self.factor).emit(function, entry);
        let test = if self.factor < 0 { test.swapped() } else { test };
        (function[last].exit, function[last].operands) =
            (Exit::Branch(test), [self.next, limit][..].into());
        if !users.is_empty() {
            let recomputed = self.recompute_source(function, exit);
            for block in users {
                function
                    .each_operand(block, |it| *it = if *it == counter { recomputed } else { *it });
            }
        }
    }

    /// The blocks that use the source's next value, other than to test it in `last` and to pass it on
    /// in `latch`. `None` if anything needs the source itself.
    fn other_users(
        &self,
        function: &Function,
        cfg: &Cfg,
        [last, latch]: [Block; 2],
    ) -> Option<Vec<Block>> {
        let source = &self.source;
        let at_exit = |block: Block| {
            let operands = function[block].operands.iter().enumerate();
            operands
                .filter(move |it| block != last && (block, it.0) != (latch, source.index))
                .map(|it| *it.1)
        };
        let mut pending: Vec<_> =
            function.values().filter(|&it| !function[it].op.is_pure()).collect();
        pending.extend(cfg.order.iter().flat_map(|&it| at_exit(it)));
        let mut is_needed = vec![false; function.nodes.len()];
        while let Some(value) = pending.pop() {
            if value != source.next && !std::mem::replace(&mut is_needed[value.index()], true) {
                pending.extend(&function[value].operands);
            }
        }
        let uses_next = |&block: &Block| {
            let needed = function[block].body.iter().filter(|it| is_needed[it.index()]);
            let operands = needed.flat_map(|&it| function[it].operands.iter().copied());
            operands.chain(at_exit(block)).any(|it| it == source.next)
        };
        (!is_needed[source.phi.index()])
            .then(|| cfg.order.iter().copied().filter(uses_next).collect())
    }

    /// Starts a block after the loop with what gives the source's last value.
    fn recompute_source(&self, function: &mut Function, block: Block) -> Value {
        let rest = std::mem::take(&mut function[block].body);
        let distance = Linear::term(self.next).plus(&self.base, -1).times(self.factor.signum());
        let operands =
            [distance.emit(function, block), function.integer(self.factor.abs().ilog2().into())];
        let op = Op::Shift(Arithmetic::ShiftRightArithmetic, SparcKind::Xword);
        let source = function.append(block, op, Type::Long, &operands);
        function[block].body.extend(rest);
        source
    }
}
