//! Removing the blocks, parameters and values that a function does not need.

use std::mem::take;

use rustc_hash::FxHashMap;

use super::function::{Block, Exit, Function, Value};

impl Function {
    /// Block numbers do not survive it.
    pub fn tidy(&mut self) {
        self.remove_unreachable();
        self.split_edges();
        self.remove_trivial_parameters();
        self.remove_unused();
        self.join_blocks();
        self.remove_unreachable();
    }

    /// Puts a block on each edge that needs one, since it leads from a choice to a merge.
    pub fn split_edges(&mut self) {
        let predecessors = self.predecessors(self.reverse_postorder());
        for block in self.block_ids() {
            for at in 0..self[block].targets.len() {
                let target = self[block].targets[at];
                if self[block].exit != Exit::Jump && predecessors[target.index()].len() > 1 {
                    let edge = self.add_block();
                    self.jump(edge, target, &[]);
                    self[block].targets[at] = edge;
                }
            }
        }
    }

    /// Leaves the others in reverse postorder.
    fn remove_unreachable(&mut self) {
        let order = self.reverse_postorder();
        let mut numbers = vec![Self::ENTRY; self.blocks.len()];
        order.iter().zip(0..).for_each(|(block, number)| numbers[block.index()] = Block(number));
        self.blocks = order.into_iter().map(|it| take(&mut self[it])).collect();
        self.blocks
            .iter_mut()
            .flat_map(|it| &mut it.targets)
            .for_each(|it| *it = numbers[it.index()]);
    }

    /// Replaces each parameter that always gets the same value.
    fn remove_trivial_parameters(&mut self) {
        let predecessors = self.predecessors(self.block_ids());
        let (mut replacements, mut is_settled) = (FxHashMap::default(), false);
        while !std::mem::replace(&mut is_settled, true) {
            for block in self.block_ids().skip(1) {
                for (index, &phi) in self[block].parameters.iter().enumerate() {
                    let resolve = |it: &Block| {
                        let first = Some(self[*it].operands[index]);
                        std::iter::successors(first, |it| replacements.get(it).copied()).last()
                    };
                    let sources = predecessors[block.index()].iter();
                    let mut others = sources.filter_map(resolve).filter(|&it| it != phi);
                    if !replacements.contains_key(&phi)
                        && let Some(first) = others.next()
                        && others.all(|it| it == first)
                    {
                        replacements.insert(phi, first);
                        is_settled = false;
                    }
                }
            }
        }
        self.replace(&replacements);
    }

    fn remove_unused(&mut self) {
        let predecessors = self.predecessors(self.block_ids());
        let mut places = vec![None; self.nodes.len()];
        let mut pending: Vec<_> = self.values().filter(|&it| self[it].op.has_effect()).collect();
        pending.extend(&self[Self::ENTRY].parameters);
        for block in self.block_ids() {
            let parameters = self[block].parameters.iter().enumerate();
            parameters.for_each(|(index, it)| places[it.index()] = Some((block, index)));
            if self[block].exit != Exit::Jump {
                pending.extend(&self[block].operands);
            }
        }
        let mut is_used = vec![false; self.nodes.len()];
        while let Some(value) = pending.pop() {
            if !std::mem::replace(&mut is_used[value.index()], true) {
                pending.extend(&self[value].operands);
                if let Some((block, index)) = places[value.index()] {
                    pending.extend(
                        predecessors[block.index()].iter().map(|&it| self[it].operands[index]),
                    );
                }
            }
        }
        let is_used = |value: &Value| is_used[value.index()];
        for block in self.block_ids() {
            self[block].body.retain(is_used);
            let kept: Vec<_> = self[block].parameters.iter().map(is_used).collect();
            if kept.contains(&false) {
                self[block].parameters.retain(is_used);
                for &source in &predecessors[block.index()] {
                    let mut kept = kept.iter();
                    self[source].operands.retain(|_| kept.next() == Some(&true));
                }
            }
        }
    }

    /// Appends each block to its only predecessor, and jumps past those that do nothing.
    fn join_blocks(&mut self) {
        let predecessors = self.predecessors(self.block_ids());
        for block in self.block_ids() {
            while let (Exit::Jump, &[target]) = (&self[block].exit, &self[block].targets[..])
                && predecessors[target.index()].len() == 1
            {
                let (next, data) = (take(&mut self[target]), &mut self[block]);
                data.body.extend(next.body);
                data.is_cold |= next.is_cold;
                self.end(block, next.exit, &next.operands, &next.targets);
            }
        }
        let uses = self.use_counts();
        for block in self.block_ids().rev() {
            let (Exit::Jump, &[target]) = (&self[block].exit, &self[block].targets[..]) else {
                continue;
            };
            let next = &self[target];
            let is_only_passed_on = |it: &Value| {
                next.operands.iter().filter(|&operand| operand == it).count()
                    == uses[it.index()] as usize
            };
            if next.exit == Exit::Jump
                && next.body.is_empty()
                && target.0 > block.0
                // Otherwise each way there would make the same moves.
                && (next.operands.is_empty() || !next.parameters.is_empty())
                && next.targets[0] != target
                && next.parameters.iter().all(is_only_passed_on)
            {
                let passed =
                    |&value: &Value| match next.parameters.iter().position(|&it| it == value) {
                        Some(index) => self[block].operands[index],
                        None => value,
                    };
                let arguments: Vec<_> = next.operands.iter().map(passed).collect();
                self.jump(block, next.targets[0], &arguments);
            }
        }
    }
}
