//! Putting blocks end to end, and giving each branch its distance.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::lines::{Label, Line, LineBlock, Transfer};
use crate::sparc::instruction::{Condition, Instruction, fits};

/// The code of one function. Only its calls of others still lack their distances.
pub struct Piece {
    pub lines: Vec<Line>,

    /// The offset of each jump table, and the lines that it leads to.
    pub tables: Vec<(u32, Vec<usize>)>,
}

pub fn flatten(blocks: Vec<LineBlock>) -> Result<Piece> {
    let (mut lines, mut starts, mut branches, mut tables) =
        (Vec::<Line>::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, block) in blocks.into_iter().enumerate() {
        starts.push(lines.len());
        lines.extend(block.lines);
        let mut branch = |lines: &mut Vec<Line>, condition, label: Label, annuls| {
            branches.push((lines.len(), label));
            let is_likely = label.0 <= index || condition == Condition::ALWAYS;
            lines.push(Instruction::Branch { condition, annuls, is_likely, distance: 0 }.into());
        };
        // An annulled `nop` runs only if the branch is taken, and after a jump not at all.
        let (slot, annuls) = block.slot.map_or((None, true), |it| (Some(it.0), it.1));
        let filled = || slot.clone().unwrap_or(Instruction::NOP.into());
        match block.transfer {
            Transfer::Jump(target) if target != index + 1 => {
                branch(&mut lines, Condition::ALWAYS, Label(target, 0), annuls);
                lines.extend(slot);
            }
            Transfer::Branch(condition, label, other) => {
                branch(&mut lines, condition, label, annuls);
                lines.push(filled());
                if other != index + 1 {
                    branch(&mut lines, Condition::ALWAYS, Label(other, 0), true);
                }
            }
            Transfer::Table(instruction, offset, targets) => {
                lines.extend([instruction.into(), filled()]);
                tables.push((offset, targets));
            }
            Transfer::Return(instruction) => lines.extend([instruction.into(), filled()]),
            Transfer::Jump(_) | Transfer::Stop => {}
        }
    }
    for (at, Label(block, skipped)) in branches {
        if let Instruction::Branch { condition, distance, .. } = &mut lines[at].instruction {
            *distance = (starts[block] + skipped) as i32 - at as i32;
            ensure!(
                fits((*distance).into(), condition.distance_bits()),
                "it is too large for its branches; split it"
            );
        }
    }
    for (at, line) in lines.iter_mut().enumerate() {
        if let Some((handler, site)) = line.handler.zip(line.site.as_mut()) {
            Arc::make_mut(site).0.distance = 4 * (starts[handler] as i32 - at as i32);
        }
    }
    tables.iter_mut().flat_map(|it| &mut it.1).for_each(|it| *it = starts[*it]);
    Ok(Piece { lines, tables })
}
