//! Instructions with physical registers, in blocks whose order is still open.

use std::sync::Arc;

use hotcore::exec::image::machine_code::{Action, Site};

use super::steps::{End, Step, StepBlock};
use crate::sparc::instruction::{Alu, Condition, Instruction, Register, Role};
use crate::sparc::ir::Frames;

/// Sets of registers, with further bits for the condition codes and for memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Uses {
    pub reads: u128,
    pub writes: u128,
}

pub const fn bit(register: Register) -> u128 {
    1 << register.0 & !1
}

#[derive(Clone, Default)]
pub struct Roots {
    pub registers: u32,
    pub slots: Vec<u32>,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub instruction: Instruction,
    pub site: Option<Arc<(Site<Vec<u32>>, Frames)>>,
    /// The block that handles the exceptions of a call.
    pub handler: Option<usize>,
    pub callee: Option<u16>,
    /// Whether it must stay where it is, and nothing may move past it.
    pub is_pinned: bool,
    /// The registers that its callee or the runtime reads and writes for it.
    pub hidden: Uses,
}

impl From<Instruction> for Line {
    fn from(instruction: Instruction) -> Self {
        Self {
            instruction,
            site: None,
            handler: None,
            callee: None,
            is_pinned: false,
            hidden: Uses::default(),
        }
    }
}

impl Line {
    pub const fn is_call(&self) -> bool {
        matches!(
            self.instruction,
            Instruction::Call { .. } | Instruction::Compute { op: Alu::Jmpl, .. }
        )
    }
}

/// A place in the code: so many lines into a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub usize, pub usize);

#[derive(Clone, Debug)]
pub enum Transfer {
    Jump(usize),
    /// To the label if the condition holds, and else to the block.
    Branch(Condition, Label, usize),
    /// By an instruction that jumps through the table at an offset, which has these blocks.
    Table(Instruction, u32, Vec<usize>),
    /// By this instruction.
    Return(Instruction),
    Stop,
}

#[derive(Clone, Debug)]
pub struct LineBlock {
    pub lines: Vec<Line>,
    pub transfer: Transfer,
    /// What stands in the transfer's delay slot, and whether it runs only if a branch is taken.
    pub slot: Option<(Line, bool)>,
    pub is_cold: bool,
}

impl LineBlock {
    /// Visits each block that it can lead to.
    pub fn targets(&mut self, mut visit: impl FnMut(&mut usize)) {
        self.lines.iter_mut().filter_map(|it| it.handler.as_mut()).for_each(&mut visit);
        match &mut self.transfer {
            Transfer::Jump(target) => visit(target),
            Transfer::Branch(_, Label(taken, _), other) => {
                [taken, other].into_iter().for_each(visit)
            }
            Transfer::Table(_, _, targets) => targets.iter_mut().for_each(visit),
            Transfer::Return(_) | Transfer::Stop => {}
        }
    }
}

/// How many edges lead to each block. The first has one more.
pub fn entrances(blocks: &mut [LineBlock]) -> Vec<usize> {
    let mut counts = vec![0; blocks.len()];
    counts[0] = 1;
    blocks.iter_mut().for_each(|it| it.targets(|it| counts[*it] += 1));
    counts
}

pub fn lines_of(block: &StepBlock, steps: Vec<(Step, Roots)>, has_window: bool) -> LineBlock {
    let mut lines = Vec::new();
    for (step, roots) in steps {
        let first = lines.len();
        lines.extend(step.instructions.iter().map(|&it| Line { callee: step.callee, ..it.into() }));
        if let Some(last) = lines[first..].last_mut() {
            for &(_, register, role) in &step.fixed {
                *if role == Role::Reads {
                    &mut last.hidden.reads
                } else {
                    &mut last.hidden.writes
                } |= bit(register);
            }
        }
        let Some(trap) = step.trap else { continue };
        let (action, rest) = (trap.resolved(), &mut lines[first + trap.at..]);
        let returns = !matches!(action, Action::Call | Action::Fail { .. } | Action::Throw { .. });
        let distance = if returns { 4 * rest.len() as i32 } else { 0 };
        let (root_registers, root_slots) = (roots.registers, roots.slots);
        let site = Site { action, is_leaf: !has_window, distance, root_registers, root_slots };
        let has_result = matches!(
            action,
            Action::NewInstance { .. } | Action::NewArray { .. } | Action::NewException { .. }
        );
        trap.registers[usize::from(has_result)..]
            .iter()
            .for_each(|&it| rest[0].hidden.reads |= bit(it));
        rest[0].site = Some(Arc::new((site, trap.frames)));
        rest.iter_mut().for_each(|it| it.is_pinned = returns);
    }
    let (mut last, mut slot) =
        (|| lines.pop().expect("the block ends with an instruction").instruction, None);
    let transfer = match (&block.end, &block.targets[..]) {
        (End::Branch, &[taken, other]) if let Instruction::Branch { condition, .. } = last() => {
            Transfer::Branch(condition, Label(taken, 0), other)
        }
        (End::Table(offset, choices), targets) => Transfer::Table(
            last(),
            *offset,
            choices.iter().map(|&it| targets[usize::from(it)]).collect(),
        ),
        (End::Return, _) => {
            slot = has_window.then(|| (last().into(), false));
            let link = if has_window { Register::CALLER } else { Register::LINK };
            Transfer::Return(Instruction::compute(Alu::Jmpl, link, 8, Register::ZERO))
        }
        (_, [next, handler @ ..]) => {
            lines.last_mut().into_iter().for_each(|it| it.handler = handler.first().copied());
            Transfer::Jump(*next)
        }
        (_, []) => Transfer::Stop,
    };
    LineBlock { lines, transfer, slot, is_cold: block.is_cold }
}
