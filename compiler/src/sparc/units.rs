//! The functions that a program's code consists of.

use anyhow::Result;
use hotcore::exec::image::Graphs;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::import;
use super::ir::{Callee, Function};
use super::optimise::{Inliner, Optimiser, Summaries};
use super::world::World;

/// A method's own code, or that by which Rust calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Unit {
    pub is_entry: bool,
    pub method: u16,
}

/// All that Rust can call, and all that is still called once that is optimised, in order.
pub struct Units(pub Vec<(Unit, Function)>);

impl Units {
    pub fn of(world: &World<'_>) -> Result<Self> {
        optimised(world, &bodies(world)?)
    }

    /// The index of a method that one of them calls.
    pub fn place_of(&self, method: u16) -> usize {
        let unit = Unit { is_entry: false, method };
        self.0.binary_search_by_key(&unit, |it| it.0).expect("each callee is compiled")
    }
}

/// Each method, before anything is inlined into it.
fn bodies(world: &World<'_>) -> Result<Vec<Function>> {
    let optimiser = Optimiser { world, summaries: Summaries::unknown(world) };
    // Binding takes a look at every method, and what it gives cannot be shared among threads.
    let shares = world
        .methods
        .par_chunks(world.methods.len().div_ceil(8 * rayon::current_num_threads()).max(1));
    let shares = shares.map(|methods| {
        let graphs = Graphs::bind(world.program)?;
        let bodies = methods.iter().map(|method| {
            let mut body = import::method(world, &graphs, method)?;
            optimiser.simplify(&mut body);
            Ok(body)
        });
        bodies.collect::<Result<Vec<_>>>()
    });
    Ok(shares.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

fn optimised(world: &World<'_>, bodies: &[Function]) -> Result<Units> {
    let roots = world.roots()?;
    let (inliner, optimiser) = (
        Inliner::new(world, bodies, &roots),
        Optimiser { world, summaries: Summaries::of(world, bodies) },
    );
    let mut pending: Vec<_> =
        roots.into_iter().map(|method| Unit { is_entry: true, method }).collect();
    let (mut units, mut seen) = (Vec::new(), FxHashSet::default());
    while !pending.is_empty() {
        let first_new = units.len();
        units.par_extend(pending.par_drain(..).map(|unit @ Unit { is_entry, method }| {
            let mut function = match is_entry {
                true => import::entry(world, world.method(method)),
                false => bodies[usize::from(method)].clone(),
            };
            inliner.inline_into(&mut function, (!is_entry).then_some(method));
            optimiser.optimise(&mut function);
            (unit, function)
        }));
        let callees = units[first_new..].iter().flat_map(|it| it.1.callees());
        let methods = callees.flat_map(|callee| match callee {
            Callee::Method(method) => vec![method],
            Callee::Selected(selector) => world.targets(selector).collect(),
            _ => Vec::new(),
        });
        pending.extend(
            methods.filter(|&it| seen.insert(it)).map(|method| Unit { is_entry: false, method }),
        );
    }
    units.sort_by_key(|it| it.0);
    Ok(Units(units))
}
