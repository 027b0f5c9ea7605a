//! Giving a counted loop a fast version, which is unrolled and has no checks of its indices.
//!
//! Tests before the loop make sure that none of those checks could fail. The original stays as the
//! slow version. It runs if a test fails, and so throws at the right round, and it takes the rounds
//! that unrolling leaves over.

mod guards;
mod plan;
mod shape;
mod unroll;

use self::plan::Plan;
use super::effects::Summaries;
use super::ranges::Ranges;
use crate::sparc::ir::Function;

/// Each takes time in proportion to the whole function.
const MOST_LOOPS: usize = 24;

/// With `only_whole`, it changes just the loops that vanish, so that those around them come next.
/// Returns whether it changed any.
pub fn speed_up_loops(summaries: &Summaries, function: &mut Function, only_whole: bool) -> bool {
    let cfg = function.shape_loops();
    if cfg.loops.is_empty() {
        return false;
    }
    shape::step_products(function, &cfg);
    let (ranges, homes, is_cold) =
        (Ranges::of(function, &cfg), function.homes(), cfg.cold_blocks(function));
    let loops = cfg.loops.iter().filter(|it| it.is_innermost && !is_cold[it.header.index()]);
    let plans = loops.filter_map(|it| Plan::of(summaries, &ranges, &homes, it));
    let plans: Vec<_> = plans.filter(|it| !only_whole || it.vanishes()).take(MOST_LOOPS).collect();
    // A plan names values of the loops before it, whose uses change with them.
    plans.iter().rev().for_each(|it| unroll::apply(function, it));
    !plans.is_empty()
}
