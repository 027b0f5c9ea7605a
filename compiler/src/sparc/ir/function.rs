//! Functions, their blocks and their values.

use std::fmt;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::op::{Arithmetic, Callee, Op, Type};
use super::test::Test;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(pub u32);

pub type Operands = SmallVec<[Value; 4]>;

/// The compressed positions of a stack trace, from the innermost of those that were inlined here.
pub type Frames = Arc<[u32]>;

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub ty: Type,
    pub operands: Operands,
    /// For one that can throw.
    pub frames: Option<Frames>,
}

impl Node {
    pub fn new(op: Op, ty: Type, operands: &[Value]) -> Self {
        Self { op, ty, operands: operands.into(), frames: None }
    }
}

/// How a block ends.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Exit {
    /// Passes its operands to its target.
    Jump,
    /// To the first target if the test holds of its operands, and else to the second.
    Branch(Test),
    /// Its operand is an index into this list of indices of targets.
    Table(Arc<[u16]>),
    /// The block's last value is a call. It returns to the first target, and throws to the second.
    Catch,
    Return,
    /// Returns a value of this type to Rust, as a slot.
    ReturnSlot(Type),
    Throw(Frames),
    #[default]
    Unreachable,
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub parameters: Vec<Value>,
    pub body: Vec<Value>,
    pub exit: Exit,
    pub operands: Operands,
    pub targets: SmallVec<[Block; 2]>,
    /// Whether it is known to run rarely.
    pub is_cold: bool,
}

/// The entry block's parameters are the function's, and nothing jumps to it.
#[derive(Clone)]
pub struct Function {
    pub blocks: Vec<BlockData>,
    pub nodes: Vec<Node>,
    /// Whether the first parameter is never null.
    pub has_receiver: bool,
    constants: FxHashMap<(Op, Type), Value>,
}

macro_rules! indices {
    ($($index:ident $prefix:literal $list:ident $item:ident,)*) => {$(
        impl $index {
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl fmt::Debug for $index {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!($prefix, "{}"), self.0)
            }
        }

        impl Index<$index> for Function {
            type Output = $item;

            fn index(&self, at: $index) -> &$item {
                &self.$list[at.index()]
            }
        }

        impl IndexMut<$index> for Function {
            fn index_mut(&mut self, at: $index) -> &mut $item {
                &mut self.$list[at.index()]
            }
        }
    )*};
}

indices! {
    Value "v" nodes Node,
    Block "b" blocks BlockData,
}

impl Function {
    pub const ENTRY: Block = Block(0);

    pub fn new() -> Self {
        let (blocks, constants) = (vec![BlockData::default()], FxHashMap::default());
        Self { blocks, nodes: Vec::new(), has_receiver: false, constants }
    }

    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = Block> + use<> {
        (0..self.blocks.len() as u32).map(Block)
    }

    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default());
        Block(self.blocks.len() as u32 - 1)
    }

    /// A value that stands in no block yet.
    pub fn add(&mut self, node: Node) -> Value {
        self.nodes.push(node);
        Value(self.nodes.len() as u32 - 1)
    }

    pub fn add_parameter(&mut self, block: Block, ty: Type) -> Value {
        let phi = self.add(Node::new(Op::Phi, ty, &[]));
        self[block].parameters.push(phi);
        phi
    }

    pub fn append(&mut self, block: Block, op: Op, ty: Type, operands: &[Value]) -> Value {
        let value = self.add(Node::new(op, ty, operands));
        self[block].body.push(value);
        value
    }

    /// Makes a value that nothing uses do nothing, so that [`tidy`](Self::tidy) drops it.
    pub fn remove(&mut self, value: Value) {
        self[value] = Node::new(Op::Nothing, Type::Void, &[]);
    }

    /// The type of 64-bit arithmetic on these operands.
    pub fn wide_type(&self, operands: &[Value]) -> Type {
        if operands.iter().any(|&it| self[it].ty.moves()) { Type::Interior } else { Type::Long }
    }

    /// Appends 64-bit arithmetic.
    pub fn append_wide(&mut self, block: Block, op: Arithmetic, x: Value, y: Value) -> Value {
        self.append(block, Op::Compute(op), self.wide_type(&[x, y]), &[x, y])
    }

    pub fn constant(&mut self, op: Op, ty: Type) -> Value {
        let next = Value(self.nodes.len() as u32);
        let value = *self.constants.entry((op, ty)).or_insert(next);
        if value == next { self.add(Node::new(op, ty, &[])) } else { value }
    }

    pub fn integer(&mut self, value: i64) -> Value {
        self.constant(Op::Integer(value), Type::Long)
    }

    pub fn as_integer(&self, value: Value) -> Option<i64> {
        if let Op::Integer(integer) = self[value].op { Some(integer) } else { None }
    }

    /// The operands of a value that computes `op` from two.
    pub fn as_binary(&self, value: Value, op: Arithmetic) -> Option<(Value, Value)> {
        match (self[value].op, &self[value].operands[..]) {
            (Op::Compute(it), &[x, y]) if it == op => Some((x, y)),
            _ => None,
        }
    }

    /// The same, where the second operand is a constant.
    pub fn as_binary_with(&self, value: Value, op: Arithmetic) -> Option<(Value, i64)> {
        let (x, y) = self.as_binary(value, op)?;
        Some((x, self.as_integer(y)?))
    }

    pub fn end(&mut self, block: Block, exit: Exit, operands: &[Value], targets: &[Block]) {
        let data = &mut self[block];
        (data.exit, data.operands, data.targets) = (exit, operands.into(), targets.into());
    }

    pub fn jump(&mut self, from: Block, to: Block, arguments: &[Value]) {
        self.end(from, Exit::Jump, arguments, &[to]);
    }

    /// Ends a block with a branch to two new ones: where the test holds, and where it does not.
    pub fn branch(&mut self, block: Block, test: Test, x: Value, y: Value) -> [Block; 2] {
        let targets = [self.add_block(), self.add_block()];
        self.end(block, Exit::Branch(test), &[x, y], &targets);
        targets
    }

    /// Moves what follows a block's first `count` values into a new block, and leaves it with no exit.
    pub fn split(&mut self, block: Block, count: usize) -> Block {
        let rest = self.add_block();
        self[rest] = std::mem::take(&mut self[block]);
        self[block].body = self[rest].body.drain(..count).collect();
        self[block].parameters = std::mem::take(&mut self[rest].parameters);
        self[block].is_cold = self[rest].is_cold;
        rest
    }

    /// Every value that stands in a block's body.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.blocks.iter().flat_map(|block| block.body.iter().copied())
    }

    pub fn callees(&self) -> impl Iterator<Item = Callee> {
        self.values().filter_map(|it| if let Op::Call(it) = self[it].op { Some(it) } else { None })
    }

    /// Visits each operand of a block's values and of its exit.
    pub fn each_operand(&mut self, block: Block, mut visit: impl FnMut(&mut Value)) {
        let data = &mut self.blocks[block.index()];
        for value in &data.body {
            self.nodes[value.index()].operands.iter_mut().for_each(&mut visit);
        }
        data.operands.iter_mut().for_each(visit);
    }

    /// How often each value is an operand.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.nodes.len()];
        let of_values = self.values().flat_map(|it| &self[it].operands);
        of_values.chain(self.blocks.iter().flat_map(|it| &it.operands)).for_each(|it| {
            counts[it.index()] += 1;
        });
        counts
    }

    /// Gives each use of a key its value instead, and that value's own replacement in turn.
    pub fn replace(&mut self, replacements: &FxHashMap<Value, Value>) {
        if replacements.is_empty() {
            return;
        }
        for block in self.block_ids() {
            self.each_operand(block, |value| {
                while let Some(&next) = replacements.get(value) {
                    *value = next;
                }
            });
        }
    }

    /// About how many instructions a block takes.
    pub fn size_of(&self, block: Block) -> usize {
        let size = |&value: &Value| match self[value].op {
            Op::Nothing | Op::Truncate | Op::Extend(_) | Op::CheckNull | Op::Caught => 0,
            Op::CheckBounds | Op::CheckStore | Op::Select(_) => 2,
            Op::NewInstance { .. } | Op::NewArray { .. } => 10,
            Op::Call(_) => 1 + self[value].operands.len(),
            _ => 1,
        };
        let exit = if self[block].targets.len() > 1 { 2 } else { 0 };
        self[block].body.iter().map(size).sum::<usize>() + exit
    }

    pub fn size(&self) -> usize {
        self.block_ids().map(|it| self.size_of(it)).sum()
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |it: &Value| match self[*it].op {
            op if op.is_constant() => format!("{op:?}"),
            _ => format!("{it:?}"),
        };
        let list = |values: &[Value]| values.iter().map(name).collect::<Vec<_>>().join(", ");
        for block in self.block_ids() {
            let BlockData { parameters, body, exit, operands, targets, .. } = &self[block];
            writeln!(f, "{block:?}({})", list(parameters))?;
            for &value in body {
                let Node { op, ty, operands, .. } = &self[value];
                writeln!(f, "    {value:?}: {ty:?} = {op:?} {}", list(operands))?;
            }
            writeln!(f, "    {exit:?} {} {targets:?}", list(operands))?;
        }
        Ok(())
    }
}
