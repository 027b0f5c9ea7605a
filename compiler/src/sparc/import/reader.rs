//! What a graph's variables, blocks and positions have become.

use std::ops::{Deref, DerefMut};

use anyhow::Result;
use hotcore::exec::image::{self, Arguments, Constant, Operand, Variable, compress};
use hotcore::memory::Address;

use super::builder::Builder;
use crate::sparc::ir::{Block, Op, Type, Value};

pub struct Reader<'w> {
    pub builder: Builder<'w>,
    /// By the ids of nodes.
    values: Vec<Option<Value>>,
    blocks: Vec<Option<Block>>,
}

impl<'w> Deref for Reader<'w> {
    type Target = Builder<'w>;

    fn deref(&self) -> &Builder<'w> {
        &self.builder
    }
}

impl DerefMut for Reader<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

impl<'w> Reader<'w> {
    pub fn new(builder: Builder<'w>, ids: usize) -> Self {
        let mut blocks = vec![None; ids];
        blocks[0] = Some(builder.block);
        Self { builder, values: vec![None; ids], blocks }
    }

    /// Sets the position of what follows.
    pub fn at(&mut self, position: Address) -> &mut Self {
        self.frames = position.non_null().map(compress).as_slice().into();
        self
    }

    pub fn set(&mut self, variable: Variable, value: Value) {
        self.values[usize::from(variable.id)] = Some(value);
    }

    /// Makes a variable the next parameter of a block, unless it is one already.
    pub fn declare(&mut self, block: Block, phi: Variable) {
        let function = &mut self.builder.function;
        let add = || function.add_parameter(block, Type::of(phi.kind));
        self.values[usize::from(phi.id)].get_or_insert_with(add);
    }

    pub fn block_for(&mut self, block: image::Block) -> Block {
        *self.blocks[usize::from(block.0)].get_or_insert_with(|| self.builder.function.add_block())
    }

    pub fn constant(&mut self, constant: Constant) -> Value {
        let (op, ty) = match constant {
            Constant::Int(it) => (Op::Integer(it.into()), Type::Long),
            Constant::Long(it) => (Op::Integer(it), Type::Long),
            Constant::Float(it) => (Op::Real(it.to_bits().into()), Type::Float),
            Constant::Double(it) => (Op::Real(it.to_bits()), Type::Double),
            Constant::Object(Address::NULL) => (Op::Integer(0), Type::Long),
            Constant::Object(it) => (Op::Image(it.get().cast_signed()), Type::Long),
        };
        self.function.constant(op, ty)
    }

    pub fn operand(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Constant(constant, _) => self.constant(constant),
            Operand::Variable(it) => {
                self.values[usize::from(it.id)].expect("a schedule sets a value before its uses")
            }
        }
    }

    pub fn operands<const N: usize>(&mut self, operands: [Operand; N]) -> [Value; N] {
        operands.map(|it| self.operand(it))
    }

    pub fn arguments(&mut self, arguments: Arguments<'_>) -> Result<Vec<Value>> {
        arguments.map(|it| Ok(self.operand(it?))).collect()
    }
}
