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
mod units;
mod world;

use anyhow::{Context, Result};
use hotcore::exec::image::Program;
use rayon::prelude::*;

use self::data::Data;
pub use self::listing::list;
use self::machine::Draft;
use self::stack::{StackTests, stack_tests};
use self::units::{Unit, Units};
use self::world::World;

/// With this variable set, regalloc2's checker goes over each method. That is slow.
const CHECK_VARIABLE: &str = "HOTCORE_CHECK_REGISTERS";

/// The bytes of the program's [`MachineCode`](hotcore::exec::image::machine_code::MachineCode).
/// The same program always gives the same bytes.
pub fn compile(program: &Program<'_>) -> Result<Vec<u8>> {
    let (world, checks) = (&World::of(program)?, std::env::var_os(CHECK_VARIABLE).is_some());
    let failure = |unit: &Unit| {
        let method = world.method(unit.method);
        format!("cannot compile {}{}", method.name, method.descriptor)
    };
    let units = Units::of(world)?;
    let data = Data::of(world, units.0.iter().map(|it| &it.1));
    let drafts = units.0.par_iter().zip(&data.jump_tables).map(|((unit, function), tables)| {
        Draft::new(world, &data, function, tables, checks).with_context(|| failure(unit))
    });
    let drafts = drafts.collect::<Result<Vec<_>>>()?;
    let StackTests { is_tested, margin } =
        stack_tests(world, &units, drafts.iter().map(|it| it.frame_bytes));
    let pieces = drafts.into_par_iter().zip(is_tested).zip(&units.0);
    let pieces = pieces.map(|((draft, is_tested), (unit, _))| {
        draft.finish(is_tested).with_context(|| failure(unit))
    });
    Ok(link::link(world, data, &units, &pieces.collect::<Result<Vec<_>>>()?, margin))
}
