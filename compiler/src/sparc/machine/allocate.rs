//! Giving each virtual register a physical one or a slot, with regalloc2.
//!
//! A routine that calls nothing is first tried with no window, in its caller's spare registers.

use anyhow::Result;
use regalloc2::{Allocation, Block, Edit, Function, Inst, InstOrEdit, Output, PReg, RegClass};

use super::lines::{LineBlock, Roots, lines_of};
use super::problem::{Problem, register_of};
use super::roots::find_roots;
use super::steps::{Instructions, Routine, Step, in_frame, second_operand};
use crate::sparc::instruction::{Alu, Fpu, Instruction, Register, Role};

const STACK_ALIGNMENT: u32 = 16;

/// Gives the blocks and the size of the frame, which is 0 with no window.
pub fn allocate(routine: Routine, checks: bool) -> Result<(Vec<LineBlock>, u32)> {
    if routine.outgoing_bytes.is_none() {
        let leaf = Problem::new(without_window(routine.clone()), false);
        let output = leaf.solve(checks)?;
        if output.num_spillslots == 0 {
            return leaf.apply(&output);
        }
    }
    let problem = Problem::new(routine, true);
    problem.apply(&problem.solve(checks)?)
}

/// The routine as it is with no `save`: its parameters and its result are where its caller has them.
fn without_window(mut routine: Routine) -> Routine {
    for block in &mut routine.blocks {
        for step in &mut block.steps {
            step.registers(|it, _| {
                *it = if *it == Register::FRAME { Register::STACK } else { *it }
            });
            for (_, register, _) in step
                .fixed
                .iter_mut()
                .filter(|it| (Register::IN.0..Register::FRAME.0).contains(&it.1.0))
            {
                register.0 -= Register::IN.0 - Register::OUT.0;
            }
            if let [Instruction::Compute { op: Alu::Restore, a, .. }] = step.instructions[..] {
                step.fixed.extend(a.is_virtual().then_some((a, Register::OUT, Role::Reads)));
                step.instructions.clear();
            }
        }
    }
    routine
}

impl Problem {
    fn apply(&self, output: &Output) -> Result<(Vec<LineBlock>, u32)> {
        let frame_bytes =
            (self.offset_of(output.num_spillslots) as u32).next_multiple_of(STACK_ALIGNMENT);
        let (mut roots, mut blocks) = (find_roots(self, output)?, Vec::new());
        for (index, block) in self.routine.blocks.iter().enumerate() {
            let mut steps = Vec::new();
            if index == 0 && self.has_window {
                let mut save = Instructions::new();
                let size = second_operand(-i64::from(frame_bytes), &mut save);
                save.push(Instruction::compute(Alu::Save, Register::STACK, size, Register::STACK));
                steps.push((Step::of(save), Roots::default()));
            }
            steps.extend(output.block_insts_and_edits(self, Block::new(index)).map(
                |it| match it {
                    InstOrEdit::Edit(&Edit::Move { from, to }) => {
                        (Step::of(self.moves(from, to)), Roots::default())
                    }
                    InstOrEdit::Inst(inst) => (
                        self.placed(inst, output.inst_allocs(inst)),
                        roots.remove(&inst).unwrap_or_default(),
                    ),
                },
            ));
            blocks.push(lines_of(block, steps, self.has_window));
        }
        Ok((blocks, if self.has_window { frame_bytes } else { 0 }))
    }

    fn placed(&self, inst: Inst, places: &[Allocation]) -> Step {
        let mut step = self.step(inst).clone();
        let named =
            self.inst_operands(inst).iter().zip(places).skip(usize::from(step.updates.is_some()));
        step.registers(|register, _| {
            let place = register
                .is_virtual()
                .then(|| named.clone().find(|it| it.0.vreg() == self.vreg(*register)));
            *register = place.flatten().and_then(|it| it.1.as_reg()).map_or(*register, register_of);
        });
        step
    }

    fn moves(&self, from: Allocation, to: Allocation) -> Instructions {
        let is_float = |it: PReg| it.class() == RegClass::Float;
        let (register, slot, stores) = match (from.as_reg(), to.as_reg()) {
            (Some(from), Some(to)) => {
                let (b, to) = (register_of(from), register_of(to));
                let float = Instruction::Float { op: Fpu::Fmovd, a: None, b, to };
                return [if is_float(from) { float } else { Instruction::copy(b, to) }][..].into();
            }
            (Some(register), None) => (register, to, true),
            (None, register) => (register.expect("regalloc2 moves no slot to a slot"), from, false),
        };
        in_frame(
            Register::STACK,
            self.offset_of(slot.index()),
            register_of(register),
            is_float(register),
            stores,
        )
    }
}
