//! Each instruction's bits are those that the GNU assembler makes of its text.

use std::fs;

use anyhow::Result;
use hotcore_fixtures::Seeded;
use hotcore_setup::{Scratch, binutil, output_of};
use strum::VariantArray;

use super::{Alu, Codes, Condition, Fpu, Instruction, Operand, Register, Shape, Transfer};

const ROUNDS: usize = 200;

/// Seeded operands, in which the ends of each range are frequent.
struct Operands(Seeded);

impl Operands {
    fn below(&mut self, limit: u32) -> u32 {
        self.0.below(limit.into()) as u32
    }

    fn flag(&mut self) -> bool {
        self.below(2) == 0
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        self.0.pick(choices)
    }

    fn signed(&mut self, bits: u32) -> i32 {
        let least = -1 << (bits - 1);
        let any = least + self.below(1 << bits) as i32;
        self.one_of(&[least, !least, 0, 8, any, any, any, any])
    }

    fn integer(&mut self) -> Register {
        let any = Register(self.below(32));
        self.one_of(&[Register::ZERO, Register::LINK, Register::CALLER, any, any, any, any, any])
    }

    fn float(&mut self) -> Register {
        Register::FLOAT.plus(self.below(32) as usize)
    }

    fn operand(&mut self, bits: u32) -> Operand {
        if self.flag() { self.integer().into() } else { self.signed(bits).into() }
    }

    fn second_of(&mut self, op: Alu) -> Operand {
        match op {
            Alu::Sll | Alu::Srl | Alu::Sra if self.flag() => (self.below(32) as i32).into(),
            Alu::Sllx | Alu::Srlx | Alu::Srax if self.flag() => (self.below(64) as i32).into(),
            Alu::Sll | Alu::Srl | Alu::Sra | Alu::Sllx | Alu::Srlx | Alu::Srax => {
                self.integer().into()
            }
            _ => self.operand(13),
        }
    }

    fn conditions(&mut self) -> Vec<Condition> {
        let of_codes = |&codes| (0..16).map(move |test| Condition::Codes(codes, test));
        let of_register = [1, 2, 3, 5, 6, 7].map(|test| Condition::Register(self.integer(), test));
        Codes::VARIANTS.iter().flat_map(of_codes).chain(of_register).collect()
    }

    /// An instruction for each operation or condition of a shape. A new shape needs an arm here.
    fn each(&mut self, shape: Shape) -> Vec<Instruction> {
        fn each<T: Copy>(all: &[T], make: impl FnMut(T) -> Instruction) -> Vec<Instruction> {
            all.iter().copied().map(make).collect()
        }
        match shape {
            Shape::Compute => each(Alu::VARIANTS, |op| {
                Instruction::compute(op, self.integer(), self.second_of(op), self.integer())
            }),
            Shape::SetHigh => {
                let (bits, to) = (self.below(1 << 22), self.integer());
                vec![Instruction::SetHigh { bits, to }, Instruction::NOP]
            }
            Shape::Memory => each(Transfer::VARIANTS, |op| {
                let value = if op.moves_float() { self.float() } else { self.integer() };
                Instruction::memory(op, self.integer(), self.operand(13), value)
            }),
            Shape::Float => each(Fpu::VARIANTS, |op| {
                let a = op.is_binary().then(|| self.float());
                Instruction::Float { op, a, b: self.float(), to: self.float() }
            }),
            Shape::CompareFloats => each(&[false, true], |is_double| Instruction::CompareFloats {
                is_double,
                a: self.float(),
                b: self.float(),
            }),
            Shape::MoveIf => each(&self.conditions(), |condition| {
                let from = self.operand(condition.immediate_bits());
                Instruction::MoveIf { condition, from, to: self.integer() }
            }),
            Shape::MoveDoubleIf => each(&self.conditions(), |condition| {
                Instruction::MoveDoubleIf { condition, from: self.float(), to: self.float() }
            }),
            Shape::Branch => each(&self.conditions(), |condition| Instruction::Branch {
                condition,
                annuls: self.flag(),
                is_likely: self.flag(),
                distance: self.signed(condition.distance_bits()),
            }),
            Shape::Call => vec![Instruction::Call { distance: self.signed(30) }],
            Shape::Trap => each(&Vec::from_iter(0..16), |condition| Instruction::Trap {
                codes: self.one_of(&[Codes::Icc, Codes::Xcc]),
                condition,
                number: self.below(128) as u8,
            }),
        }
    }
}

fn instructions() -> Vec<Instruction> {
    let mut operands = Operands(Seeded(1));
    let shapes = Shape::VARIANTS.iter().cycle().take(ROUNDS * Shape::VARIANTS.len());
    shapes.flat_map(|&shape| operands.each(shape)).collect()
}

fn assemble(instructions: &[Instruction]) -> Result<Vec<u8>> {
    let folder = Scratch::inside(&std::env::temp_dir())?;
    let [source, object, text] = ["all.s", "all.o", "all.bin"].map(|it| folder.path().join(it));
    fs::write(&source, instructions.iter().map(|it| format!("{it}\n")).collect::<String>())?;
    let mut assembler = binutil("as")?;
    output_of(assembler.args(["-64", "-Av9", "--no-warn", "-o"]).args([&object, &source]))?;
    output_of(binutil("objcopy")?.args(["-O", "binary", "-j", ".text"]).args([&object, &text]))?;
    Ok(fs::read(text)?)
}

#[test]
fn encodings_are_those_of_gnu_binutils() -> Result<()> {
    let instructions = instructions();
    let bytes = assemble(&instructions)?;
    assert_eq!(bytes.len(), 4 * instructions.len());
    for (instruction, &word) in instructions.iter().zip(bytes.as_chunks().0) {
        let (ours, theirs) = (instruction.encode(), u32::from_be_bytes(word));
        assert!(ours == theirs, "{instruction} is {theirs:#010x}, and not {ours:#010x}");
    }
    Ok(())
}

#[test]
fn decoding_undoes_encoding() {
    for instruction in instructions() {
        assert_eq!(Instruction::decode(instruction.encode()), Some(instruction));
    }
}

#[test]
fn any_word_that_decodes_assembles_to_itself() -> Result<()> {
    let mut operands = Operands(Seeded(2));
    // One wrong bit, since few words at large are near an instruction.
    let words = instructions().into_iter().map(|it| it.encode() ^ 1 << operands.below(32));
    let (words, decoded): (Vec<_>, Vec<_>) =
        words.filter_map(|word| Some((word.to_be_bytes(), Instruction::decode(word)?))).unzip();
    assert!(words.len() > 10_000);
    assert!(assemble(&decoded)? == words.concat());
    Ok(())
}
