//! From an instruction's bits back to the instruction.

use strum::VariantArray;

use super::{Alu, Codes, Condition, Fpu, Instruction, Operand, Register, Transfer};

impl Instruction {
    /// The instruction with these bits, if the back end has one.
    pub fn decode(bits: u32) -> Option<Self> {
        // Encoding it again finds any bit that the reading passed over.
        Word(bits).instruction().filter(|it| it.encode() == bits)
    }
}

impl Fpu {
    /// Whether it has two operands.
    pub(super) const fn is_binary(self) -> bool {
        self as u32 >> 6 == 1
    }
}

impl Transfer {
    pub(super) const fn moves_float(self) -> bool {
        self as u32 & 0x20 != 0
    }
}

#[derive(Clone, Copy)]
struct Word(u32);

/// The lowest bits of the fields that hold registers.
const RD: u32 = 25;
const RS1: u32 = 14;
const RS2: u32 = 0;

impl Word {
    const fn field(self, lowest: u32, bits: u32) -> u32 {
        self.0 >> lowest & ((1 << bits) - 1)
    }

    const fn integer(self, lowest: u32) -> Register {
        Register(self.field(lowest, 5))
    }

    const fn float(self, lowest: u32) -> Register {
        let field = self.field(lowest, 5) as usize;
        Register::FLOAT.plus(field >> 1 | (field & 1) << 4)
    }

    const fn operand(self, bits: u32) -> Operand {
        match self.field(13, 1) {
            0 => Operand::Register(self.integer(RS2)),
            _ => Operand::Immediate(sign_extended(self.0, bits)),
        }
    }

    /// The test of `rs1` by the `rcond` field there. Two of its values are reserved.
    fn register_test(self, lowest: u32) -> Option<Condition> {
        let test = self.field(lowest, 3) as u8;
        (test & 3 != 0).then_some(Condition::Register(self.integer(RS1), test))
    }

    /// The test of these codes by the `cond` field there.
    fn codes_test(self, codes: u32, lowest: u32) -> Option<Condition> {
        Some(Condition::Codes(codes_numbered(codes)?, self.field(lowest, 4) as u8))
    }

    fn instruction(self) -> Option<Instruction> {
        let op3 = self.field(19, 6);
        match self.field(30, 2) {
            0 if self.field(22, 3) == 4 => {
                Some(Instruction::SetHigh { bits: self.field(0, 22), to: self.integer(RD) })
            }
            0 => self.branch(),
            1 => Some(Instruction::Call { distance: sign_extended(self.0, 30) }),
            2 => self.arithmetic(op3),
            _ => {
                let op = *Transfer::VARIANTS.iter().find(|&&it| it as u32 == op3)?;
                let value = if op.moves_float() { self.float(RD) } else { self.integer(RD) };
                let (base, offset) = (self.integer(RS1), self.operand(13));
                Some(Instruction::Memory { op, base, offset, value })
            }
        }
    }

    fn branch(self) -> Option<Instruction> {
        let (condition, distance) = match self.field(22, 3) {
            1 => (self.codes_test(4 | self.field(20, 2), 25)?, self.0),
            3 => (self.register_test(25)?, self.field(20, 2) << 14 | self.field(0, 14)),
            5 => (self.codes_test(self.field(20, 2), 25)?, self.0),
            _ => return None,
        };
        Some(Instruction::Branch {
            condition,
            annuls: self.field(29, 1) != 0,
            is_likely: self.field(19, 1) != 0,
            distance: sign_extended(distance, condition.distance_bits()),
        })
    }

    fn arithmetic(self, op3: u32) -> Option<Instruction> {
        let (a, to, opf) = (self.integer(RS1), self.integer(RD), self.field(5, 9));
        let move_if = |condition: Condition| {
            let from = self.operand(condition.immediate_bits());
            Instruction::MoveIf { condition, from, to }
        };
        let move_double_if = |condition| Instruction::MoveDoubleIf {
            condition,
            from: self.float(RS2),
            to: self.float(RD),
        };
        Some(match op3 {
            0x2c => move_if(self.codes_test(self.field(18, 1) << 2 | self.field(11, 2), 14)?),
            0x2f => move_if(self.register_test(10)?),
            0x34 => {
                let op = *Fpu::VARIANTS.iter().find(|&&it| it as u32 == opf)?;
                let a = op.is_binary().then_some(self.float(RS1));
                Instruction::Float { op, a, b: self.float(RS2), to: self.float(RD) }
            }
            0x35 if opf >> 4 == 5 => Instruction::CompareFloats {
                is_double: opf & 2 != 0,
                a: self.float(RS1),
                b: self.float(RS2),
            },
            0x35 if opf & 4 != 0 => move_double_if(self.register_test(10)?),
            0x35 => move_double_if(self.codes_test(self.field(11, 3), 14)?),
            0x3a => Instruction::Trap {
                codes: codes_numbered(4 | self.field(11, 2))?,
                condition: self.field(25, 4) as u8,
                number: self.field(0, 7) as u8,
            },
            _ => {
                let is_shift = (Alu::Sll as u32..=Alu::Sra as u32).contains(&op3);
                let is_wide = self.field(12, 1);
                let (number, b) = match self.operand(13) {
                    Operand::Immediate(_) if is_shift => {
                        (is_wide << 6 | op3, (self.field(0, 5 + is_wide) as i32).into())
                    }
                    b if is_shift => (is_wide << 6 | op3, b),
                    b => (op3, b),
                };
                let op = *Alu::VARIANTS.iter().find(|&&it| it as u32 == number)?;
                Instruction::Compute { op, a, b, to }
            }
        })
    }
}

fn codes_numbered(number: u32) -> Option<Codes> {
    Codes::VARIANTS.iter().copied().find(|&it| it as u32 == number)
}

const fn sign_extended(value: u32, bits: u32) -> i32 {
    (value << (32 - bits)) as i32 >> (32 - bits)
}
