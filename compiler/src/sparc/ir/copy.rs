//! Copying blocks, and giving each later use the value that now reaches it.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::function::{Block, Exit, Function, Value};

/// One copy of some blocks.
#[derive(Default)]
pub struct Copies {
    pub blocks: FxHashMap<Block, Block>,
    pub values: FxHashMap<Value, Value>,
}

impl Copies {
    /// The copy of a value, or the value itself if it has none.
    pub fn of(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }
}

impl Function {
    /// Copies blocks of `source`, or with none of this function. Edges among them lead to the copies.
    pub fn copy_blocks(&mut self, source: Option<&Self>, blocks: &[Block]) -> Copies {
        let mut copies = Copies::default();
        for &block in blocks {
            let mut data = source.unwrap_or(self)[block].clone();
            for value in data.parameters.iter_mut().chain(&mut data.body) {
                let copy = self.add(source.unwrap_or(self)[*value].clone());
                copies.values.insert(std::mem::replace(value, copy), copy);
            }
            let copy = self.add_block();
            self[copy] = data;
            copies.blocks.insert(block, copy);
        }
        if let Some(source) = source {
            for (node, value) in source.nodes.iter().zip(0..).filter(|it| it.0.op.is_constant()) {
                copies.values.insert(Value(value), self.constant(node.op, node.ty));
            }
        }
        for copy in blocks.iter().map(|it| copies.blocks[it]) {
            self.each_operand(copy, |it| *it = copies.of(*it));
            for target in &mut self[copy].targets {
                *target = copies.blocks.get(target).copied().unwrap_or(*target);
            }
        }
        copies
    }

    /// Mends the uses outside `blocks` of the values in them, once all `copies` are joined up.
    pub fn merge_copies(&mut self, blocks: &[Block], copies: &[Copies]) {
        self.split_edges();
        let mut variables = Variables::new(self);
        let mut is_inside: FxHashSet<_> = blocks.iter().copied().collect();
        is_inside.extend(copies.iter().flat_map(|it| it.blocks.values()));
        let mut originals = FxHashSet::default();
        for &block in blocks {
            for &value in self[block].parameters.iter().chain(&self[block].body) {
                originals.insert(value);
                variables.set(value, block, value);
                copies.iter().for_each(|it| variables.set(value, it.blocks[&block], it.of(value)));
            }
        }
        let mut uses = Vec::new();
        for block in self.reverse_postorder().into_iter().filter(|it| !is_inside.contains(it)) {
            self.each_operand(block, |it| {
                uses.extend(originals.contains(it).then_some((block, *it)))
            });
        }
        let reaching: FxHashMap<_, _> = uses
            .iter()
            .map(|&(block, it)| ((block, it), variables.at_start(self, it, block)))
            .collect();
        uses.dedup_by_key(|it| it.0);
        for (block, _) in uses {
            self.each_operand(block, |it| {
                *it = reaching.get(&(block, *it)).copied().unwrap_or(*it)
            });
        }
        variables.finish(self);
    }

    /// Gives a block that jumps a copy of its target of its own.
    pub fn copy_target(&mut self, source: Block) {
        debug_assert_eq!(self[source].exit, Exit::Jump);
        let target = self[source].targets[0];
        let copies = self.copy_blocks(None, &[target]);
        let copy = copies.blocks[&target];
        self[copy].targets = self[target].targets.clone();
        self[source].targets[0] = copy;
        self.merge_copies(&[target], &[copies]);
    }
}

/// Variables that are set in several blocks. Each is named by a value of its type.
pub struct Variables {
    predecessors: Vec<SmallVec<[Block; 2]>>,
    at_ends: FxHashMap<(Value, Block), Value>,
    at_starts: FxHashMap<(Value, Block), Value>,
    /// The variable and the block of each new parameter, in order.
    phis: Vec<(Value, Block)>,
}

impl Variables {
    pub fn new(function: &Function) -> Self {
        let predecessors = function.predecessors(function.reverse_postorder());
        let (at_ends, at_starts) = Default::default();
        Self { predecessors, at_ends, at_starts, phis: Vec::new() }
    }

    /// Says what a variable holds at the end of a block.
    pub fn set(&mut self, variable: Value, block: Block, value: Value) {
        self.at_ends.insert((variable, block), value);
    }

    /// What it holds at the start of a block. It must be set on every path there.
    pub fn at_start(
        &mut self,
        function: &mut Function,
        variable: Value,
        mut block: Block,
    ) -> Value {
        while let &[source] = &self.predecessors[block.index()][..] {
            match self.at_ends.get(&(variable, source)) {
                Some(&value) => return value,
                None => block = source,
            }
        }
        assert!(block != Function::ENTRY, "{variable:?} is used before it is set");
        *self.at_starts.entry((variable, block)).or_insert_with(|| {
            self.phis.push((variable, block));
            function.add_parameter(block, function[variable].ty)
        })
    }

    /// Passes values to the new parameters.
    pub fn finish(mut self, function: &mut Function) {
        let mut next = 0;
        while let Some(&(variable, block)) = self.phis.get(next) {
            for source in self.predecessors[block.index()].clone() {
                let known = self.at_ends.get(&(variable, source)).copied();
                let value = known.unwrap_or_else(|| self.at_start(function, variable, source));
                function[source].operands.push(value);
            }
            next += 1;
        }
    }
}
