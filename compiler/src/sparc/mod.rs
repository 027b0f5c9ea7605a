//! The back end for SPARC V9. docs/compiler.md says how it works.

mod data;
mod import;
mod instruction;
mod ir;
mod link;
mod listing;
mod machine;
mod optimise;
mod stack;
mod world;

use anyhow::{Context, Result};
use hotcore::exec::image::{Graphs, Program};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::data::Data;
use self::ir::{Callee, Function};
use self::link::Unit;
pub use self::listing::list;
use self::optimise::{Inliner, Optimiser, Summaries};
use self::world::World;

/// With this variable set, regalloc2's checker goes over each method. That is slow.
const CHECK_VARIABLE: &str = "HOTCORE_CHECK_REGISTERS";

/// The bytes of the program's [`MachineCode`](hotcore::exec::image::machine_code::MachineCode).
/// The same program always gives the same bytes.
pub fn compile(program: &Program<'_>) -> Result<Vec<u8>> {
    let world = &World::of(program)?;
    let bodies = bodies(world)?;
    let units = optimised_units(world, &bodies)?;
    let data = Data::of(world, units.iter().map(|it| &it.1));
    let checks = std::env::var_os(CHECK_VARIABLE).is_some();
    let pieces = units.par_iter().zip(&data.jump_tables).map(|((unit, function), tables)| {
        let method = world.method(unit.method);
        if std::env::var("DUMP").is_ok_and(|it| method.name.is(&it)) {
            eprintln!("{function:?}");
        } // TEMPORARY
        machine::compile(world, &data, function, tables, checks)
            .with_context(|| format!("cannot compile {}{}", method.name, method.descriptor))
    });
    let pieces = pieces.collect::<Result<Vec<_>>>()?;
    Ok(link::link(world, data, &units, &pieces))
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

/// All that Rust can call, and all that is still called once that is optimised, in order.
fn optimised_units(world: &World<'_>, bodies: &[Function]) -> Result<Vec<(Unit, Function)>> {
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
    Ok(units)
}
