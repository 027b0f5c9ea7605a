//! Moving each computation down to the blocks that use it, so that other ways do without.
//!
//! A value that is computed early also keeps its old self alive beside it, which costs a move.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::sparc::ir::{Block, Cfg, Function, Op, Type, Value};

/// The most copies that are made of one value.
const MOST_COPIES: usize = 4;

pub fn sink(function: &mut Function) {
    let cfg = Cfg::of(function);
    let crowded = cfg.crowded_loops(function);
    let mut users = vec![SmallVec::<[Block; 2]>::new(); function.nodes.len()];
    for &block in cfg.order.iter().rev() {
        function[block].operands.iter().for_each(|it| users[it.index()].push(block));
        for at in (0..function[block].body.len()).rev() {
            let value = function[block].body[at];
            let (node, used_in) = (function[value].clone(), &users[value.index()]);
            let places = places(function, &cfg, &crowded, (value, block), used_in);
            if places[..] != [block] {
                function[block].body.remove(at);
                place_copies(function, &cfg, value, &places, used_in);
            }
            node.operands.iter().for_each(|it| users[it.index()].extend_from_slice(&places));
        }
    }
}

/// The blocks in which a value is best computed.
fn places(
    function: &Function,
    cfg: &Cfg,
    crowded: &FxHashSet<Block>,
    (value, home): (Value, Block),
    users: &[Block],
) -> SmallVec<[Block; 2]> {
    let node = &function[value];
    let outlives = node.ty != Type::Interior
        && node.operands.iter().any(|&it| function[it].ty == Type::Interior);
    if !node.op.is_pure() || outlives || users.is_empty() || users.len() > 8 * MOST_COPIES {
        return [home][..].into();
    }
    let variables = node.operands.iter().filter(|&&it| !function[it].op.is_constant()).count();
    let is_offset = variables == 1 && node.ty == Type::Interior;
    let place_for = |&user: &Block| {
        let mut block = user;
        while let Some(inner) = cfg.loops_around(block).next()
            && !cfg.contains(inner, home)
            && !(is_offset && crowded.contains(&inner.header))
        {
            block = cfg.dominator(inner.header);
        }
        // Only the last round of a loop would be spared.
        let is_latch = function[block].targets.first().is_some_and(|&it| cfg.dominates(it, block));
        match *cfg.predecessors(block) {
            [test] if is_latch && block != home && function[block].body.is_empty() => test,
            _ => block,
        }
    };
    let all: SmallVec<[Block; 2]> = users.iter().map(place_for).collect();
    let mut topmost = all.clone();
    topmost.retain(|&mut it| !all.iter().any(|&other| other != it && cfg.dominates(other, it)));
    topmost.sort_unstable();
    topmost.dedup();
    // With one operand in a register, no more registers are needed for longer.
    let is_light = variables == 1
        || matches!(node.op, Op::Compute(_))
            && node.operands.iter().any(|&it| function[it].op == Op::Phi);
    if is_light && topmost.len() <= MOST_COPIES {
        return topmost;
    }
    all.into_iter().reduce(|a, b| cfg.common_dominator(a, b)).iter().map(place_for).collect()
}

fn place_copies(
    function: &mut Function,
    cfg: &Cfg,
    value: Value,
    places: &[Block],
    users: &[Block],
) {
    for &place in places {
        let copy = function.add(function[value].clone());
        for &user in users.iter().filter(|&&it| cfg.dominates(place, it)) {
            function.each_operand(user, |it| *it = if *it == value { copy } else { *it });
        }
        let body = &function[place].body;
        let first_use = body.iter().position(|&it| function[it].operands.contains(&copy));
        // A call that a handler covers stays last.
        let first_call = body.iter().position(|&it| matches!(function[it].op, Op::Call(_)));
        let at = [first_use, first_call].into_iter().flatten().min().unwrap_or(body.len());
        function[place].body.insert(at, copy);
    }
}
