//! Instructions whose registers are still virtual.

use std::sync::Arc;

use hotcore::exec::image::machine_code::abi::STACK_BIAS;
use hotcore::exec::image::machine_code::{Action, Source};
use smallvec::SmallVec;

use crate::sparc::instruction::{Alu, Instruction, Operand, Register, Role, Transfer, fits};
use crate::sparc::ir::{Frames, Type};

pub type Instructions = SmallVec<[Instruction; 2]>;

/// The part of a frame that holds its window. Arguments that have no register come next.
pub const WINDOW_BYTES: i32 = 128;
/// Where C may spill its arguments up to, in its caller's frame.
pub const C_FRAME_BYTES: i32 = 176;

/// A site, whose action names registers by their places in `registers`.
#[derive(Clone, Debug)]
pub struct Trap {
    pub action: Action,
    pub registers: SmallVec<[Register; 3]>,
    pub frames: Frames,
    /// Which of the step's instructions it is. If it returns, it goes on after the last.
    pub at: usize,
}

impl Trap {
    pub const fn may_collect(&self) -> bool {
        !matches!(
            self.action,
            Action::Fail { .. } | Action::Throw { .. } | Action::CheckStore { .. }
        )
    }

    /// The action, once the registers are physical.
    pub fn resolved(&self) -> Action {
        let (number, mut action) =
            (|at: &mut u8| *at = self.registers[usize::from(*at)].0 as u8, self.action);
        let (sources, result): (&mut [_], _) = match &mut action {
            Action::Call => (&mut [], None),
            Action::Fail { operands: [a, b], .. } | Action::CheckStore { array: a, value: b } => {
                (&mut [a, b], None)
            }
            Action::Throw { exception } => (&mut [exception], None),
            Action::NewInstance { result, .. } => (&mut [], Some(result)),
            Action::NewArray { length, result, .. } => (&mut [length], Some(result)),
            Action::NewException { operands: [a, b], result, .. } => (&mut [a, b], Some(result)),
        };
        for source in sources {
            if let Source::Register(at) = source {
                number(at);
            }
        }
        result.into_iter().for_each(number);
        action
    }
}

/// Instructions between which the allocator puts nothing.
#[derive(Clone, Debug, Default)]
pub struct Step {
    pub instructions: Instructions,
    pub trap: Option<Trap>,
    /// Virtual registers that it reads or writes in given physical ones, and so do not stand in it.
    pub fixed: Vec<(Register, Register, Role)>,
    /// What the register that it updates holds at first.
    pub updates: Option<Register>,
    /// Whether it ends with a call.
    pub calls: bool,
    /// The method that it calls directly.
    pub callee: Option<u16>,
}

impl Step {
    pub fn of(instructions: impl IntoIterator<Item = Instruction>) -> Self {
        Self { instructions: instructions.into_iter().collect(), ..Self::default() }
    }

    /// Visits the registers that it names, in the order of their uses.
    pub fn registers(&mut self, mut visit: impl FnMut(&mut Register, Role)) {
        self.instructions.iter_mut().for_each(|it| it.registers(&mut visit));
        self.trap.iter_mut().flat_map(|it| &mut it.registers).for_each(|it| visit(it, Role::Reads));
    }
}

/// How a block ends. Its last step has the instruction for that, if there is one.
#[derive(Clone, Debug, PartialEq)]
pub enum End {
    Jump,
    Branch,
    /// Through the table at this offset, whose entries are these of the targets.
    Table(u32, Arc<[u16]>),
    Catch,
    /// The last step is a `restore`, which passes any integer result.
    Return,
    /// The last step is a trap that does not return.
    Stop,
}

#[derive(Clone, Debug)]
pub struct StepBlock {
    pub parameters: Vec<Register>,
    pub steps: Vec<Step>,
    pub end: End,
    pub arguments: Vec<Register>,
    pub targets: Vec<usize>,
    pub is_cold: bool,
}

/// A function whose loops each lie in one stretch of its blocks.
#[derive(Clone)]
pub struct Routine {
    pub blocks: Vec<StepBlock>,
    /// Of each virtual register.
    pub types: Vec<Type>,
    /// How much of the frame its calls use, or `None` if it makes none.
    pub outgoing_bytes: Option<i32>,
    /// A block outside all loops and handlers' reach, through which each way to a call leads.
    pub before_calls: usize,
}

/// Puts a number in a register. One of more than 32 bits may also use `%g1`.
pub fn set(value: i64, to: Register) -> Instructions {
    let (high, low) = (
        |bits: i64| Instruction::SetHigh { bits: (bits >> 10) as u32, to },
        (value & 0x3ff) as i32,
    );
    let mut all = Instructions::new();
    if fits(value, 13) {
        all.push(Instruction::copy(value as i32, to));
    } else if u32::try_from(value).is_ok() {
        all.push(high(value));
        all.extend((low != 0).then(|| Instruction::compute(Alu::Or, to, low, to)));
    } else if u32::try_from(!value).is_ok() {
        all.extend([high(!value), Instruction::compute(Alu::Xor, to, low - 0x400, to)]);
    } else {
        all = set(value >> 32, to);
        all.push(Instruction::compute(Alu::Sllx, to, 32, to));
        let rest = second_operand(value & 0xffff_ffff, &mut all);
        all.extend((rest != 0.into()).then(|| Instruction::compute(Alu::Or, to, rest, to)));
    }
    all
}

/// A number of up to 32 bits as an immediate, or else in `%g1` by instructions that it appends.
pub fn second_operand(value: i64, before: &mut Instructions) -> Operand {
    if fits(value, 13) {
        return (value as i32).into();
    }
    before.extend(set(value, Register::SCRATCH));
    Register::SCRATCH.into()
}

/// Loads or stores at any distance from a register. It may use `%g1`.
pub fn transfer(op: Transfer, base: Register, offset: i32, value: Register) -> Instructions {
    let mut all = Instructions::new();
    let offset = second_operand(offset.into(), &mut all);
    all.push(Instruction::memory(op, base, offset, value));
    all
}

/// Loads or stores a whole register at an offset in a frame.
pub fn in_frame(
    frame: Register,
    offset: i32,
    value: Register,
    is_float: bool,
    stores: bool,
) -> Instructions {
    let op = [[Transfer::Ldx, Transfer::Stx], [Transfer::Lddf, Transfer::Stdf]];
    transfer(op[usize::from(is_float)][usize::from(stores)], frame, STACK_BIAS + offset, value)
}
