//! A routine as regalloc2 wants it.

use anyhow::{Result, anyhow};
use hotcore::kind::RegisterClass;
use regalloc2::checker::Checker;
use regalloc2::{
    Block, Function, Inst, InstRange, MachineEnv, Operand, OperandConstraint, OperandKind,
    OperandPos, Output, PReg, PRegSet, RegClass, RegallocOptions, VReg,
};

use super::steps::{End, Routine, Step, WINDOW_BYTES};
use crate::sparc::instruction::{Register, Role};
use crate::sparc::ir::Type;

const fn physical(register: Register) -> PReg {
    match register.0.checked_sub(Register::FLOAT.0) {
        Some(pair) => PReg::new(pair as usize, RegClass::Float),
        None => PReg::new(register.0 as usize, RegClass::Int),
    }
}

pub fn register_of(physical: PReg) -> Register {
    if physical.class() == RegClass::Float { Register::FLOAT } else { Register::ZERO }
        .plus(physical.hw_enc())
}

fn registers(numbers: impl Iterator<Item = u32>) -> PRegSet {
    numbers.map(|it| physical(Register(it))).collect()
}

/// The integer registers and the float registers that a call does not keep.
fn volatile() -> [PRegSet; 2] {
    [
        registers((2..Register::CODE.0).chain(Register::OUT.0..Register::STACK.0)),
        registers(Register::FLOAT.0..Register::PHYSICAL),
    ]
}

pub struct Problem {
    pub routine: Routine,
    pub has_window: bool,
    /// Where each block's steps start among all, and then their count.
    starts: Vec<usize>,
    /// The block of each step, and its operands.
    steps: Vec<(usize, Vec<Operand>)>,
    /// For each block: its targets and its predecessors, then its parameters and its arguments.
    edges: Vec<[Vec<Block>; 2]>,
    values: Vec<[Vec<VReg>; 2]>,
}

impl Problem {
    pub fn new(routine: Routine, has_window: bool) -> Self {
        let (steps, values) = Default::default();
        let edges = vec![Default::default(); routine.blocks.len()];
        let mut problem = Self { routine, has_window, starts: vec![0], steps, edges, values };
        for (index, mut block) in problem.routine.blocks.clone().into_iter().enumerate() {
            for step in &mut block.steps {
                problem.steps.push((index, problem.operands(step)));
            }
            problem.starts.push(problem.steps.len());
            problem.values.push(
                [block.parameters, block.arguments]
                    .map(|all| all.into_iter().map(|it| problem.vreg(it)).collect()),
            );
            for target in block.targets {
                problem.edges[index][0].push(Block::new(target));
                problem.edges[target][1].push(Block::new(index));
            }
        }
        problem
    }

    pub fn type_of(&self, vreg: VReg) -> Type {
        self.routine.types[vreg.vreg()]
    }

    pub fn vreg(&self, register: Register) -> VReg {
        let index = (register.0 - Register::PHYSICAL) as usize;
        VReg::new(
            index,
            match self.routine.types[index].kind().register_class() {
                RegisterClass::Integer => RegClass::Int,
                RegisterClass::Float => RegClass::Float,
            },
        )
    }

    /// First any old value, then those that stand in its instructions, then the fixed ones.
    fn operands(&self, step: &mut Step) -> Vec<Operand> {
        let any = |vreg| match self.type_of(vreg) {
            Type::Float => OperandConstraint::Limit(Register::SINGLE_PAIRS as usize),
            _ => OperandConstraint::Reg,
        };
        let read = |vreg| Operand::new(vreg, any(vreg), OperandKind::Use, OperandPos::Early);
        let mut all = Vec::from_iter(step.updates.map(|it| read(self.vreg(it))));
        // A result must not take the register of what a later instruction of the step reads.
        let (skipped, position) = (
            all.len(),
            if step.instructions.len() > 1 { OperandPos::Early } else { OperandPos::Late },
        );
        step.registers(|&mut register, role| {
            let Some(vreg) = register.is_virtual().then(|| self.vreg(register)) else { return };
            if all[skipped..].iter().all(|it| it.vreg() != vreg) {
                all.push(match role {
                    Role::Reads => read(vreg),
                    Role::Writes => Operand::new(vreg, any(vreg), OperandKind::Def, position),
                    Role::Updates => Operand::reg_reuse_def(vreg, 0),
                });
            }
        });
        all.extend(step.fixed.iter().map(|&(register, place, role)| match role {
            Role::Reads => Operand::reg_fixed_use(self.vreg(register), physical(place)),
            _ => Operand::reg_fixed_def(self.vreg(register), physical(place)),
        }));
        all
    }

    pub fn step(&self, inst: Inst) -> &Step {
        let block = self.steps[inst.index()].0;
        &self.routine.blocks[block].steps[inst.index() - self.starts[block]]
    }

    pub fn solve(&self, checks: bool) -> Result<Output> {
        let ([integers, floats], none) = (volatile(), PRegSet::empty());
        let kept =
            if self.has_window { registers(Register::LINK.0 + 1..Register::FRAME.0) } else { none };
        let environment = MachineEnv {
            preferred_regs_by_class: [integers, floats, none],
            non_preferred_regs_by_class: [kept, none, none],
            scratch_by_class: [None; 3],
            fixed_stack_slots: Vec::new(),
        };
        let options = RegallocOptions { validate_ssa: checks, ..RegallocOptions::default() };
        let output = regalloc2::run(self, &environment, &options)
            .map_err(|it| anyhow!("regalloc2 fails: {it}"))?;
        if checks {
            let mut checker = Checker::new(self, &environment);
            checker.prepare(&output);
            checker.run().map_err(|it| anyhow!("regalloc2's checker finds {it:?}"))?;
        }
        Ok(output)
    }

    /// The offset of a slot in the frame.
    pub fn offset_of(&self, slot: usize) -> i32 {
        self.routine.outgoing_bytes.unwrap_or(WINDOW_BYTES) + 8 * slot as i32
    }

    fn ends(&self, inst: Inst) -> Option<&End> {
        let block = self.steps[inst.index()].0;
        (inst.index() + 1 == self.starts[block + 1]).then(|| &self.routine.blocks[block].end)
    }
}

impl Function for Problem {
    fn num_insts(&self) -> usize {
        self.steps.len()
    }

    fn num_blocks(&self) -> usize {
        self.edges.len()
    }

    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    fn block_insns(&self, block: Block) -> InstRange {
        InstRange::new(
            Inst::new(self.starts[block.index()]),
            Inst::new(self.starts[block.index() + 1]),
        )
    }

    fn block_succs(&self, block: Block) -> &[Block] {
        &self.edges[block.index()][0]
    }

    fn block_preds(&self, block: Block) -> &[Block] {
        &self.edges[block.index()][1]
    }

    fn block_params(&self, block: Block) -> &[VReg] {
        &self.values[block.index()][0]
    }

    fn is_block_cold(&self, block: Block) -> bool {
        self.routine.blocks[block.index()].is_cold
    }

    fn is_ret(&self, inst: Inst) -> bool {
        matches!(self.ends(inst), Some(End::Return | End::Stop))
    }

    fn is_branch(&self, inst: Inst) -> bool {
        self.ends(inst).is_some() && !self.is_ret(inst)
    }

    fn branch_blockparams(&self, block: Block, _: Inst, _: usize) -> &[VReg] {
        &self.values[block.index()][1]
    }

    fn inst_operands(&self, inst: Inst) -> &[Operand] {
        &self.steps[inst.index()].1
    }

    fn inst_clobbers(&self, inst: Inst) -> PRegSet {
        let step = self.step(inst);
        if !step.calls {
            return PRegSet::empty();
        }
        let [integers, floats] = volatile();
        let results =
            registers(step.fixed.iter().filter(|it| it.2 == Role::Writes).map(|it| it.1.0));
        (integers | floats) & results.invert()
    }

    fn num_vregs(&self) -> usize {
        self.routine.types.len()
    }

    fn spillslot_size(&self, _: RegClass) -> usize {
        1
    }
}
