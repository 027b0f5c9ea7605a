//! Java's arithmetic, in SPARC's.

use hotcore::exec::image::machine_code::abi::Word;
use hotcore::exec::image::{Division, Integer, IntegerOp, Operand, Real, RealOp, Unary};
use hotcore::kind::SparcKind;

use super::reader::Reader;
use crate::sparc::ir::test::UNORDERED;
use crate::sparc::ir::{Arithmetic, Callee, Op, Test, Type, Value};

pub const fn integer_type(kind: Integer) -> Type {
    if matches!(kind, Integer::Int) { Type::Int } else { Type::Long }
}

pub const fn real_type(kind: Real) -> Type {
    if matches!(kind, Real::Float) { Type::Float } else { Type::Double }
}

impl Reader<'_> {
    pub fn integer_op(&mut self, op: IntegerOp, kind: Integer, operands: [Operand; 2]) -> Value {
        let (ty, operands) = (integer_type(kind), self.operands(operands));
        let op = match op {
            IntegerOp::Add => Op::Compute(Arithmetic::Add),
            IntegerOp::Sub => Op::Compute(Arithmetic::Sub),
            IntegerOp::Mul => Op::Compute(Arithmetic::Mul),
            IntegerOp::And => Op::Compute(Arithmetic::And),
            IntegerOp::Or => Op::Compute(Arithmetic::Or),
            IntegerOp::Xor => Op::Compute(Arithmetic::Xor),
            IntegerOp::ShiftLeft => Op::Shift(Arithmetic::ShiftLeft, ty.kind()),
            IntegerOp::ShiftRight => Op::Shift(Arithmetic::ShiftRightArithmetic, ty.kind()),
            IntegerOp::UnsignedShiftRight => Op::Shift(Arithmetic::ShiftRightLogical, ty.kind()),
        };
        self.emit(op, ty, &operands)
    }

    pub fn real_op(&mut self, op: RealOp, kind: Real, operands: [Operand; 2]) -> Value {
        let (ty, [x, y]) = (real_type(kind), self.operands(operands));
        let op = match op {
            RealOp::Add => Arithmetic::Add,
            RealOp::Sub => Arithmetic::Sub,
            RealOp::Mul => Arithmetic::Mul,
            RealOp::Div => Arithmetic::Div,
            RealOp::Rem => {
                // A remainder is exact, so that of two floats is the same as a double.
                let doubles = [x, y].map(|it| self.convert(it, ty, Type::Double));
                let rest =
                    self.emit(Op::Call(Callee::Routine(Word::Remainder)), Type::Double, &doubles);
                return self.convert(rest, Type::Double, ty);
            }
        };
        self.compute(op, ty, x, y)
    }

    /// In 64 bits the least `int` over -1 does not overflow, and the least `long` wraps as in Java.
    pub fn divide(&mut self, division: Division, kind: Integer, operands: [Operand; 2]) -> Value {
        let ty = integer_type(kind);
        let [x, y] = self.operands(operands).map(|it| self.convert(it, ty, Type::Long));
        let mut result = self.emit(Op::Divide, Type::Long, &[x, y]);
        if division == Division::Remainder {
            let product = self.compute(Arithmetic::Mul, Type::Long, result, y);
            result = self.compute(Arithmetic::Sub, Type::Long, x, product);
        }
        self.convert(result, Type::Long, ty)
    }

    fn convert(&mut self, value: Value, from: Type, to: Type) -> Value {
        match (from, to) {
            _ if from == to => value,
            (Type::Int, Type::Long) => self.extend(value),
            (Type::Long, Type::Int) => self.emit(Op::Truncate, to, &[value]),
            _ => self.emit(Op::Convert(from.kind()), to, &[value]),
        }
    }

    pub fn unary(&mut self, op: Unary, operand: Operand) -> Value {
        let (x, from, zero) = (self.operand(operand), Type::of(operand.kind()), self.integer(0));
        match op {
            Unary::Negate(_) => self.compute(Arithmetic::Sub, from, zero, x),
            Unary::Not(_) => {
                let ones = self.integer(-1);
                self.compute(Arithmetic::Xor, from, x, ones)
            }
            Unary::NegateReal(_) => self.emit(Op::Compute(Arithmetic::Neg), from, &[x]),
            Unary::Abs(_) => self.emit(Op::Compute(Arithmetic::Abs), from, &[x]),
            Unary::Sqrt(_) => self.emit(Op::Compute(Arithmetic::Sqrt), from, &[x]),
            Unary::IntegerToReal(_, to) => self.convert(x, from, real_type(to)),
            Unary::RealToInteger(_, to) => {
                // The CPU saturates as Java does, but for NaN.
                let (to, is_nan) = (integer_type(to), Test::new(from.kind(), UNORDERED));
                let converted = self.convert(x, from, to);
                self.emit(Op::Select(is_nan), to, &[x, x, zero, converted])
            }
            Unary::FloatToDouble => self.convert(x, from, Type::Double),
            Unary::DoubleToFloat => self.convert(x, from, Type::Float),
            Unary::ToBits(Real::Float) => self.emit(Op::Reinterpret, Type::Int, &[x]),
            Unary::ToBits(Real::Double) => self.emit(Op::Reinterpret, Type::Long, &[x]),
            Unary::FromBits(to) => self.emit(Op::Reinterpret, real_type(to), &[x]),
            Unary::SignExtend(_, to) => self.convert(x, from, integer_type(to)),
            Unary::Narrow(_, to, bits) => {
                let int = self.convert(x, from, Type::Int);
                let narrow = self.narrow(int, bits);
                self.convert(narrow, Type::Int, integer_type(to))
            }
            Unary::ZeroExtend(_, to, bits) => {
                let (to, mask) = (integer_type(to), (1 << bits) - 1);
                let (x, mask) = (self.convert(x, from, to), self.integer(to.wrap(mask)));
                self.compute(Arithmetic::And, to, x, mask)
            }
        }
    }

    fn narrow(&mut self, int: Value, bits: u8) -> Value {
        let kind = match bits {
            8 => SparcKind::Byte,
            16 => SparcKind::Hword,
            _ => {
                let distance = self.integer(32 - bits);
                let shifts = [Arithmetic::ShiftLeft, Arithmetic::ShiftRightArithmetic];
                return shifts.into_iter().fold(int, |x, op| {
                    self.emit(Op::Shift(op, SparcKind::Word), Type::Int, &[x, distance])
                });
            }
        };
        self.emit(Op::Extend(kind), Type::Int, &[int])
    }
}
