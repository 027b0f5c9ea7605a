//! Finishes the instructions that an UltraSPARC leaves to software.
//!
//! Every firmware holds this, so it is written for size, and nothing in it can panic.

mod condition;
mod fpop;
mod instruction;
mod transfer;

use super::registers::Registers;
use crate::rt::trap::{self, Action, Kind, Trap};
use instruction::{Instruction, Opcode};

/// Sees each illegal instruction and floating-point trap before the firmware's handler does.
pub(super) fn finish(trap: &mut Trap) -> Action {
    const IEEE_754_EXCEPTION: u64 = 1;
    let mut registers = trap.registers();
    // QEMU gives an unimplemented instruction this type too.
    let is_arithmetic = registers.trap.kind() == Kind::FP_IEEE_754
        && registers.fpu().fsr >> fpop::TRAP_TYPE & 7 == IEEE_754_EXCEPTION;
    if !is_arithmetic {
        match registers.emulate() {
            Ok(()) => return Action::RETRY,
            Err(Kind::ILLEGAL_INSTRUCTION) => {}
            Err(kind) => trap.kind = kind.number().into(),
        }
    }
    trap::pass_on(trap)
}

impl Registers<'_> {
    /// Carries out the instruction at [`Trap::pc`] in software, and moves past it.
    ///
    /// It knows `popc`, quad loads and stores, and each floating-point operation of SPARC V9. The
    /// runtime does this for those that the CPU lacks or leaves unfinished.
    ///
    /// ```no_run
    /// use hotcore::rt::trap::{self, Action, Kind};
    ///
    /// // With the FPU off, compute in software.
    /// trap::set_handler(Kind::FP_DISABLED, |trap| match trap.registers().emulate() {
    ///     Ok(()) => Action::RETRY,
    ///     Err(_) => Action::FAIL,
    /// });
    /// ```
    ///
    /// # Errors
    ///
    /// The trap that the instruction takes: [`Kind::FP_IEEE_754`] for an exception that the FSR
    /// enables, [`Kind::MISALIGNED`], [`Kind::FP_DISABLED`] for a load or store with the FPU off, or
    /// [`Kind::ILLEGAL_INSTRUCTION`] for any instruction that it does not know.
    #[inline(never)]
    #[optimize(size)]
    pub fn emulate(&mut self) -> Result<(), Kind> {
        let instruction = Instruction(self.instruction().ok_or(Kind::ILLEGAL_INSTRUCTION)?);
        match instruction.opcode() {
            Opcode::POPC if instruction.rs1() == 0 => {
                let count = instruction.second_operand(self).count_ones();
                // SAFETY: it is what the instruction does.
                unsafe { self.set_integer(instruction.rd(), count.into()) };
            }
            Opcode::FPOP1 => fpop::compute(instruction, self)?,
            Opcode::FPOP2 => fpop::compare_or_move(instruction, self)?,
            Opcode::LDQF | Opcode::LDQFA | Opcode::STQF | Opcode::STQFA => {
                transfer::load_or_store(instruction, self)?;
            }
            _ => return Err(Kind::ILLEGAL_INSTRUCTION),
        }
        self.advance();
        Ok(())
    }
}
