//! The steps so far, and the register of each value and constant.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::sparc::data::Data;
use crate::sparc::instruction::{Alu, Instruction, Operand, Register, Transfer, fits};
use crate::sparc::ir::{Block, Cfg, Exit, Function, Op, Type, Value};
use crate::sparc::machine::steps::{End, Instructions, Routine, Step, StepBlock, set, transfer};
use crate::sparc::world::World;

pub struct Selector<'a> {
    pub world: &'a World<'a>,
    pub function: &'a Function,
    pub cfg: &'a Cfg,
    pub homes: Vec<Block>,
    pub uses: Vec<u32>,
    pub block: Block,
    /// A check for null that the next access may yet make.
    pub unchecked: Option<Value>,
    pub routine: Routine,
    /// The place of each block in the routine.
    pub places: Vec<usize>,
    pub data: &'a Data,
    /// The register of a value that has none of its own.
    pub aliases: FxHashMap<Value, Register>,
    /// Each is set in its block, and serves there and in any loop that the block enters.
    constants: FxHashMap<(Block, Op, Type), Register>,
    /// The headers of the loops that have no register to spare, or that make a call in the usual case.
    busy_loops: FxHashSet<Block>,

    /// For objects that may be null: the address of each, or else of zeros.
    pub or_zeros: FxHashMap<(Block, Value), Register>,
}

impl<'a> Selector<'a> {
    pub fn new(
        world: &'a World<'a>,
        data: &'a Data,
        function: &'a Function,
        cfg: &'a Cfg,
        order: &[Block],
    ) -> Self {
        let (mut places, is_cold) = (vec![0; function.blocks.len()], cfg.cold_blocks(function));
        order.iter().enumerate().for_each(|(place, it)| places[it.index()] = place);
        let blocks = order.iter().map(|&it| StepBlock {
            parameters: function[it]
                .parameters
                .iter()
                .filter(|_| it != Function::ENTRY)
                .map(|&it| own_register(it))
                .collect(),
            steps: Vec::new(),
            end: End::Stop,
            arguments: Vec::new(),
            targets: function[it].targets.iter().map(|it| places[it.index()]).collect(),
            is_cold: is_cold[it.index()],
        });
        let calls = |&block: &Block| {
            !is_cold[block.index()]
                && function[block].body.iter().any(|&it| matches!(function[it].op, Op::Call(_)))
        };
        let calling_loops =
            cfg.loops.iter().filter(|it| it.blocks.iter().any(calls)).map(|it| it.header);
        let types = function.nodes.iter().map(|it| it.ty).collect();
        Self {
            routine: Routine {
                blocks: blocks.collect(),
                types,
                outgoing_bytes: None,
                before_calls: places[before_calls(function, cfg).index()],
            },
            busy_loops: calling_loops.chain(cfg.crowded_loops(function)).collect(),
            or_zeros: FxHashMap::default(),

            homes: function.homes(),
            uses: function.use_counts(),
            block: Function::ENTRY,
            unchecked: None,
            aliases: FxHashMap::default(),
            constants: FxHashMap::default(),
            world,
            function,
            cfg,
            places,
            data,
        }
    }

    pub fn finish(self) -> Routine {
        self.routine
    }

    pub fn current(&mut self) -> &mut StepBlock {
        &mut self.routine.blocks[self.places[self.block.index()]]
    }

    pub fn push(&mut self, step: Step) {
        self.current().steps.push(step);
    }

    pub fn emit(&mut self, instruction: Instruction) {
        self.push(Step::of([instruction]));
    }

    pub fn temporary(&mut self, ty: Type) -> Register {
        self.routine.types.push(ty);
        own_register(Value(self.routine.types.len() as u32 - 1))
    }

    /// Computes into a new register.
    pub fn compute(&mut self, op: Alu, a: Register, b: impl Into<Operand>) -> Register {
        let to = self.temporary(Type::Long);
        self.emit(Instruction::compute(op, a, b, to));
        to
    }

    /// A value's operation, with any symbol replaced by what it stands for.
    pub fn op_of(&self, value: Value) -> Op {
        match self.function[value].op {
            Op::Symbol(symbol) => self.data.symbol(symbol),
            op => op,
        }
    }

    pub fn register(&mut self, value: Value) -> Register {
        match self.op_of(value) {
            op if op.is_constant() => self.constant(op, self.function[value].ty),
            _ => self.aliases.get(&value).copied().unwrap_or(own_register(value)),
        }
    }

    /// Appends a step to the current block, or puts it before the end of an earlier one.
    fn insert(&mut self, block: Block, step: Step) {
        let steps = &mut self.routine.blocks[self.places[block.index()]].steps;
        steps.insert(steps.len() - usize::from(block != self.block), step);
    }

    /// An immediate of so many bits, if a value can be one.
    pub fn immediate(&self, value: Value, bits: u32) -> Option<Operand> {
        let Op::Integer(integer) = self.op_of(value) else { return None };
        fits(integer, bits).then(|| (integer as i32).into())
    }

    pub fn operand(&mut self, value: Value) -> Operand {
        self.immediate(value, 13).unwrap_or_else(|| self.register(value).into())
    }

    /// A virtual register that may be given another value afterwards, as an argument's is. A constant
    /// that costs no more than a move is set in place.
    pub fn own(&mut self, value: Value) -> Register {
        let (op, ty) = (self.op_of(value), self.function[value].ty);
        if !op.is_constant() || self.instructions_for(op, ty, Register::SCRATCH).len() > 1 {
            return self.register(value);
        }
        let to = self.temporary(ty);
        self.push(Step::of(self.instructions_for(op, ty, to)));
        to
    }

    pub fn constant(&mut self, op: Op, ty: Type) -> Register {
        match op {
            Op::Integer(0) => return Register::ZERO,
            Op::Image(0) => return Register::HEAP,
            _ => {}
        }
        let (cfg, current) = (self.cfg, self.block);
        let is_dear = self.instructions_for(op, ty, Register::SCRATCH).len() > 1;
        // Calls leave few registers, and clear all those for floats.
        let loops = cfg
            .loops_around(current)
            .enumerate()
            .filter(|_| !self.routine.blocks[self.places[current.index()]].is_cold);
        let outermost = loops
            .take_while(|(at, it)| {
                !self.busy_loops.contains(&it.header) || *at == 0 && is_dear && !ty.is_float()
            })
            .last();
        let home = outermost.map_or(current, |it| cfg.dominator(it.1.header));
        if let Some(&register) = self.constants.get(&(home, op, ty)) {
            return register;
        }
        let to = self.temporary(ty);
        self.insert(home, Step::of(self.instructions_for(op, ty, to)));
        self.constants.insert((home, op, ty), to);
        to
    }

    /// After a call, setting a constant again is cheaper than keeping it.
    pub fn forget_constants(&mut self) {
        self.constants.retain(|key, _| key.0 != self.block);
    }

    fn instructions_for(&self, op: Op, ty: Type, to: Register) -> Instructions {
        let (base, offset) = match op {
            Op::Integer(value) => return set(value, to),
            Op::Real(bits) => {
                let load = if ty == Type::Float { Transfer::Ldf } else { Transfer::Lddf };
                return transfer(load, Register::CODE, self.data.real(bits, ty), to);
            }
            Op::Image(offset) => (Register::HEAP, offset),
            Op::Code(offset) => (Register::CODE, offset),
            other => unreachable!("{other:?} is no constant"),
        };
        if fits(offset, 13) {
            return [Instruction::compute(Alu::Add, base, offset as i32, to)][..].into();
        }
        set(offset, to).into_iter().chain([Instruction::compute(Alu::Add, base, to, to)]).collect()
    }
}

fn before_calls(function: &Function, cfg: &Cfg) -> Block {
    let calls = |&block: &Block| {
        function[block].body.iter().any(|&it| matches!(function[it].op, Op::Call(_)))
    };
    let has_handlers = function.blocks.iter().any(|it| it.exit == Exit::Catch);
    let common = cfg.order.iter().copied().filter(calls).reduce(|a, b| cfg.common_dominator(a, b));
    let block = common.filter(|_| !has_handlers).unwrap_or(Function::ENTRY);
    cfg.loops_around(block).last().map_or(block, |it| cfg.dominator(it.header))
}

pub const fn own_register(value: Value) -> Register {
    Register(Register::PHYSICAL + value.0)
}
