//! Copying a block that ends in a test to where that saves a jump or decides the test.

use super::constants::compare;
use crate::sparc::ir::{Block, Cfg, Exit, Function, Op, Value};

/// The largest test of a loop that is copied before the loop.
const HEADER_SIZE: usize = 9;
/// The largest block that is copied for a predecessor that decides its test.
const DECIDED_SIZE: usize = 4;
/// Each copy takes time in proportion to the whole function.
const MOST_COPIES: usize = 48;

/// Moves each loop's test to its end, where it is the only branch, and its body is sure to run.
pub fn rotate_loops(function: &mut Function) {
    let cfg = function.shape_loops();
    let leaves = |the_loop, block: Block| {
        function[block].targets.iter().any(|&it| !cfg.contains(the_loop, it))
    };
    let entries = cfg.loops.iter().filter_map(|it| {
        let (entry, latch) = cfg.entry_and_latch(it);
        let is_rotated = function[latch].body.is_empty()
            && matches!(*cfg.predecessors(latch), [test] if leaves(it, test))
            && (it.blocks.len() == 2 || function.size_of(it.header) > HEADER_SIZE / 2);
        let has_test = matches!(function[it.header].exit, Exit::Branch(_)) && leaves(it, it.header);
        (has_test && !is_rotated && function.size_of(it.header) <= HEADER_SIZE).then_some(entry)
    });
    // Inner loops first, since an outer one's header is no entry of theirs.
    for entry in entries.collect::<Vec<_>>().into_iter().rev().take(MOST_COPIES) {
        function.copy_target(entry);
    }
}

/// Sends a jump on to where its own arguments make a test go, as after an inlined predicate.
/// Returns whether it changed anything.
pub fn thread_jumps(function: &mut Function) -> bool {
    let cfg = Cfg::of(function);
    let is_decided = |&source: &Block| {
        let (Exit::Jump, &[target]) = (&function[source].exit, &function[source].targets[..])
        else {
            return false;
        };
        let (data, arguments) = (&function[target], &function[source].operands);
        let (&Exit::Branch(test), &[x, y]) = (&data.exit, &data.operands[..]) else { return false };
        let passed =
            |value: Value| Some(arguments[data.parameters.iter().position(|&it| it == value)?]);
        let decides = |it: Value| {
            compare(function, test, it, y).is_some()
                || function[y].op.is_constant()
                    && matches!(function[it].op, Op::Select(_))
                    && function[it].operands[2..].iter().all(|&it| function[it].op.is_constant())
                || function[it].op.allocates() && function.as_integer(y).is_some()
        };
        cfg.loop_at(target).is_none()
            && function.size_of(target) <= DECIDED_SIZE
            && passed(x).is_some_and(decides)
    };
    let sources: Vec<_> = cfg.order.iter().copied().filter(is_decided).take(MOST_COPIES).collect();
    sources.iter().for_each(|&it| function.copy_target(it));
    !sources.is_empty()
}
