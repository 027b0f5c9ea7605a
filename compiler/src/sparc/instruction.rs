//! The SPARC V9 instructions that the back end uses, and their encodings.

mod decode;
mod display;
#[cfg(test)]
mod tests;

/// An integer register from 0 to 31, a pair of float registers from 32 to 63, or else a virtual one.
/// A single lies in the first register of its pair, so only in the first 16 pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register(pub u32);

impl Register {
    pub const ZERO: Self = Self(0);
    pub const SCRATCH: Self = Self(1);
    pub const CODE: Self = Self(6);
    pub const HEAP: Self = Self(7);
    pub const OUT: Self = Self(8);
    pub const STACK: Self = Self(14);
    /// Where a call leaves its own address.
    pub const LINK: Self = Self(15);
    pub const IN: Self = Self(24);
    pub const FRAME: Self = Self(30);
    /// [`Self::LINK`], as a method with a window sees it.
    pub const CALLER: Self = Self(31);
    pub const FLOAT: Self = Self(32);
    pub const PHYSICAL: u32 = 64;
    /// How many pairs of float registers can hold a single.
    pub const SINGLE_PAIRS: u32 = 16;

    pub const fn plus(self, count: usize) -> Self {
        Self(self.0 + count as u32)
    }

    pub const fn is_virtual(self) -> bool {
        self.0 >= Self::PHYSICAL
    }

    /// Its five bits in an instruction. The sixth bit of a double's number goes into the lowest.
    const fn field(self) -> u32 {
        match self.0.checked_sub(Self::FLOAT.0) {
            Some(pair) => (2 * pair) & 0x1e | pair >> 4,
            None => self.0,
        }
    }
}

/// The second operand of most instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Register(Register),
    Immediate(i32),
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl From<i32> for Operand {
    fn from(value: i32) -> Self {
        Self::Immediate(value)
    }
}

impl Operand {
    fn field(self, bits: u32) -> u32 {
        match self {
            Self::Register(register) => register.field(),
            Self::Immediate(value) => 1 << 13 | signed(value, bits),
        }
    }
}

/// Whether a signed field of so many bits can hold a value.
pub const fn fits(value: i64, bits: u32) -> bool {
    -(1 << (bits - 1)) <= value && value < 1 << (bits - 1)
}

fn signed(value: i32, bits: u32) -> u32 {
    assert!(fits(value.into(), bits), "{value} does not fit in {bits} bits");
    value as u32 & (u32::MAX >> (32 - bits))
}

/// The operations on two integers, by their mnemonics. Each value is an `op3`, plus 0x40 for a shift
/// of 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Alu {
    Add = 0x00,
    And = 0x01,
    Or = 0x02,
    Xor = 0x03,
    Sub = 0x04,
    Andn = 0x05,
    Orn = 0x06,
    Mulx = 0x09,
    Addcc = 0x10,
    Andcc = 0x11,
    Orcc = 0x12,
    Xorcc = 0x13,
    Subcc = 0x14,
    Sll = 0x25,
    Srl = 0x26,
    Sra = 0x27,
    Sdivx = 0x2d,
    Jmpl = 0x38,
    Save = 0x3c,
    Restore = 0x3d,
    Sllx = 0x65,
    Srlx = 0x66,
    Srax = 0x67,
}

impl Alu {
    pub const fn sets_codes(self) -> bool {
        self as u8 & 0x70 == 0x10
    }
}

/// The loads and stores, by their mnemonics. Each value is an `op3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Transfer {
    Lduw = 0x00,
    Ldub = 0x01,
    Lduh = 0x02,
    Stw = 0x04,
    Stb = 0x05,
    Sth = 0x06,
    Ldsw = 0x08,
    Ldsb = 0x09,
    Ldsh = 0x0a,
    Ldx = 0x0b,
    Stx = 0x0e,
    Ldf = 0x20,
    Lddf = 0x23,
    Stf = 0x24,
    Stdf = 0x27,
}

impl Transfer {
    pub const fn is_store(self) -> bool {
        self as u8 & 4 != 0
    }
}

/// The operations on floats, by their mnemonics. Each value is an `opf`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Fpu {
    Fmovd = 0x02,
    Fnegs = 0x05,
    Fnegd = 0x06,
    Fabss = 0x09,
    Fabsd = 0x0a,
    Fsqrts = 0x29,
    Fsqrtd = 0x2a,
    Fadds = 0x41,
    Faddd = 0x42,
    Fsubs = 0x45,
    Fsubd = 0x46,
    Fmuls = 0x49,
    Fmuld = 0x4a,
    Fdivs = 0x4d,
    Fdivd = 0x4e,
    Fstox = 0x81,
    Fdtox = 0x82,
    Fxtos = 0x84,
    Fxtod = 0x88,
    Fitos = 0xc4,
    Fdtos = 0xc6,
    Fitod = 0xc8,
    Fstod = 0xc9,
    Fstoi = 0xd1,
    Fdtoi = 0xd2,
}

/// A set of condition codes. Each value is its number in a conditional move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Codes {
    Fcc0 = 0,
    Icc = 4,
    Xcc = 6,
}

/// When a branch is taken, or a move made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// By a `cond` field.
    Codes(Codes, u8),
    /// By an `rcond` field, which compares all of a register with zero.
    Register(Register, u8),
}

impl Condition {
    pub const ALWAYS: Self = Self::Codes(Codes::Xcc, 8);

    pub const fn negated(self) -> Self {
        match self {
            Self::Codes(codes, condition) => Self::Codes(codes, condition ^ 8),
            Self::Register(register, condition) => Self::Register(register, condition ^ 4),
        }
    }

    /// How many bits a branch has for its distance in instructions.
    pub const fn distance_bits(self) -> u32 {
        if matches!(self, Self::Codes(..)) { 19 } else { 16 }
    }

    /// How many bits a move has for an immediate.
    pub const fn immediate_bits(self) -> u32 {
        if matches!(self, Self::Codes(..)) { 11 } else { 10 }
    }
}

/// One instruction. Distances count instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(strum::EnumDiscriminants))]
#[cfg_attr(test, strum_discriminants(name(Shape), derive(strum::VariantArray)))]
pub enum Instruction {
    Compute {
        op: Alu,
        a: Register,
        b: Operand,
        to: Register,
    },
    /// `sethi`, with its 22 bits.
    SetHigh {
        bits: u32,
        to: Register,
    },
    Memory {
        op: Transfer,
        base: Register,
        offset: Operand,
        value: Register,
    },
    /// An operation with one operand has only `b`.
    Float {
        op: Fpu,
        a: Option<Register>,
        b: Register,
        to: Register,
    },
    /// `fcmps` or `fcmpd`, into `%fcc0`.
    CompareFloats {
        is_double: bool,
        a: Register,
        b: Register,
    },
    MoveIf {
        condition: Condition,
        from: Operand,
        to: Register,
    },
    /// Moves a pair of float registers.
    MoveDoubleIf {
        condition: Condition,
        from: Register,
        to: Register,
    },
    Branch {
        condition: Condition,
        annuls: bool,
        is_likely: bool,
        distance: i32,
    },
    Call {
        distance: i32,
    },
    /// `tcc`, on `%icc` or `%xcc`.
    Trap {
        codes: Codes,
        condition: u8,
        number: u8,
    },
}

/// What an instruction does with one of its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Reads,
    Writes,
    /// It may keep the old value.
    Updates,
}

impl Instruction {
    pub const NOP: Self = Self::SetHigh { bits: 0, to: Register::ZERO };

    pub fn compute(op: Alu, a: Register, b: impl Into<Operand>, to: Register) -> Self {
        Self::Compute { op, a, b: b.into(), to }
    }

    pub fn memory(
        op: Transfer,
        base: Register,
        offset: impl Into<Operand>,
        value: Register,
    ) -> Self {
        Self::Memory { op, base, offset: offset.into(), value }
    }

    /// `mov`.
    pub fn copy(from: impl Into<Operand>, to: Register) -> Self {
        Self::compute(Alu::Or, Register::ZERO, from, to)
    }

    /// Its bits. Its registers are physical, and its numbers fit their fields.
    pub fn encode(self) -> u32 {
        let format = |op: u32, rd: u32, op3: u32, rs1: u32, rest: u32| {
            op << 30 | rd << 25 | op3 << 19 | rs1 << 14 | rest
        };
        match self {
            Self::Compute { op, a, b, to } => {
                let (op3, is_wide) = (op as u32 & 0x3f, op as u32 >> 6);
                format(2, to.field(), op3, a.field(), is_wide << 12 | b.field(13))
            }
            Self::SetHigh { bits, to } => to.field() << 25 | 4 << 22 | bits,
            Self::Memory { op, base, offset, value } => {
                format(3, value.field(), op as u32, base.field(), offset.field(13))
            }
            Self::Float { op, a, b, to } => format(
                2,
                to.field(),
                0x34,
                a.map_or(0, Register::field),
                (op as u32) << 5 | b.field(),
            ),
            Self::CompareFloats { is_double, a, b } => {
                format(2, 0, 0x35, a.field(), (0x51 + u32::from(is_double)) << 5 | b.field())
            }
            Self::MoveIf { condition: Condition::Codes(codes, condition), from, to } => {
                let (high, low) = (codes as u32 >> 2, codes as u32 & 3);
                format(
                    2,
                    to.field(),
                    0x2c,
                    high << 4 | u32::from(condition),
                    low << 11 | from.field(11),
                )
            }
            Self::MoveIf { condition: Condition::Register(tested, condition), from, to } => format(
                2,
                to.field(),
                0x2f,
                tested.field(),
                u32::from(condition) << 10 | from.field(10),
            ),
            Self::MoveDoubleIf { condition, from, to } => {
                let (rs1, selector) = match condition {
                    Condition::Codes(codes, it) => (it.into(), (codes as u32) << 11 | 2 << 5),
                    Condition::Register(tested, it) => {
                        (tested.field(), u32::from(it) << 10 | 6 << 5)
                    }
                };
                format(2, to.field(), 0x35, rs1, selector | from.field())
            }
            Self::Branch { condition, annuls, is_likely, distance } => {
                let distance = signed(distance, condition.distance_bits());
                let (condition, op2, rest) = match condition {
                    Condition::Codes(Codes::Fcc0, it) => (it, 5, distance),
                    Condition::Codes(codes, it) => (it, 1, (codes as u32 & 3) << 20 | distance),
                    Condition::Register(tested, it) => {
                        (it, 3, distance >> 14 << 20 | tested.field() << 14 | distance & 0x3fff)
                    }
                };
                let hints = u32::from(annuls) << 29 | u32::from(is_likely) << 19;
                hints | u32::from(condition) << 25 | op2 << 22 | rest
            }
            Self::Call { distance } => 1 << 30 | signed(distance, 30),
            Self::Trap { codes, condition, number } => format(
                2,
                condition.into(),
                0x3a,
                0,
                1 << 13 | (codes as u32 & 3) << 11 | u32::from(number),
            ),
        }
    }

    /// Visits each register that it names, the one that it writes last.
    pub fn registers(&mut self, mut visit: impl FnMut(&mut Register, Role)) {
        fn operand(operand: &mut Operand) -> Option<&mut Register> {
            if let Operand::Register(register) = operand { Some(register) } else { None }
        }
        fn tested(condition: &mut Condition) -> Option<&mut Register> {
            if let Condition::Register(register, _) = condition { Some(register) } else { None }
        }
        let (read, last) = match self {
            Self::Compute { a, b, to, .. } => ([Some(a), operand(b)], Some((to, Role::Writes))),
            Self::SetHigh { to, .. } => ([None, None], Some((to, Role::Writes))),
            Self::Memory { op, base, offset, value } => {
                let role = if op.is_store() { Role::Reads } else { Role::Writes };
                ([Some(base), operand(offset)], Some((value, role)))
            }
            Self::Float { a, b, to, .. } => ([a.as_mut(), Some(b)], Some((to, Role::Writes))),
            Self::CompareFloats { a, b, .. } => ([Some(a), Some(b)], None),
            Self::MoveIf { condition, from, to } => {
                ([tested(condition), operand(from)], Some((to, Role::Updates)))
            }
            Self::MoveDoubleIf { condition, from, to } => {
                ([tested(condition), Some(from)], Some((to, Role::Updates)))
            }
            Self::Branch { condition, .. } => ([tested(condition), None], None),
            Self::Call { .. } | Self::Trap { .. } => ([None, None], None),
        };
        read.into_iter().flatten().for_each(|register| visit(register, Role::Reads));
        last.into_iter().for_each(|(register, role)| visit(register, role));
    }
}
