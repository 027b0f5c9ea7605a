//! The passes that make a function shorter to run, and their order.

mod addresses;
mod algebra;
mod checks;
mod constants;
mod counted;
mod duplicate;
mod effects;
mod facts;
mod hoist;
mod inline;
mod interval;
mod linear;
mod memory;
mod prover;
mod prune;
mod ranges;
mod rotations;
mod simplify;
mod sink;
mod stepped;
mod widen;

pub use effects::Summaries;
pub use inline::Inliner;

use self::simplify::Stage;
use super::ir::{Cfg, Function};
use super::world::World;

pub struct Optimiser<'a> {
    pub world: &'a World<'a>,
    pub summaries: Summaries,
}

impl Optimiser<'_> {
    /// What is worth doing before a function is inlined.
    pub fn simplify(&self, function: &mut Function) {
        simplify::simplify(self.world, &self.summaries, Stage::Typed, function);
    }

    fn prune(&self, function: &mut Function) {
        prune::prune(function);
        self.simplify(function);
    }

    pub fn optimise(&self, function: &mut Function) {
        checks::make_checks_implicit(function);
        self.simplify(function);
        for _ in 0..2 {
            if duplicate::thread_jumps(function) {
                self.simplify(function);
            }
        }
        let has_loops = !Cfg::of(function).loops.is_empty();
        if has_loops {
            self.optimise_loops(function);
        }
        sink::sink(function);
        self.prune(function);

        let simplify =
            |it: &mut _| simplify::simplify(self.world, &self.summaries, Stage::Widened, it);
        let clean = |function: &mut _| {
            simplify(function);
            if has_loops {
                hoist::hoist(&self.summaries, function);
                simplify(function);
            }
        };
        widen::widen(function);
        clean(function);
        sink::sink(function);
        addresses::arrange_addresses(&self.summaries, function);
        rotations::share_rotations(function);
        clean(function);
        sink::sink(function);
        checks::join_checks_of_elements(function);
    }

    fn optimise_loops(&self, function: &mut Function) {
        sink::sink(function);
        duplicate::rotate_loops(function);
        self.simplify(function);
        for only_whole in [true, false] {
            hoist::hoist(&self.summaries, function);
            self.simplify(function);
            hoist::promote_fields(&self.summaries, function);
            self.simplify(function);
            self.prune(function);
            hoist::hoist(&self.summaries, function);
            if counted::speed_up_loops(&self.summaries, function, only_whole) {
                self.simplify(function);
            }
        }
        function.tidy();
    }
}
