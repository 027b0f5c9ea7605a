//! Quad loads and stores, a word at a time, since that is all the alignment that they need.

use super::super::registers::Registers;
use super::instruction::{FloatRegister, Instruction};
use crate::kind::float::any::Width;
use crate::rt::trap::Kind;
use core::arch::asm;

const PRIMARY_SPACE: u8 = 0x80;
/// The bit of an ASI that makes it little-endian.
const LITTLE: u8 = 8;

/// An access that faults takes its trap here, with the instruction next in the backtrace.
pub fn load_or_store(instruction: Instruction, registers: &mut Registers) -> Result<(), Kind> {
    let (is_store, is_alternate) = (instruction.field(21, 1) == 1, instruction.field(23, 1) == 1);
    let register = FloatRegister::new(instruction.rd(), Width::Quad)?;
    let base = registers.integer(instruction.rs1());
    let address = base.wrapping_add(instruction.second_operand(registers));
    let asi = match (is_alternate, instruction.has_immediate()) {
        (false, _) => PRIMARY_SPACE,
        (true, false) => instruction.field(5, 8) as u8,
        (true, true) => registers.asi(),
    };
    // An illegal instruction outranks both of these traps, so the CPU has tested for neither.
    if !registers.has_fpu() {
        return Err(Kind::FP_DISABLED);
    }
    if !address.is_multiple_of(4) {
        registers.trap.address = address as usize;
        return Err(Kind::MISALIGNED);
    }
    let words =
        if is_store { register.words(registers) } else { register.words_to_write(registers) };
    let mut offset = if asi & LITTLE == 0 { 0 } else { 12 };
    for word in words {
        // SAFETY: the trapped code has asked for this access. Its `%asi` comes back with its state.
        unsafe {
            asm!(
                "wr {asi}, 0, %asi",
                "brnz,a {is_store}, 2f",
                " stwa {word}, [{at}] %asi",
                "lduwa [{at}] %asi, {word}",
                "2:",
                asi = in(reg) u64::from(asi),
                is_store = in(reg) u64::from(is_store),
                at = in(reg) address.wrapping_add_signed(offset),
                word = inout(reg) *word,
                options(nostack, preserves_flags),
            );
        }
        offset += if asi & LITTLE == 0 { 4 } else { -4 };
    }
    Ok(())
}
