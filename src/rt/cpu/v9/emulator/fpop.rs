//! Floating-point operations. The low two bits of `opf` give the operands' format.

use super::super::registers::Registers;
use super::condition;
use super::instruction::{FloatRegister, Instruction};
use crate::kind::float::any::{Exact, Operation, Width};
use crate::kind::float::{Exceptions, Rounding};
use crate::rt::trap::Kind;

/// Where `ftt` lies in the FSR.
pub const TRAP_TYPE: u32 = 14;

/// The format that two bits of `opf` name. Zero stands for an integer.
fn width(code: u32) -> Option<Width> {
    [None, Some(Width::Single), Some(Width::Double), Some(Width::Quad)][code as usize % 4]
}

/// Moves, arithmetic and conversions.
pub fn compute(instruction: Instruction, registers: &mut Registers) -> Result<(), Kind> {
    let opf = instruction.opf();
    let (from, to) = (width(opf), width(opf >> 2));
    let integer = if opf & 0x40 == 0 { Width::Double } else { Width::Single };
    let (from, to) = match (opf >> 2, from) {
        (0..=2, Some(width)) => return copy(instruction, width, opf >> 2, true, registers),
        (0x0a | 0x10..=0x13, Some(_)) => (from, from),
        (0x1a, Some(Width::Single)) | (0x1b, Some(Width::Double)) => (from, to),
        (0x20 | 0x34, Some(_)) | (0x21..=0x23, None) => (from, to),
        (0x31..=0x33, _) if from != to => (from, to),
        _ => return Err(Kind::ILLEGAL_INSTRUCTION),
    };
    let rd = FloatRegister::new(instruction.rd(), to.unwrap_or(integer))?;
    let rs2 = FloatRegister::new(instruction.rs2(), from.unwrap_or(integer))?;
    let fsr = registers.fsr();
    let rounding = Rounding::from_bits(fsr.rd());

    let bits = rs2.read(registers);
    let mut exact = match from {
        Some(width) => Exact::from_bits(bits, width),
        None if integer == Width::Single => Exact::from_integer((bits as i32).into()),
        None => Exact::from_integer(bits as i64),
    };
    if opf < 0x40 {
        exact = exact.sqrt(rd.width);
    } else if opf < 0x80 {
        let operation = match opf >> 2 {
            0x10 => Operation::Add,
            0x11 => Operation::Sub,
            0x13 => Operation::Div,
            _ => Operation::Mul,
        };
        let lhs = operand(instruction.rs1(), rs2.width, registers)?;
        exact = lhs.apply(operation, &exact, rd.width, rounding);
    }
    let (result, flags) = match to {
        Some(width) => exact.round(width, rounding, Exceptions::from_bits(fsr.tem())),
        None => exact.truncate(integer),
    };
    raise(flags, registers)?;
    rd.write(registers, result);
    Ok(())
}

/// Comparisons and conditional moves.
pub fn compare_or_move(instruction: Instruction, registers: &mut Registers) -> Result<(), Kind> {
    let opf = instruction.opf();
    let width = width(opf).ok_or(Kind::ILLEGAL_INSTRUCTION)?;
    if !matches!(opf >> 2, 0x14 | 0x15) {
        let holds = condition::holds(instruction, registers).ok_or(Kind::ILLEGAL_INSTRUCTION)?;
        return copy(instruction, width, 0, holds, registers);
    }
    let lhs = operand(instruction.rs1(), width, registers)?;
    let (fcc, flags) = lhs.compare(&operand(instruction.rs2(), width, registers)?, opf & 4 != 0);
    raise(flags, registers)?;
    let (fsr, place) = (&mut registers.fpu().fsr, condition::fcc_place(instruction.field(25, 2)));
    *fsr = *fsr & !(3 << place) | (fcc as u64) << place;
    Ok(())
}

#[inline(never)]
fn operand(field: u8, width: Width, registers: &mut Registers) -> Result<Exact, Kind> {
    Ok(Exact::from_bits(FloatRegister::new(field, width)?.read(registers), width))
}

/// `fmov`, `fneg` or `fabs`, for a `variant` of 0, 1 or 2.
#[inline(never)]
fn copy(
    instruction: Instruction,
    width: Width,
    variant: u32,
    is_done: bool,
    registers: &mut Registers,
) -> Result<(), Kind> {
    const SIGN: u32 = 1 << 31;
    let rd = FloatRegister::new(instruction.rd(), width)?;
    let bits = FloatRegister::new(instruction.rs2(), width)?.read(registers);
    if is_done {
        rd.write(registers, bits);
        match (variant, rd.words(registers)) {
            (1, [first, ..]) => *first ^= SIGN,
            (2, [first, ..]) => *first &= !SIGN,
            _ => {}
        }
    }
    raise(Exceptions::NONE, registers)
}

/// Sets `cexc` and accrues it. If an exception is enabled, `cexc` names the gravest such one alone.
#[inline(never)]
fn raise(flags: Exceptions, registers: &mut Registers) -> Result<(), Kind> {
    let (enabled, flags) = (flags.bits() & registers.fsr().tem(), u64::from(flags.bits()));
    let fsr = &mut registers.fpu().fsr;
    *fsr &= !(7 << TRAP_TYPE | 0x1f);
    if enabled == 0 {
        *fsr |= flags << 5 | flags;
        return Ok(());
    }
    // Two come together only when one is inexact, which is the lowest bit.
    *fsr |= 1 << TRAP_TYPE | u64::from(enabled & !1).max(1);
    Err(Kind::FP_IEEE_754)
}
