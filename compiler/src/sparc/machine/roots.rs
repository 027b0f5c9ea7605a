//! Which registers and slots hold references at each site.
//!
//! A value may be in several places at once. So this goes backwards over the allocated code, and
//! finds each place whose contents are later read as a reference.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use regalloc2::{Allocation, Block, Edit, Function, Inst, InstOrEdit, OperandKind, Output};
use rustc_hash::FxHashMap;

use super::lines::Roots;
use super::problem::Problem;
use crate::sparc::ir::Type;

/// The places that are needed as values which move, and whether each is an address inside an object.
type Live = BTreeMap<Allocation, bool>;

pub fn find_roots(problem: &Problem, output: &Output) -> Result<FxHashMap<Inst, Roots>> {
    let may_collect = |inst| problem.step(inst).trap.as_ref().is_some_and(|it| it.may_collect());
    let (count, mut at_sites) = (problem.num_blocks(), FxHashMap::default());
    let mut at_starts = vec![Live::new(); count];
    let mut is_settled = !(0..problem.num_insts()).map(Inst::new).any(may_collect);
    while !std::mem::replace(&mut is_settled, true) {
        for block in (0..count).rev().map(Block::new) {
            let mut live: Live = problem
                .block_succs(block)
                .iter()
                .flat_map(|it| at_starts[it.index()].clone())
                .collect();
            let all: Vec<_> = output.block_insts_and_edits(problem, block).collect();
            for item in all.into_iter().rev() {
                let inst = match item {
                    InstOrEdit::Inst(inst) => inst,
                    InstOrEdit::Edit(&Edit::Move { from, to }) => {
                        let moved = live.remove(&to).map(|it| (from, it));
                        live.extend(moved);
                        continue;
                    }
                };
                let operands = problem.inst_operands(inst).iter().zip(output.inst_allocs(inst));
                let (written, read): (Vec<_>, Vec<_>) =
                    operands.partition(|it| it.0.kind() == OperandKind::Def);
                written.into_iter().for_each(|it| _ = live.remove(it.1));
                if may_collect(inst) {
                    at_sites.insert(inst, live.clone());
                }
                let types = read
                    .into_iter()
                    .map(|(operand, &place)| (place, problem.type_of(operand.vreg())));
                live.extend(
                    types
                        .filter(|it| it.1.moves())
                        .map(|(place, ty)| (place, ty == Type::Interior)),
                );
            }
            is_settled &= live.len() == at_starts[block.index()].len();
            at_starts[block.index()] = live;
        }
    }
    let roots = at_sites.into_iter().map(|(inst, live)| {
        ensure!(!live.values().any(|&it| it), "an address inside an object outlives a collection");
        let registers =
            live.keys().filter_map(|it| it.as_reg()).fold(0, |all, it| all | 1 << it.hw_enc());
        let slots = live
            .keys()
            .filter_map(|it| it.as_stack())
            .map(|it| problem.offset_of(it.index()) as u32);
        Ok((inst, Roots { registers, slots: slots.collect() }))
    });
    roots.collect()
}
