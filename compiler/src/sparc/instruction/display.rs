//! Instructions in the syntax of the GNU assembler.

use std::fmt::{self, Debug, Display, Formatter};

use super::{Alu, Codes, Condition, Fpu, Instruction, Operand, Register, Transfer};

/// The suffixes for each value of a `cond` or `rcond` field.
const INTEGER_TESTS: [&str; 16] =
    ["n", "e", "le", "l", "leu", "lu", "neg", "vs", "a", "ne", "g", "ge", "gu", "geu", "pos", "vc"];
const FLOAT_TESTS: [&str; 16] =
    ["n", "ne", "lg", "ul", "l", "ug", "g", "u", "a", "e", "ue", "ge", "uge", "le", "ule", "o"];
const REGISTER_TESTS: [&str; 8] = ["?", "z", "lez", "lz", "?", "nz", "gz", "gez"];

impl Display for Register {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::STACK => f.write_str("%sp"),
            Self::FRAME => f.write_str("%fp"),
            Self(number) if self.is_virtual() => write!(f, "%v{number}"),
            Self(number) => match number.checked_sub(Self::FLOAT.0) {
                Some(pair) => write!(f, "%f{}", 2 * pair),
                None => write!(f, "%{}{}", ['g', 'o', 'l', 'i'][number as usize / 8], number % 8),
            },
        }
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Register(register) => write!(f, "{register}"),
            Self::Immediate(value) => write!(f, "{value}"),
        }
    }
}

/// A branch or a call shows its target in bytes from itself, as in `.+8`.
impl Display for Instruction {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NOP => f.write_str("nop"),
            Self::SetHigh { bits, to } => write!(f, "sethi %hi({:#x}), {to}", bits << 10),
            Self::Compute { op, a, b, to } => write_compute(f, op, a, b, to),
            Self::Memory { op, base, offset, value } => {
                let name = lower_case(op);
                let name = name.strip_suffix('f').unwrap_or(&name);
                let value = sized(value, !op.moves_float() || op.moves_double());
                match op.is_store() {
                    true => write!(f, "{name} {value}, [{base} + {offset}]"),
                    false => write!(f, "{name} [{base} + {offset}], {value}"),
                }
            }
            Self::Float { op, a, b, to } => {
                let (reads_double, writes_double) = op.doubles();
                write!(f, "{} ", lower_case(op))?;
                [a, Some(b)]
                    .into_iter()
                    .flatten()
                    .try_for_each(|it| write!(f, "{}, ", sized(it, reads_double)))?;
                f.write_str(&sized(to, writes_double))
            }
            Self::CompareFloats { is_double, a, b } => {
                let name = if is_double { "fcmpd" } else { "fcmps" };
                write!(f, "{name} %fcc0, {}, {}", sized(a, is_double), sized(b, is_double))
            }
            Self::MoveIf { condition, from, to } => {
                let name = if matches!(condition, Condition::Codes(..)) { "mov" } else { "movr" };
                write!(f, "{name}{} {}, {from}, {to}", suffix(condition), tested(condition))
            }
            Self::MoveDoubleIf { condition, from, to } => {
                let name =
                    if matches!(condition, Condition::Codes(..)) { "fmovd" } else { "fmovrd" };
                write!(f, "{name}{} {}, {from}, {to}", suffix(condition), tested(condition))
            }
            Self::Branch { condition, annuls, is_likely, distance } => {
                let name = match condition {
                    Condition::Codes(Codes::Fcc0, _) => "fb",
                    Condition::Codes(..) => "b",
                    Condition::Register(..) => "br",
                };
                let annuls = if annuls { ",a" } else { "" };
                let hint = if is_likely { ",pt" } else { ",pn" };
                let (suffix, tested) = (suffix(condition), tested(condition));
                write!(f, "{name}{suffix}{annuls}{hint} {tested}, .{:+}", 4 * distance)
            }
            Self::Call { distance } => write!(f, "call .{:+}", 4 * i64::from(distance)),
            Self::Trap { codes, condition, number } => {
                let condition = Condition::Codes(codes, condition);
                write!(f, "t{} {}, {number:#x}", suffix(condition), tested(condition))
            }
        }
    }
}

/// Uses the assembler's short forms where they have the same bits.
fn write_compute(
    f: &mut Formatter<'_>,
    op: Alu,
    a: Register,
    b: Operand,
    to: Register,
) -> fmt::Result {
    const ZERO: Register = Register::ZERO;
    match (op, a, b, to) {
        (Alu::Or, ZERO, _, _) => write!(f, "mov {b}, {to}"),
        (Alu::Subcc, _, _, ZERO) => write!(f, "cmp {a}, {b}"),
        (Alu::Restore, ZERO, Operand::Register(ZERO), ZERO) => f.write_str("restore"),
        (Alu::Jmpl, Register::CALLER, Operand::Immediate(8), ZERO) => f.write_str("ret"),
        (Alu::Jmpl, Register::LINK, Operand::Immediate(8), ZERO) => f.write_str("retl"),
        (Alu::Jmpl, ..) => write!(f, "jmpl {a} + {b}, {to}"),
        _ => write!(f, "{} {a}, {b}, {to}", lower_case(op)),
    }
}

impl Transfer {
    const fn moves_double(self) -> bool {
        self as u32 & 3 == 3
    }
}

impl Fpu {
    /// Whether its operands have 64 bits, and whether its result has. Its mnemonic says.
    fn doubles(self) -> (bool, bool) {
        let name = lower_case(self);
        let (from, to) = name.split_once("to").unwrap_or((&name, &name));
        (from.ends_with(['d', 'x']), to.ends_with(['d', 'x']))
    }
}

/// The name of a register as an operand of one size. In a single's field, the bit that marks a double
/// from `%f32` up marks an odd register.
fn sized(register: Register, is_double: bool) -> String {
    match is_double || register.is_virtual() {
        true => register.to_string(),
        false => format!("%f{}", register.field()),
    }
}

fn suffix(condition: Condition) -> &'static str {
    match condition {
        Condition::Codes(Codes::Fcc0, test) => FLOAT_TESTS[usize::from(test)],
        Condition::Codes(_, test) => INTEGER_TESTS[usize::from(test)],
        Condition::Register(_, test) => REGISTER_TESTS[usize::from(test)],
    }
}

fn tested(condition: Condition) -> String {
    match condition {
        Condition::Codes(codes, _) => format!("%{}", lower_case(codes)),
        Condition::Register(register, _) => register.to_string(),
    }
}

/// The variants of the operations are named after their mnemonics.
fn lower_case(name: impl Debug) -> String {
    format!("{name:?}").to_lowercase()
}
