//! Arithmetic and conversions.

use hotcore::exec::Exception;
use hotcore::exec::image::machine_code::abi::Word;
use hotcore::kind::SparcKind;

use super::objects::transfer_for;
use super::selector::{Selector, own_register};
use crate::sparc::instruction::{Alu, Fpu, Instruction, Register};
use crate::sparc::ir::{Arithmetic, Node, Op, Type, Value};
use crate::sparc::machine::steps::Step;

impl Selector<'_> {
    pub fn arithmetic(&mut self, value: Value) {
        let (Node { op, ty, operands, .. }, to) = (&self.function[value], own_register(value));
        if self.aliases.contains_key(&value) {
            return;
        }
        let (x, y) = (self.register(operands[0]), operands.get(1).copied());
        let constant = y.and_then(|it| self.function.as_integer(it));
        let log = constant.filter(|it| *it > 1 && it.count_ones() == 1).map(|it| it.ilog2() as i32);
        let (op, x, y) = match (*op, y, log) {
            (Op::Compute(op), ..) if ty.is_float() => {
                let (a, b) = y.map_or((None, x), |y| (Some(x), self.register(y)));
                return self.emit(Instruction::Float { op: float_op(op, *ty), a, b, to });
            }
            (Op::Convert(from), ..) => return self.convert(x, from, *ty, to),
            (Op::Reinterpret, ..) => {
                return self.reinterpret(
                    x,
                    self.function[operands[0]].ty.is_float(),
                    ty.kind(),
                    to,
                );
            }
            (Op::Extend(SparcKind::Word), ..) => (Alu::Sra, x, 0.into()),
            (Op::Extend(kind), ..) => {
                let distance = 64 - kind.size_in_bits() as i32;
                (Alu::Srax, self.compute(Alu::Sllx, x, distance), distance.into())
            }
            (Op::Divide, Some(y), _) => {
                let divide = Instruction::compute(Alu::Sdivx, x, self.register(y), to);
                let trap = self.failure(value, Exception::Arithmetic, &[], 0);
                return self.push(Step { trap, ..Step::of([divide]) });
            }
            (Op::Compute(Arithmetic::Mul), _, Some(log)) => (Alu::Sllx, x, log.into()),
            (Op::Compute(Arithmetic::Div), _, Some(log)) => {
                // A shift alone would round a negative number down.
                let signs = if log == 1 { x } else { self.compute(Alu::Srax, x, 63) };
                let bias = self.compute(Alu::Srlx, signs, 64 - log);
                (Alu::Srax, self.compute(Alu::Add, x, bias), log.into())
            }
            (Op::Compute(Arithmetic::And), ..) if constant == Some(u32::MAX.into()) => {
                (Alu::Srl, x, 0.into())
            }
            (op, Some(y), _) => (integer_op(op), x, self.operand(y)),
            (other, None, _) => unreachable!("{other:?} has no instruction"),
        };
        self.emit(Instruction::compute(op, x, y, to));
    }

    fn convert(&mut self, x: Register, from: SparcKind, ty: Type, to: Register) {
        use SparcKind::{Double, Single, Word, Xword};

        let op = match (from, ty.kind()) {
            (Single, Double) => Fpu::Fstod,
            (Double, Single) => Fpu::Fdtos,
            (Word, Single) => Fpu::Fitos,
            (Word, _) => Fpu::Fitod,
            (Xword, Single) => Fpu::Fxtos,
            (Xword, _) => Fpu::Fxtod,
            (Single, Word) => Fpu::Fstoi,
            (Single, _) => Fpu::Fstox,
            (_, Word) => Fpu::Fdtoi,
            _ => Fpu::Fdtox,
        };
        let holder = |kind: SparcKind| if kind == Word { Type::Float } else { Type::Double };
        if from.is_integer() {
            let bits = self.temporary(holder(from));
            self.reinterpret(x, false, from, bits);
            self.emit(Instruction::Float { op, a: None, b: bits, to });
        } else if ty.is_float() {
            self.emit(Instruction::Float { op, a: None, b: x, to });
        } else {
            let bits = self.temporary(holder(ty.kind()));
            self.emit(Instruction::Float { op, a: None, b: x, to: bits });
            self.reinterpret(bits, true, ty.kind(), to);
        }
    }

    /// Moves as many bits as a kind has to the other class of register. V9 has only memory for that.
    pub fn reinterpret(&mut self, x: Register, is_float: bool, size: SparcKind, to: Register) {
        let kinds = match size.size_in_bytes() {
            4 => [SparcKind::Word, SparcKind::Single],
            _ => [SparcKind::Xword, SparcKind::Double],
        };
        let [store, load] =
            [(is_float, true, x), (!is_float, false, to)].map(|(is_float, stores, value)| {
                let op = transfer_for(kinds[usize::from(is_float)], true, stores);
                Instruction::memory(op, Register::HEAP, Word::Scratch.offset(), value)
            });
        self.push(Step::of([store, load]));
    }
}

fn integer_op(op: Op) -> Alu {
    let by_kind = |kind, word, wide| if kind == SparcKind::Word { word } else { wide };
    match op {
        Op::Compute(Arithmetic::Add) => Alu::Add,
        Op::Compute(Arithmetic::Sub) => Alu::Sub,
        Op::Compute(Arithmetic::Mul) => Alu::Mulx,
        Op::Compute(Arithmetic::Div) => Alu::Sdivx,
        Op::Compute(Arithmetic::And) => Alu::And,
        Op::Compute(Arithmetic::AndNot) => Alu::Andn,
        Op::Compute(Arithmetic::Or) => Alu::Or,
        Op::Compute(Arithmetic::Xor) => Alu::Xor,
        Op::Shift(Arithmetic::ShiftLeft, kind) => by_kind(kind, Alu::Sll, Alu::Sllx),
        Op::Shift(Arithmetic::ShiftRightLogical, kind) => by_kind(kind, Alu::Srl, Alu::Srlx),
        Op::Shift(_, kind) => by_kind(kind, Alu::Sra, Alu::Srax),
        other => unreachable!("{other:?} is no operation on integers"),
    }
}

fn float_op(op: Arithmetic, ty: Type) -> Fpu {
    let [single, double] = match op {
        Arithmetic::Add => [Fpu::Fadds, Fpu::Faddd],
        Arithmetic::Sub => [Fpu::Fsubs, Fpu::Fsubd],
        Arithmetic::Mul => [Fpu::Fmuls, Fpu::Fmuld],
        Arithmetic::Div => [Fpu::Fdivs, Fpu::Fdivd],
        Arithmetic::Neg => [Fpu::Fnegs, Fpu::Fnegd],
        Arithmetic::Abs => [Fpu::Fabss, Fpu::Fabsd],
        Arithmetic::Sqrt => [Fpu::Fsqrts, Fpu::Fsqrtd],
        other => unreachable!("{other:?} is no operation on floats"),
    };
    if ty == Type::Float { single } else { double }
}
