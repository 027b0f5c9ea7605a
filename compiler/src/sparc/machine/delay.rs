//! Filling delay slots: with an earlier instruction, or else with the first one at the target.

use super::lines::{Label, Line, LineBlock, Transfer, Uses, entrances};
use super::uses::{MEMORY, needed_at_starts};
use crate::sparc::instruction::{Alu, Instruction, Operand, Register};

/// How many lines back an instruction is looked for.
const REACH: usize = 6;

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
        later = later.join(uses);
    }
    None
}

pub fn fill_slots(blocks: &mut [LineBlock]) {
    let (needed, entrances) = (needed_at_starts(blocks), entrances(blocks));
    for (index, block) in blocks.iter_mut().enumerate() {
        fill_after_calls(block);
        match block.transfer {
            Transfer::Return(_) if block.slot.is_some() => compute_in_restore(block),
            Transfer::Jump(target) if target == index + 1 => {}
            Transfer::Stop => {}
            _ if block.slot.is_some() => {}
            _ => {
                let transfer = block.last_instruction();
                block.slot = take_earlier(&mut block.lines, transfer).map(|it| (it, false));
            }
        }
    }
    for index in 0..blocks.len() {
        let (&Transfer::Branch(condition, Label(target, _), other), None) =
            (&blocks[index].transfer, &blocks[index].slot)
        else {
            continue;
        };
        let first =
            |block: usize| blocks[block].lines.first().filter(|it| can_be_delayed(it)).cloned();
        let is_harmless = |line: &Line| {
            let uses = Uses::of(line);
            entrances[other] == 1
                && (uses.reads | uses.writes) & MEMORY == 0
                && uses.writes & needed[target] == 0
        };
        match (first(target), first(other).filter(is_harmless)) {
            (Some(line), harmless)
                if harmless.is_none() || entrances[target] == 1 || !blocks[target].is_cold =>
            {
                let is_only_way = entrances[target] == 1;
                blocks[target].lines.drain(..usize::from(is_only_way));
                let label = Label(target, usize::from(!is_only_way));
                (blocks[index].transfer, blocks[index].slot) =
                    (Transfer::Branch(condition, label, other), Some((line, true)));
            }
            (_, Some(_)) => blocks[index].slot = Some((blocks[other].lines.remove(0), false)),
            _ => {}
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
