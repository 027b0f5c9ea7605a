//! From an optimised function to its instructions.

mod allocate;
mod delay;
mod flatten;
mod layout;
mod lines;
mod moves;
mod problem;
mod roots;
mod select;
mod steps;
mod uses;

use anyhow::Result;

pub use self::flatten::Piece;
pub use self::select::trap_if;
use super::data::Data;
use super::ir::Function;
use super::world::World;

/// `tables` has the offset of each of the function's jump tables, in the order of its blocks. With
/// `checks`, regalloc2's checker goes over the allocation.
pub fn compile(
    world: &World<'_>,
    data: &Data,
    function: &Function,
    tables: &[u32],
    checks: bool,
) -> Result<Piece> {
    let routine = select::select(world, data, function, tables);
    let mut allocated = allocate::allocate(routine, checks)?;
    moves::remove_moves(&mut allocated.blocks);
    let mut blocks = layout::arrange(allocated.blocks);
    delay::fill_slots(&mut blocks);
    flatten::flatten(blocks, allocated.frame_bytes)
}
