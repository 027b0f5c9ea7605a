//! Removing the moves that splitting a value's life has left in a block.

use super::lines::{Line, LineBlock, Transfer, Uses, bit, entrances};
use super::uses::{MEMORY, needed_at_starts};
use crate::sparc::instruction::{Alu, Condition, Fpu, Instruction, Operand, Register, Role};

/// The source and the destination of a move. Any instruction can name either in place of the other.
fn as_move(line: &Line) -> Option<(Register, Register)> {
    let holds_single = |it: Register| it.0 < Register::FLOAT.0 + Register::SINGLE_PAIRS;
    match line.instruction {
        Instruction::Compute { op: Alu::Or, a: Register::ZERO, b: Operand::Register(from), to } => {
            Some((from, to))
        }
        Instruction::Float { op: Fpu::Fmovd, b, to, .. } if holds_single(b) && holds_single(to) => {
            Some((b, to))
        }
        _ => None,
    }
}

pub fn remove_moves(blocks: &mut [LineBlock]) {
    let write_all_directly = |blocks: &mut [LineBlock]| {
        let at_starts = needed_at_starts(blocks);
        for block in blocks {
            let needed = block.needed_at_end(&at_starts);
            write_directly(block, needed);
        }
    };
    write_all_directly(blocks);
    let (mut unseen, mut at_starts) = (entrances(blocks), vec![None::<Known>; blocks.len()]);
    for (index, block) in blocks.iter_mut().enumerate() {
        // Nothing is known where a loop comes back.
        let mut known = at_starts[index].take().filter(|_| unseen[index] == 0).unwrap_or_default();
        known.read_directly(block);
        block.targets(|&mut target| {
            unseen[target] -= 1;
            at_starts[target].get_or_insert_with(|| known.clone()).meet(&known);
        });
    }
    write_all_directly(blocks);
}

/// What holds the same as a register, and what the condition codes hold.
#[derive(Clone, Default)]
struct Known {
    /// An original and its copy.
    registers: Vec<(Register, Register)>,
    /// A register and the offset of a slot in the frame.
    slots: Vec<(Register, i32)>,
    /// The comparison whose outcome the condition codes hold.
    compared: Option<Instruction>,
}

impl Known {
    /// Has each use of a copy read the original instead, and drops the spills of what was just filled.
    fn read_directly(&mut self, block: &mut LineBlock) {
        block.lines.retain_mut(|line| self.pass(line));
        if let Transfer::Branch(Condition::Register(tested, _), ..) = &mut block.transfer {
            self.redirect(tested, Role::Reads);
        }
        block.slot.iter_mut().for_each(|it| {
            it.0.instruction.registers(|register, role| self.redirect(register, role))
        });
    }

    /// Keeps what holds on another way here too.
    fn meet(&mut self, other: &Self) {
        self.registers.retain(|it| other.registers.contains(it));
        self.slots.retain(|it| other.slots.contains(it));
        self.compared.take_if(|it| Some(*it) != other.compared);
    }

    fn redirect(&self, register: &mut Register, role: Role) {
        let copy = self.registers.iter().find(|it| it.1 == *register && role == Role::Reads);
        *register = copy.map_or(*register, |it| it.0);
    }

    /// Returns whether the line is still needed.
    fn pass(&mut self, line: &mut Line) -> bool {
        line.instruction.registers(|register, role| self.redirect(register, role));
        let slot = match line.instruction {
            Instruction::Memory {
                base: Register::STACK,
                offset: Operand::Immediate(at),
                value,
                ..
            } => Some((value, at)),
            _ => None,
        };
        let is_same =
            |&(from, to): &(Register, Register)| self.registers.contains(&(from, to)) || from == to;
        if slot.is_some_and(|it| self.slots.contains(&it))
            || as_move(line).as_ref().is_some_and(is_same)
            || self.compared == Some(line.instruction) && !line.is_pinned
        {
            return false;
        }
        let written = if line.is_barrier() { u128::MAX } else { Uses::of(line).writes };
        let overwritten = slot.filter(|_| written & MEMORY != 0).map(|it| it.1);
        self.registers.retain(|&(from, to)| written & (bit(from) | bit(to)) == 0);
        self.slots
            .retain(|&(register, at)| written & bit(register) == 0 && Some(at) != overwritten);
        self.registers.extend(as_move(line));
        self.slots.extend(slot);
        let is_comparison = matches!(
            line.instruction,
            Instruction::Compute { op: Alu::Subcc, to: Register::ZERO, .. }
        );
        self.compared.take_if(|&mut it| {
            Uses::of(&it.into()).conflicts_with(Uses { reads: 0, writes: written })
        });
        self.compared = is_comparison.then_some(line.instruction).or(self.compared);
        true
    }
}

/// Drops each move that nothing reads, and computes what is only moved in the place that it goes to.
fn write_directly(block: &mut LineBlock, mut needed: u128) {
    for at in (0..block.lines.len()).rev() {
        if let Some((from, to)) = as_move(&block.lines[at])
            && (needed & bit(to) == 0
                || from == to
                || needed & bit(from) == 0 && rename(&mut block.lines[..at], from, to))
        {
            block.lines.remove(at);
        } else {
            needed = Uses::with_callee(&block.lines[at]).needed_before(needed);
        }
    }
}

/// Gives the value that `from` holds after some lines the register `to`, if they set it and spare that.
fn rename(lines: &mut [Line], from: Register, to: Register) -> bool {
    let is_obstacle = |line: &Line| {
        let uses = Uses::with_callee(line);
        line.is_barrier()
            || line.is_pinned
            || line.hidden.reads != 0
            || (uses.reads | uses.writes) & bit(to) != 0
    };
    let Some(first) =
        lines.iter().rposition(|it| Uses::of(it).writes & bit(from) != 0 || is_obstacle(it))
    else {
        return false;
    };
    let (mut is_set, setter) = (false, &mut lines[first]);
    if !setter.is_barrier() && !setter.is_pinned {
        setter.instruction.registers(|register, role| {
            if (*register, role) == (from, Role::Writes) {
                (*register, is_set) = (to, true);
            }
        });
    }
    for line in lines[first + 1..].iter_mut().filter(|_| is_set) {
        line.instruction.registers(|it, _| *it = if *it == from { to } else { *it });
    }
    is_set
}
