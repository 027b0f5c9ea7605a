//! Ordering blocks so that few jumps run.

use super::delay::can_be_delayed;
use super::lines::{Label, LineBlock, Transfer, entrances};

/// A block of no more lines is copied in place of a jump to it, if it returns or repeats a loop.
const COPIED_LINES: usize = 2;

/// Returns the blocks that can be reached, in their new order.
pub fn arrange(mut blocks: Vec<LineBlock>) -> Vec<LineBlock> {
    skip_empty(&mut blocks);
    let mut blocks = reordered(blocks, |_| {});
    absorb_moves(&mut blocks);
    let mut blocks = reordered(blocks, |_| {});
    let latches = latches(&blocks);
    let mut blocks = reordered(std::mem::take(&mut blocks), |order| {
        // A latch falls into its header, so only the way in has a jump.
        for &(header, latch) in &latches {
            order.retain(|&it| it != latch);
            order.insert(order.iter().position(|&it| it == header).expect("it is reached"), latch);
        }
    });
    copy_tails(&mut blocks);
    let mut blocks = reordered(blocks, |_| {});
    for (index, block) in blocks.iter_mut().enumerate() {
        if let Transfer::Branch(condition, Label(taken, _), other) = block.transfer
            && block.slot.is_none()
            && (taken == index + 1 || other <= index && taken > index)
        {
            block.transfer = Transfer::Branch(condition.negated(), Label(other, 0), taken);
        }
    }
    blocks
}

fn skip_empty(blocks: &mut [LineBlock]) {
    let next = |&at: &usize| match blocks[at].transfer {
        Transfer::Jump(target) if blocks[at].lines.is_empty() => Some(target),
        _ => None,
    };
    // An empty loop has no end.
    let ends: Vec<_> = (0..blocks.len())
        .filter_map(|it| std::iter::successors(Some(it), next).take(16).last())
        .collect();
    blocks.iter_mut().for_each(|it| it.targets(|it| *it = ends[*it]));
}

/// Drops what cannot be reached, and puts cold blocks last. `change` may then move others.
fn reordered(mut blocks: Vec<LineBlock>, change: impl FnOnce(&mut Vec<usize>)) -> Vec<LineBlock> {
    let (mut is_reached, mut pending) = (vec![false; blocks.len()], vec![0]);
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut is_reached[block], true) {
            blocks[block].targets(|it| pending.push(*it));
        }
    }
    let mut order: Vec<_> = (0..blocks.len()).filter(|&it| is_reached[it]).collect();
    order.sort_by_key(|&it| it != 0 && blocks[it].is_cold);
    change(&mut order);
    let mut places = vec![0; blocks.len()];
    order.iter().enumerate().for_each(|(place, &it)| places[it] = place);
    let mut blocks: Vec<_> = blocks.into_iter().map(Some).collect();
    let mut blocks: Vec<_> = order.into_iter().filter_map(|it| blocks[it].take()).collect();
    blocks.iter_mut().for_each(|it| it.targets(|it| *it = places[*it]));
    blocks
}

/// Puts a side of a branch that has one instruction into the branch's delay slot, which is annulled.
fn absorb_moves(blocks: &mut [LineBlock]) {
    let entrances = entrances(blocks);
    for index in 0..blocks.len() {
        let Transfer::Branch(condition, Label(taken, _), other) = blocks[index].transfer else {
            continue;
        };
        let sides = [(condition, taken, other), (condition.negated(), other, taken)];
        let jumps_back =
            |side: usize| matches!(blocks[side].transfer, Transfer::Jump(it) if it <= index);
        let absorbed = sides.into_iter().filter_map(|(condition, side, rest)| {
            match (&blocks[side].lines[..], &blocks[side].transfer) {
                ([line], &Transfer::Jump(target))
                    if entrances[side] == 1
                        && can_be_delayed(line)
                        && rest > index
                        && !jumps_back(rest) =>
                {
                    Some((side, Transfer::Branch(condition, Label(target, 0), rest), line.clone()))
                }
                _ => None,
            }
        });
        if let Some((_, transfer, line)) = absorbed.max_by_key(|it| it.0) {
            (blocks[index].transfer, blocks[index].slot) = (transfer, Some((line, true)));
        }
    }
}

/// The header of each loop whose last block ends with a jump back, and that block.
fn latches(blocks: &[LineBlock]) -> Vec<(usize, usize)> {
    let jumps_back =
        |(at, block): (usize, &LineBlock)| match (&block.transfer, &blocks[at - 1].transfer) {
            (&Transfer::Jump(header), &Transfer::Branch(_, Label(taken, _), other))
                if !block.is_cold && header > 0 && header < at =>
            {
                // The block before must not need a jump instead.
                ([taken, other].contains(&at) && blocks[at - 1].slot.is_none())
                    .then_some((header, at))
            }
            _ => None,
        };
    let mut all: Vec<_> = blocks.iter().enumerate().skip(1).filter_map(jumps_back).collect();
    all.sort_by_key(|&(header, latch)| (header, usize::MAX - latch));
    all.dedup_by_key(|it| it.0);
    all
}

fn copy_tails(blocks: &mut [LineBlock]) {
    for index in 0..blocks.len() {
        let Transfer::Jump(target) = blocks[index].transfer else { continue };
        let tail = blocks[target].clone();
        let is_worthwhile = match tail.transfer {
            Transfer::Return(_) => tail.lines.len() < COPIED_LINES,
            Transfer::Branch(_, Label(taken, _), other) => {
                tail.lines.len() <= COPIED_LINES && taken.min(other) <= index && index < target
            }
            _ => false,
        };
        if is_worthwhile && target != index + 1 && !blocks[index].is_cold {
            let block = &mut blocks[index];
            block.lines.extend(tail.lines);
            (block.transfer, block.slot) = (tail.transfer, tail.slot);
        }
    }
}
