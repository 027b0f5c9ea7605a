//! From an optimised function to its instructions.

mod allocate;
mod delay;
mod flatten;
mod layout;
mod lines;
mod moves;
mod overflow;
mod problem;
mod roots;
mod select;
mod steps;
mod uses;

use anyhow::Result;

pub use self::flatten::Piece;
use self::lines::LineBlock;
use super::data::Data;
use super::ir::Function;
use super::world::World;

/// A function whose registers are allocated. Whether it tests the stack depends on all the others.
pub struct Draft {
    blocks: Vec<LineBlock>,
    /// 0 for one with no window.
    pub frame_bytes: u32,
    /// The block that would start with the test.
    guarded: usize,
}

impl Draft {
    /// `tables` has the offset of each of the function's jump tables, in the order of its blocks.
    /// With `checks`, regalloc2's checker goes over the allocation.
    pub fn new(
        world: &World<'_>,
        data: &Data,
        function: &Function,
        tables: &[u32],
        checks: bool,
    ) -> Result<Self> {
        let routine = select::select(world, data, function, tables);
        let guarded = routine.before_calls;
        let (blocks, frame_bytes) = allocate::allocate(routine, checks)?;
        Ok(Self { blocks, frame_bytes, guarded })
    }

    pub fn finish(mut self, tests_stack: bool) -> Result<Piece> {
        if tests_stack {
            self.blocks[self.guarded].test_stack();
        }
        moves::remove_moves(&mut self.blocks);
        let mut blocks = layout::arrange(self.blocks);
        delay::fill_slots(&mut blocks);
        flatten::flatten(blocks)
    }
}
