//! Filling delay slots: with an earlier instruction, or else with the first one at the target.

use super::lines::{Label, Line, LineBlock, Transfer, entrances};
use crate::sparc::instruction::{Alu, Codes, Condition, Instruction, Operand, Register, Role};

/// How many lines back an instruction is looked for.
const REACH: usize = 6;

/// Sets of registers, with further bits for the condition codes and for memory.
#[derive(Clone, Copy, Default)]
struct Uses {
    reads: u128,
    writes: u128,
}

const INTEGER_CODES: u128 = 1 << Register::PHYSICAL;
const FLOAT_CODES: u128 = INTEGER_CODES << 1;
const MEMORY: u128 = INTEGER_CODES << 2;

impl Uses {
    fn of(line: &Line) -> Self {
        let (mut uses, mut instruction) = (Self::default(), line.instruction);
        instruction.registers(|&mut register, role| {
            let bit = 1 << register.0 & !1;
            uses.reads |= if role == Role::Writes { 0 } else { bit };
            uses.writes |= if role == Role::Reads { 0 } else { bit };
        });
        match instruction {
            Instruction::Compute { op, .. } if op.sets_codes() => uses.writes |= INTEGER_CODES,
            Instruction::CompareFloats { .. } => uses.writes |= FLOAT_CODES,
            Instruction::Memory { op, .. } if op.is_store() => uses.writes |= MEMORY,
            Instruction::Memory { .. } => uses.reads |= MEMORY,
            Instruction::MoveIf { condition: Condition::Codes(codes, _), .. }
            | Instruction::MoveDoubleIf { condition: Condition::Codes(codes, _), .. }
            | Instruction::Branch { condition: Condition::Codes(codes, _), .. } => {
                uses.reads |= if codes == Codes::Fcc0 { FLOAT_CODES } else { INTEGER_CODES };
            }
            _ => {}
        }
        // An exception shows the stores before it and none after.
        uses.writes |= if line.site.is_some() && !line.is_call() { MEMORY } else { 0 };
        uses
    }

    const fn conflicts_with(self, other: Self) -> bool {
        self.writes & (other.reads | other.writes) != 0 || self.reads & other.writes != 0
    }
}

pub const fn can_be_delayed(line: &Line) -> bool {
    let is_special = matches!(
        line.instruction,
        Instruction::Trap { .. } | Instruction::Compute { op: Alu::Save, .. }
    );
    !line.is_pinned && !line.is_call() && !is_special
}

/// Takes out a line that may just as well run after `transfer`, which follows them all.
fn take_earlier(lines: &mut Vec<Line>, transfer: Instruction) -> Option<Line> {
    let mut later = Uses::of(&transfer.into());
    for at in (0..lines.len()).rev().take(REACH) {
        let uses = Uses::of(&lines[at]);
        if !can_be_delayed(&lines[at]) {
            break;
        } else if !uses.conflicts_with(later) {
            return Some(lines.remove(at));
        }
        later = Uses { reads: later.reads | uses.reads, writes: later.writes | uses.writes };
    }
    None
}

pub fn fill_slots(blocks: &mut [LineBlock]) {
    for (index, block) in blocks.iter_mut().enumerate() {
        fill_after_calls(block);
        let transfer = match block.transfer {
            Transfer::Return(_) if block.slot.is_some() => {
                compute_in_restore(block);
                continue;
            }
            _ if block.slot.is_some() => continue,
            Transfer::Jump(target) if target != index + 1 => Instruction::NOP,
            Transfer::Branch(condition, ..) => {
                Instruction::Branch { condition, annuls: false, is_likely: false, distance: 0 }
            }
            Transfer::Table(instruction, ..) | Transfer::Return(instruction) => instruction,
            _ => continue,
        };
        block.slot = take_earlier(&mut block.lines, transfer).map(|it| (it, false));
    }
    let entrances = entrances(blocks);
    for index in 0..blocks.len() {
        if let Transfer::Branch(condition, Label(target, _), other) = blocks[index].transfer
            && blocks[index].slot.is_none()
            && let Some(first) =
                blocks[target].lines.first().filter(|it| can_be_delayed(it)).cloned()
        {
            let is_only_way = entrances[target] == 1;
            blocks[target].lines.drain(..usize::from(is_only_way));
            blocks[index].transfer =
                Transfer::Branch(condition, Label(target, usize::from(!is_only_way)), other);
            blocks[index].slot = Some((first, true));
        }
    }
}

fn fill_after_calls(block: &mut LineBlock) {
    for line in std::mem::take(&mut block.lines) {
        let slot = line.is_call().then(|| take_earlier(&mut block.lines, line.instruction));
        block.lines.push(line);
        block.lines.extend(
            slot.map(|it| Line { is_pinned: true, ..it.unwrap_or(Instruction::NOP.into()) }),
        );
    }
}

/// A `restore` adds too, so it can stand for the instruction that gives the result.
fn compute_in_restore(block: &mut LineBlock) {
    let Some((Line { instruction: Instruction::Compute { a: result, b: added, .. }, .. }, _)) =
        &mut block.slot
    else {
        return;
    };
    if let Some(&Line {
        instruction: Instruction::Compute { op, a, b, to }, is_pinned: false, ..
    }) = block.lines.last()
        && (op == Alu::Add || op == Alu::Or && a == Register::ZERO)
        && (to, *added) == (*result, Operand::Immediate(0))
    {
        (*result, *added) = (a, b);
        block.lines.pop();
    }
}
