//! The conditions of `fmovcc` and `fmovr`. In each set, the second half negates the first.

use super::super::registers::Registers;
use super::instruction::Instruction;

/// Where `%fcc0` to `%fcc3` lie in the FSR.
pub const fn fcc_place(number: u32) -> u32 {
    if number == 0 { 10 } else { 30 + 2 * number }
}

/// Whether a conditional move moves, or `None` if the instruction is no such move.
pub fn holds(instruction: Instruction, registers: &mut Registers) -> Option<bool> {
    let (selector, condition) = (instruction.field(11, 3), instruction.field(14, 3));
    let is_negated = instruction.field(17, 1) == 1;
    match (instruction.field(7, 4), selector) {
        (0, 0..4) => {
            let fcc = registers.fpu().fsr >> fcc_place(selector) & 3;
            Some(of_floats(condition, fcc as u32) != is_negated)
        }
        (0, 4 | 6) => {
            let codes = u32::from(registers.ccr()) >> (2 * (selector - 4)) & 15;
            Some(of_integers(condition, codes) != is_negated)
        }
        (1 | 9, 0..4) => {
            let value = registers.integer(instruction.rs1()) as i64;
            Some(of_register(instruction.field(10, 2), value)? != (selector >= 2))
        }
        _ => None,
    }
}

fn of_floats(condition: u32, fcc: u32) -> bool {
    // For n, ne, lg, ul, l, ug, g and u, from the right: a digit with a bit for each value of `fcc`.
    const HOLDS: u32 = 0x84c2_a6e0;
    HOLDS >> (4 * condition + fcc) & 1 == 1
}

fn of_integers(condition: u32, codes: u32) -> bool {
    // Bit `codes` of each is that flag.
    const N: u16 = 0xff00;
    const Z: u16 = 0xf0f0;
    const V: u16 = 0xcccc;
    const C: u16 = 0xaaaa;
    // n, e, le, l, leu, cs, neg and vs.
    const HOLDS: [u16; 8] = [0, Z, Z | (N ^ V), N ^ V, C | Z, C, N, V];
    HOLDS[condition as usize % 8] >> codes & 1 == 1
}

fn of_register(condition: u32, value: i64) -> Option<bool> {
    match condition {
        1 => Some(value == 0),
        2 => Some(value <= 0),
        3 => Some(value < 0),
        _ => None,
    }
}
