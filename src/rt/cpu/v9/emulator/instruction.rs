//! An instruction's fields, and the registers that they name.

use super::super::registers::Registers;
use crate::kind::float::any::Width;
use crate::rt::trap::Kind;

#[derive(Clone, Copy)]
pub struct Instruction(pub u32);

/// The fields `op` and `op3`, side by side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Opcode(u8);

impl Opcode {
    pub const POPC: Self = Self(2 << 6 | 0x2e);
    pub const FPOP1: Self = Self(2 << 6 | 0x34);
    pub const FPOP2: Self = Self(2 << 6 | 0x35);
    pub const LDQF: Self = Self(3 << 6 | 0x22);
    pub const STQF: Self = Self(3 << 6 | 0x26);
    pub const LDQFA: Self = Self(3 << 6 | 0x32);
    pub const STQFA: Self = Self(3 << 6 | 0x36);
}

impl Instruction {
    /// The `count` bits from bit `lowest` up.
    pub const fn field(self, lowest: u32, count: u32) -> u32 {
        self.0 >> lowest & ((1 << count) - 1)
    }

    pub const fn opcode(self) -> Opcode {
        Opcode((self.field(30, 2) << 6 | self.field(19, 6)) as u8)
    }

    pub const fn rd(self) -> u8 {
        self.field(25, 5) as u8
    }

    pub const fn rs1(self) -> u8 {
        self.field(14, 5) as u8
    }

    pub const fn rs2(self) -> u8 {
        self.field(0, 5) as u8
    }

    pub const fn opf(self) -> u32 {
        self.field(5, 9)
    }

    pub const fn has_immediate(self) -> bool {
        self.field(13, 1) == 1
    }

    /// The immediate, or else the integer register `rs2`.
    pub fn second_operand(self, registers: &Registers) -> u64 {
        match self.has_immediate() {
            true => (i64::from(self.0) << 51 >> 51) as u64,
            false => registers.integer(self.rs2()),
        }
    }
}

/// A single, double or quad register.
#[derive(Clone, Copy)]
pub struct FloatRegister {
    first: u8,
    pub width: Width,
}

impl FloatRegister {
    /// The register that a 5-bit field names. A quad's number must be a multiple of four.
    #[inline(never)]
    pub fn new(field: u8, width: Width) -> Result<Self, Kind> {
        let first = if width == Width::Single { field } else { field & 0x1e | (field & 1) << 5 };
        let is_aligned = first & (width as u8 - 1) == 0;
        if is_aligned { Ok(Self { first, width }) } else { Err(Kind::ILLEGAL_INSTRUCTION) }
    }

    /// Its words, from the one with the sign.
    #[inline(never)]
    pub fn words<'a>(self, registers: &'a mut Registers) -> &'a mut [u32] {
        let first = usize::from(self.first);
        registers.fpu().words.get_mut(first..first + self.width as usize).unwrap_or_default()
    }

    /// The same, to change them.
    pub fn words_to_write<'a>(self, registers: &'a mut Registers) -> &'a mut [u32] {
        // One bit of `%fprs` for each half of the registers says that it has been written.
        registers.trap.fprs |= 1 << (self.first / 32);
        self.words(registers)
    }

    #[inline(never)]
    pub fn read(self, registers: &mut Registers) -> u128 {
        self.words(registers).iter().fold(0, |bits, &word| bits << 32 | u128::from(word))
    }

    #[inline(never)]
    pub fn write(self, registers: &mut Registers, mut bits: u128) {
        for word in self.words_to_write(registers).iter_mut().rev() {
            (*word, bits) = (bits as u32, bits >> 32);
        }
    }
}
