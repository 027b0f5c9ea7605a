//! The shape of a function: its order, dominators and loops.

use smallvec::SmallVec;

use super::function::{Block, Exit, Function, Value};

/// A natural loop. Java has no others.
#[derive(Clone, Debug)]
pub struct Loop {
    pub header: Block,
    /// Those of inner loops too, each after its dominators.
    pub blocks: Vec<Block>,
    pub parent: Option<usize>,
    /// 1 for an outermost loop.
    pub depth: u32,
    pub is_innermost: bool,
}

/// It describes the blocks that can be reached, and holds until an edge changes.
pub struct Cfg {
    /// Reverse postorder.
    pub order: Vec<Block>,
    /// Outer loops come before the loops in them.
    pub loops: Vec<Loop>,
    predecessors: Vec<SmallVec<[Block; 2]>>,
    ranks: Vec<u32>,
    dominators: Vec<Block>,
    /// The numbers that a walk of the dominator tree gives to each block and all below it.
    subtrees: Vec<std::ops::Range<u32>>,
    innermost: Vec<Option<usize>>,
}

const UNREACHED: u32 = u32::MAX;

impl Function {
    /// The blocks that can be reached, in reverse postorder. A first target comes before a second.
    pub fn reverse_postorder(&self) -> Vec<Block> {
        let (mut order, mut is_seen) = (Vec::new(), vec![false; self.blocks.len()]);
        let mut path = vec![(Self::ENTRY, self[Self::ENTRY].targets.iter())];
        while let Some((block, targets)) = path.last_mut() {
            match targets.next_back() {
                Some(&next) if std::mem::replace(&mut is_seen[next.index()], true) => {}
                Some(&next) => path.push((next, self[next].targets.iter())),
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }

    /// The predecessors of each block, among `blocks`.
    pub fn predecessors(
        &self,
        blocks: impl IntoIterator<Item = Block>,
    ) -> Vec<SmallVec<[Block; 2]>> {
        let mut all = vec![SmallVec::new(); self.blocks.len()];
        for block in blocks {
            self[block].targets.iter().for_each(|target| all[target.index()].push(block));
        }
        all
    }

    /// The block of each value. A constant has the entry.
    pub fn homes(&self) -> Vec<Block> {
        let mut homes = vec![Self::ENTRY; self.nodes.len()];
        for block in self.block_ids() {
            let values = self[block].parameters.iter().chain(&self[block].body);
            values.for_each(|it| homes[it.index()] = block);
        }
        homes
    }
}

impl Cfg {
    pub fn of(function: &Function) -> Self {
        let (order, count) = (function.reverse_postorder(), function.blocks.len());
        let mut cfg = Self {
            predecessors: function.predecessors(order.iter().copied()),
            order,
            loops: Vec::new(),
            ranks: vec![UNREACHED; count],
            dominators: vec![Function::ENTRY; count],
            subtrees: vec![0..0; count],
            innermost: vec![None; count],
        };
        cfg.order.iter().zip(0..).for_each(|(block, rank)| cfg.ranks[block.index()] = rank);
        cfg.find_dominators();
        cfg.find_loops();
        cfg
    }

    /// With natural loops alone, one pass over the forward edges is enough.
    fn find_dominators(&mut self) {
        for &block in &self.order[1..] {
            let forward =
                self.predecessors(block).iter().filter(|&&it| self.rank(it) < self.rank(block));
            let common = forward.copied().reduce(|a, b| self.common_dominator(a, b));
            self.dominators[block.index()] = common.expect("it was reached");
        }
        let mut sizes = vec![1; self.ranks.len()];
        for &block in self.order[1..].iter().rev() {
            sizes[self.dominator(block).index()] += sizes[block.index()];
        }
        let mut next = vec![1; sizes.len()];
        self.subtrees[0] = 0..sizes[0];
        for &block in &self.order[1..] {
            let (at, above) = (block.index(), self.dominator(block).index());
            self.subtrees[at] = next[above]..next[above] + sizes[at];
            (next[at], next[above]) = (next[above] + 1, next[above] + sizes[at]);
        }
    }

    fn find_loops(&mut self) {
        for at in 0..self.order.len() {
            let header = self.order[at];
            let mut pending = self.predecessors(header).to_vec();
            pending.retain(|&it| self.rank(it) >= self.rank(header));
            if pending.is_empty() {
                continue;
            }
            assert!(pending.iter().all(|&it| self.dominates(header, it)), "a loop has two entries");
            let (parent, index) = (self.innermost[header.index()], Some(self.loops.len()));
            self.innermost[header.index()] = index;
            let mut blocks = vec![header];
            while let Some(block) = pending.pop() {
                if std::mem::replace(&mut self.innermost[block.index()], index) != index {
                    blocks.push(block);
                    pending.extend(self.predecessors(block));
                }
            }
            blocks.sort_by_key(|&it| self.rank(it));
            let depth = 1 + parent.map_or(0, |it| self.loops[it].depth);
            parent.into_iter().for_each(|it| self.loops[it].is_innermost = false);
            self.loops.push(Loop { header, blocks, parent, depth, is_innermost: true });
        }
    }

    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block.index()]
    }

    /// Its place in [`order`](Self::order).
    pub fn rank(&self, block: Block) -> u32 {
        self.ranks[block.index()]
    }

    /// The nearest one.
    pub fn dominator(&self, block: Block) -> Block {
        self.dominators[block.index()]
    }

    /// A block dominates itself too.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        self.subtrees[above.index()].contains(&self.subtrees[below.index()].start)
    }

    pub fn common_dominator(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            let later = if self.rank(a) > self.rank(b) { &mut a } else { &mut b };
            *later = self.dominator(*later);
        }
        a
    }

    /// The loops around a block, from the innermost out.
    pub fn loops_around(&self, block: Block) -> impl Iterator<Item = &Loop> {
        let innermost = self.innermost.get(block.index()).copied().flatten();
        std::iter::successors(innermost, |&it| self.loops[it].parent).map(|it| &self.loops[it])
    }

    pub fn depth(&self, block: Block) -> u32 {
        self.loops_around(block).next().map_or(0, |it| it.depth)
    }

    pub fn contains(&self, the_loop: &Loop, block: Block) -> bool {
        self.loops_around(block).any(|it| it.header == the_loop.header)
    }

    /// The loop that a block starts.
    pub fn loop_at(&self, header: Block) -> Option<&Loop> {
        self.loops_around(header).next().filter(|it| it.header == header)
    }

    /// The block that enters a loop and the one that repeats it, after [`Function::shape_loops`].
    pub fn entry_and_latch(&self, the_loop: &Loop) -> (Block, Block) {
        let &[entry, latch] = self.predecessors(the_loop.header) else {
            unreachable!("the loop has not been shaped")
        };
        (entry, latch)
    }

    /// What each predecessor passes to the parameter of `block` at `index`.
    pub fn arguments<'a>(
        &'a self,
        function: &'a Function,
        block: Block,
        index: usize,
    ) -> impl Iterator<Item = (Block, Value)> + 'a {
        self.predecessors(block).iter().map(move |&it| (it, function[it].operands[index]))
    }

    /// Whether each block runs rarely: it is marked, handles an exception, or leads only to a throw.
    pub fn cold_blocks(&self, function: &Function) -> Vec<bool> {
        let mut is_cold = vec![false; function.blocks.len()];
        for &block in self.order.iter().rev() {
            let data = &function[block];
            is_cold[block.index()] = data.is_cold
                || matches!(data.exit, Exit::Throw(_) | Exit::Unreachable)
                || !data.targets.is_empty() && data.targets.iter().all(|it| is_cold[it.index()]);
        }
        for &block in &self.order[1..] {
            let is_warm = |&it: &Block| self.rank(it) < self.rank(block) && !is_cold[it.index()];
            is_cold[block.index()] |= !self.predecessors(block).iter().any(is_warm);
        }
        is_cold
    }
}

impl Function {
    /// Gives each loop one block that enters it and one that repeats it, and returns the new shape.
    pub fn shape_loops(&mut self) -> Cfg {
        let (cfg, count) = (Cfg::of(self), self.blocks.len());
        for the_loop in &cfg.loops {
            let header = the_loop.header;
            let sides: (Vec<_>, Vec<_>) =
                cfg.predecessors(header).iter().partition(|&&it| cfg.contains(the_loop, it));
            for sources in <[Vec<Block>; 2]>::from(sides).into_iter().filter(|it| it.len() > 1) {
                let joint = self.add_block();
                let types: Vec<_> = self[header].parameters.iter().map(|&it| self[it].ty).collect();
                let phis: Vec<_> =
                    types.into_iter().map(|it| self.add_parameter(joint, it)).collect();
                self.jump(joint, header, &phis);
                sources.into_iter().for_each(|it| self[it].targets[0] = joint);
            }
        }
        if self.blocks.len() == count { cfg } else { Cfg::of(self) }
    }
}
