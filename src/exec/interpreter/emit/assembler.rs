//! Writing one method's instructions, and joining its jumps to their labels.

use super::link::link;
use crate::exec::image::Block;
use crate::exec::interpreter::instruction::{Instruction, Op};
use crate::exec::runtime::{Error, PoolWriter};
use crate::memory::Address;

/// A place in the method that is being written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Label(u16);

impl Label {
    /// The two labels that are free for the statement with this id to use.
    pub const fn pair(id: u16) -> [Self; 2] {
        [Self(2 * id), Self(2 * id + 1)]
    }
}

impl From<Block> for Label {
    fn from(block: Block) -> Self {
        Self::pair(block.0)[0]
    }
}

pub(super) struct Assembler<'p, 'm> {
    pub pool: &'p mut PoolWriter<'m>,
    /// The method's description, for errors.
    pub method: Address,
    /// The method's first instruction.
    pub entry: usize,
    /// A record with the place of each label, or 0.
    labels: u32,
    /// Nothing before this instruction may be taken back: a label or a table of jumps ends here.
    barrier: usize,
}

impl<'p, 'm> Assembler<'p, 'm> {
    /// Starts a method. `labels` is a record with room for its `count` labels.
    pub fn new(pool: &'p mut PoolWriter<'m>, method: Address, labels: u32, count: usize) -> Self {
        pool.record(labels)[..count].fill(0);
        let entry = pool.code().len();
        Self { pool, method, entry, labels, barrier: entry }
    }

    fn here(&self) -> usize {
        self.pool.code().len()
    }

    pub fn emit(&mut self, instruction: Instruction) -> Result<(), Error> {
        self.pool.push_code(instruction.to_word())
    }

    pub fn op(&mut self, op: Op, a: u16, b: u16, c: u16) -> Result<(), Error> {
        self.emit(Instruction::new(op, a, b, c))
    }

    pub fn wide(&mut self, op: Op, a: u16, wide: u32) -> Result<(), Error> {
        self.emit(Instruction::with_wide(op, a, wide))
    }

    pub fn jump(&mut self, to: Label) -> Result<(), Error> {
        self.branch(Op::Jump, 0, 0, to)
    }

    pub fn branch(&mut self, op: Op, a: u16, b: u16, to: Label) -> Result<(), Error> {
        self.op(op, a, b, to.0)
    }

    /// Keeps the jumps so far in their places.
    pub fn end_table(&mut self) {
        self.barrier = self.here();
    }

    /// Puts a label here. A jump to it from just before is dropped.
    pub fn bind(&mut self, label: Label) {
        let back = |count: usize| {
            self.here().checked_sub(count).filter(|&at| at >= self.barrier).map(|at| self.get(at))
        };
        match (back(2), back(1)) {
            (_, Some(Instruction { op: Op::Jump, c, .. })) if c == label.0 => self.pool.pop_code(),
            (Some(branch), Some(Instruction { op: Op::Jump, c, .. })) if branch.c == label.0 => {
                if let Some(op) = branch.op.inverse() {
                    self.pool.pop_code();
                    self.replace(self.here() - 1, Instruction { op, c, ..branch });
                }
            }
            _ => {}
        }
        self.barrier = self.here();
        self.pool.record(self.labels)[usize::from(label.0)] = self.barrier as u64;
    }

    /// Ends the method, and turns its labels into distances. Each that is jumped to has been bound.
    pub fn link(&mut self) -> Result<(), Error> {
        let entry = self.entry;
        self.op(Op::Unreachable, 0, 0, 0)?;
        if i16::try_from(self.here() - entry).is_err() {
            return Err(Error::Invalid(self.method, "a method has at most 32,767 instructions"));
        }
        let (code, labels) = self.pool.code_and_record(self.labels);
        link(&mut code[entry..], |label| (labels[usize::from(label)] as usize).wrapping_sub(entry));
        Ok(())
    }

    #[inline]
    fn get(&self, at: usize) -> Instruction {
        Instruction::at(self.pool.code(), at)
    }

    fn replace(&mut self, at: usize, instruction: Instruction) {
        self.pool.code_mut()[at] = instruction.to_word();
    }
}
