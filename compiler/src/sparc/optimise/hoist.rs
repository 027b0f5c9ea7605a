//! Moving out of a loop what gives the same answer in each round.

use rustc_hash::FxHashMap;

use super::effects::{Effects, Summaries};

use crate::sparc::ir::{
    Access, Block, Cfg, Exit, Function, Loop, Node, Op, Region, Type, Value, Variables,
};

/// A load that may be of null needs zeros up to its offset.
const FARTHEST_FIELD: i32 = 256;

pub fn hoist(summaries: &Summaries, function: &mut Function) {
    let cfg = function.shape_loops();
    let (mut homes, is_cold) = (function.homes(), cfg.cold_blocks(function));
    for the_loop in cfg.loops.iter().rev() {
        let effects = summaries.of_blocks(function, the_loop.blocks.iter().copied());
        let (entry, _) = cfg.entry_and_latch(the_loop);
        // Whether all that came before has been hoisted, or can neither throw nor be seen.
        let mut is_first = true;
        for &block in the_loop.blocks.iter().filter(|it| !is_cold[it.index()]) {
            is_first &= block == the_loop.header;
            let may_speculate = !follows_type_test(function, the_loop, block);
            for value in std::mem::take(&mut function[block].body) {
                let node = &function[value];
                let is_invariant =
                    node.operands.iter().all(|it| !cfg.contains(the_loop, homes[it.index()]));
                let op =
                    is_invariant.then(|| hoisted(node, effects, is_first, may_speculate)).flatten();
                is_first &= op.is_some() || !node.op.has_effect();
                homes[value.index()] = op.map_or(block, |_| entry);
                function[value].op = op.unwrap_or(node.op);
                function[homes[value.index()]].body.push(value);
            }
        }
    }
}

/// What can stand before the loop for a node whose operands do.
fn hoisted(node: &Node, effects: Effects, is_first: bool, may_speculate: bool) -> Option<Op> {
    match node.op.loaded() {
        _ if node.op.is_pure() => {
            (node.ty != Type::Interior || !effects.may_collect()).then_some(node.op)
        }
        Some(access) if effects.changes(access.region) => None,
        Some(_) if is_first => Some(node.op),
        Some(access) => {
            (may_speculate && is_in_any_instance(access)).then_some(Op::LoadOrZero(access))
        }
        None => (is_first && node.op.is_check()).then_some(node.op),
    }
}

/// Whether a load needs no check but for null, once its object is known to be of the right class.
pub fn is_in_any_instance(access: Access) -> bool {
    matches!(access.region, Region::Field(..) | Region::Length)
        && (0..FARTHEST_FIELD).contains(&access.offset)
}

/// Whether any way through a loop to a block may test a class. A graph does not say which loads rely on a
/// cast, so none of them may run before the test.
pub fn follows_type_test(function: &Function, the_loop: &Loop, block: Block) -> bool {
    fn reads_klass(function: &Function, value: Value, depth: u32) -> bool {
        let Node { op, operands, .. } = &function[value];
        op.loaded().is_some_and(|it| it.region == Region::Fixed)
            || depth > 0
                && op.is_pure()
                && operands.iter().any(|&it| reads_klass(function, it, depth - 1))
    }
    let mut earlier =
        the_loop.blocks.iter().take_while(|&&it| it != block).map(|&it| &function[it]);
    earlier.any(|it| {
        it.exit != Exit::Jump && it.operands.iter().any(|&it| reads_klass(function, it, 2))
    })
}

/// Keeps in a register each field that a loop loads and stores through one reference alone. The stores
/// stay, since an exception may leave the loop anywhere.
pub fn promote_fields(summaries: &Summaries, function: &mut Function) {
    let cfg = function.shape_loops();
    for the_loop in &cfg.loops {
        for (load, access) in promotable(summaries, function, &cfg, the_loop) {
            let (Node { ty, operands, .. }, entry) =
                (function[load].clone(), cfg.entry_and_latch(the_loop).0);
            let first = function.append(entry, Op::LoadOrZero(access), ty, &operands);
            let (mut variables, mut loads) = (Variables::new(function), Vec::new());
            variables.set(first, entry, first);
            for &block in &the_loop.blocks {
                let mut stored = None;
                for &value in &function[block].body {
                    if function[value].op == Op::Store(access) {
                        stored = Some(function[value].operands[1]);
                    } else if function[value].op.loaded() == Some(access) {
                        loads.push((value, block, stored));
                    }
                }
                stored.into_iter().for_each(|it| variables.set(first, block, it));
            }
            let replacements: FxHashMap<_, _> = loads
                .into_iter()
                .map(|(load, block, it)| {
                    (load, it.unwrap_or_else(|| variables.at_start(function, first, block)))
                })
                .collect();
            variables.finish(function);
            function.replace(&replacements);
            replacements.into_keys().for_each(|it| function.remove(it));
        }
    }
}

/// One load of each such field.
fn promotable(
    summaries: &Summaries,
    function: &Function,
    cfg: &Cfg,
    the_loop: &Loop,
) -> Vec<(Value, Access)> {
    let (homes, latch) = (function.homes(), cfg.entry_and_latch(the_loop).1);
    let all =
        || the_loop.blocks.iter().flat_map(|&it| &function[it].body).map(|&it| (it, &function[it]));
    let mut found: Vec<(Value, Access)> = Vec::new();
    for (load, node) in all() {
        let (Op::Load(access), &[object]) = (node.op, &node.operands[..]) else { continue };
        let is_in_step = |other: &Node| match other.op {
            Op::Load(it) | Op::LoadOrZero(it) | Op::Store(it) => {
                it != access || other.operands[0] == object
            }
            op => !summaries.of_op(op).changes(access.region),
        };
        if is_in_any_instance(access)
            && the_loop.blocks.iter().all(|&it| function[it].exit != Exit::Catch)
            && access.kind.size_in_bytes() >= 4
            && !cfg.contains(the_loop, homes[object.index()])
            && cfg.dominates(homes[load.index()], latch)
            && !follows_type_test(function, the_loop, homes[load.index()])
            && found.iter().all(|it| it.1 != access)
            && all().any(|it| it.1.op == Op::Store(access))
            && all().all(|it| is_in_step(it.1))
        {
            found.push((load, access));
        }
    }
    found
}
