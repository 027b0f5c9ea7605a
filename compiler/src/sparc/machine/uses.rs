//! What each instruction reads and writes, and which registers are needed where.

use hotcore::exec::image::machine_code::Action;

use super::lines::{Line, LineBlock, Transfer, Uses, bit};
use crate::sparc::instruction::{Alu, Codes, Condition, Instruction, Register, Role};

const INTEGER_CODES: u128 = 1 << Register::PHYSICAL;
const FLOAT_CODES: u128 = INTEGER_CODES << 1;
pub const MEMORY: u128 = INTEGER_CODES << 2;

impl Uses {
    /// Those of the instruction itself. A call's callee is no part of it.
    pub fn of(line: &Line) -> Self {
        let (mut uses, mut instruction) = (Self::default(), line.instruction);
        instruction.registers(|&mut register, role| {
            uses.reads |= if role == Role::Writes { 0 } else { bit(register) };
            uses.writes |= if role == Role::Reads { 0 } else { bit(register) };
        });
        let bit_of = |codes| if codes == Codes::Fcc0 { FLOAT_CODES } else { INTEGER_CODES };
        match instruction {
            Instruction::Compute { op, .. } if op.sets_codes() => uses.writes |= INTEGER_CODES,
            Instruction::CompareFloats { .. } => uses.writes |= FLOAT_CODES,
            Instruction::Memory { op, .. } if op.is_store() => uses.writes |= MEMORY,
            Instruction::Memory { .. } => uses.reads |= MEMORY,
            Instruction::MoveIf { condition: Condition::Codes(codes, _), .. }
            | Instruction::MoveDoubleIf { condition: Condition::Codes(codes, _), .. }
            | Instruction::Branch { condition: Condition::Codes(codes, _), .. }
            | Instruction::Trap { codes, .. } => uses.reads |= bit_of(codes),
            _ => {}
        }
        // An exception shows the stores before it and none after.
        uses.writes |= if line.site.is_some() && !line.is_call() { MEMORY } else { 0 };
        uses
    }

    /// With all that a callee or the runtime reads. Of what they write, it has only the results.
    pub fn with_callee(line: &Line) -> Self {
        let own = Self::of(line);
        let roots = line.site.as_ref().map_or(0, |it| it.0.root_registers.into());
        Self {
            reads: own.reads | line.hidden.reads | roots,
            writes: own.writes | line.hidden.writes,
        }
    }

    pub const fn conflicts_with(self, other: Self) -> bool {
        self.writes & (other.reads | other.writes) != 0 || self.reads & other.writes != 0
    }

    pub const fn join(self, other: Self) -> Self {
        Self { reads: self.reads | other.reads, writes: self.writes | other.writes }
    }

    /// What is needed before it, from what is needed after.
    pub const fn needed_before(self, after: u128) -> u128 {
        after & !self.writes | self.reads
    }
}

impl Line {
    /// Whether objects may move, or registers change, in ways that it does not show.
    pub fn is_barrier(&self) -> bool {
        let returns =
            self.site.as_ref().is_some_and(|it| !matches!(it.0.action, Action::Fail { .. }));
        returns
            || self.is_call()
            || matches!(self.instruction, Instruction::Compute { op: Alu::Save, .. })
    }
}

impl LineBlock {
    /// The instruction that ends it, as far as registers go.
    pub const fn last_instruction(&self) -> Instruction {
        match self.transfer {
            Transfer::Branch(condition, ..) => {
                Instruction::Branch { condition, annuls: false, is_likely: false, distance: 0 }
            }
            Transfer::Table(instruction, ..) | Transfer::Return(instruction) => instruction,
            Transfer::Jump(_) | Transfer::Stop => Instruction::NOP,
        }
    }

    /// What is needed after its lines, from what each block needs at its start.
    pub fn needed_at_end(&mut self, at_starts: &[u128]) -> u128 {
        let mut needed = Uses::of(&self.last_instruction().into()).reads;
        self.targets(|it| needed |= at_starts[*it]);
        if let Transfer::Return(_) = self.transfer {
            needed |=
                bit(Register::FLOAT) | if self.slot.is_none() { bit(Register::OUT) } else { 0 };
        }
        needed | self.slot.as_ref().map_or(0, |it| Uses::of(&it.0).reads)
    }
}

/// What each block needs at its start, before any call has its delay slot.
pub fn needed_at_starts(blocks: &mut [LineBlock]) -> Vec<u128> {
    let whole = |block: &LineBlock| {
        let each = block.lines.iter().rev().map(Uses::with_callee);
        each.fold(Uses::default(), |later, it| Uses {
            reads: it.needed_before(later.reads),
            ..it.join(later)
        })
    };
    let wholes: Vec<_> = blocks.iter().map(whole).collect();
    let (mut at_starts, mut is_settled) = (vec![0; blocks.len()], false);
    while !std::mem::replace(&mut is_settled, true) {
        for (index, block) in blocks.iter_mut().enumerate().rev() {
            let needed = wholes[index].needed_before(block.needed_at_end(&at_starts));
            is_settled &= needed == std::mem::replace(&mut at_starts[index], needed);
        }
    }
    at_starts
}
