//! Guessing which loops have more integers alive than there are registers.

use rustc_hash::FxHashSet;

use super::cfg::Cfg;
use super::function::{Block, Function, Value};

/// The registers of a method with a window, less some for what lives only briefly.
const REGISTERS: usize = 18;

impl Cfg {
    /// Their headers. In such a loop, what is cheap to compute again is not worth a register.
    pub fn crowded_loops(&self, function: &Function) -> FxHashSet<Block> {
        let (homes, mut crowded) = (function.homes(), FxHashSet::default());
        let mut deepest_phis = vec![0; self.loops.len()];
        for (index, the_loop) in self.loops.iter().enumerate().rev() {
            let is_integer =
                |it: &&Value| !function[**it].ty.is_float() && !function[**it].op.is_constant();
            let operands = the_loop.blocks.iter().flat_map(|&block| {
                function[block]
                    .body
                    .iter()
                    .flat_map(|&it| &function[it].operands)
                    .chain(&function[block].operands)
            });
            let from_outside: FxHashSet<_> = operands
                .filter(is_integer)
                .filter(|it| !self.contains(the_loop, homes[it.index()]))
                .collect();
            let phis = deepest_phis[index]
                + function[the_loop.header].parameters.iter().filter(is_integer).count();
            the_loop
                .parent
                .into_iter()
                .for_each(|it| deepest_phis[it] = deepest_phis[it].max(phis));
            crowded.extend((from_outside.len() + phis > REGISTERS).then_some(the_loop.header));
        }
        crowded
    }
}
