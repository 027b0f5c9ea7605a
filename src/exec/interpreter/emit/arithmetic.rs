//! Arithmetic and conversions.

use super::frame::{Emitter, immediate};
use crate::exec::image::Integer::{self, Int, Long};
use crate::exec::image::Real::{self, Double, Float};
use crate::exec::image::{Division, IntegerOp, Operand, RealOp, Unary};
use crate::exec::interpreter::instruction::{Instruction, Op};
use crate::exec::runtime::Error;
use crate::memory::Address;

impl Emitter<'_, '_> {
    pub fn integer(
        &mut self,
        to: u16,
        op: IntegerOp,
        kind: Integer,
        x: &Operand,
        y: &Operand,
    ) -> Result<(), Error> {
        let (with_slot, with_number) = match (op, kind) {
            (IntegerOp::Add, Int) => (Op::IntAdd, Op::IntAddImm),
            (IntegerOp::Sub, Int) => (Op::IntSub, Op::IntAddImm),
            (IntegerOp::Mul, Int) => (Op::IntMul, Op::IntMulImm),
            (IntegerOp::ShiftLeft, Int) => (Op::IntShl, Op::IntShlImm),
            (IntegerOp::ShiftRight, Int) => (Op::IntShr, Op::ShrImm),
            (IntegerOp::UnsignedShiftRight, Int) => (Op::IntUshr, Op::IntUshrImm),
            (IntegerOp::Add, Long) => (Op::LongAdd, Op::LongAddImm),
            (IntegerOp::Sub, Long) => (Op::LongSub, Op::LongAddImm),
            (IntegerOp::Mul, Long) => (Op::LongMul, Op::LongMulImm),
            (IntegerOp::ShiftLeft, Long) => (Op::LongShl, Op::LongShlImm),
            (IntegerOp::ShiftRight, Long) => (Op::LongShr, Op::ShrImm),
            (IntegerOp::UnsignedShiftRight, Long) => (Op::LongUshr, Op::LongUshrImm),
            (IntegerOp::And, _) => (Op::And, Op::AndImm),
            (IntegerOp::Or, _) => (Op::Or, Op::OrImm),
            (IntegerOp::Xor, _) => (Op::Xor, Op::XorImm),
        };
        let number = immediate(y).and_then(|number| match op {
            IntegerOp::Sub => number.checked_neg(),
            _ if op.is_shift() => Some(number & if kind == Int { 31 } else { 63 }),
            _ => Some(number),
        });
        let x = self.operand(x, 0)?;
        let (op, y) = match number {
            Some(number) => (with_number, number.cast_unsigned()),
            None => (with_slot, self.operand(y, 1)?),
        };
        self.assembler.op(op, to, x, y)
    }

    pub fn real(
        &mut self,
        to: u16,
        op: RealOp,
        kind: Real,
        x: &Operand,
        y: &Operand,
    ) -> Result<(), Error> {
        let op = match (op, kind) {
            (RealOp::Add, Float) => Op::FloatAdd,
            (RealOp::Sub, Float) => Op::FloatSub,
            (RealOp::Mul, Float) => Op::FloatMul,
            (RealOp::Div, Float) => Op::FloatDiv,
            (RealOp::Rem, Float) => Op::FloatRem,
            (RealOp::Add, Double) => Op::DoubleAdd,
            (RealOp::Sub, Double) => Op::DoubleSub,
            (RealOp::Mul, Double) => Op::DoubleMul,
            (RealOp::Div, Double) => Op::DoubleDiv,
            (RealOp::Rem, Double) => Op::DoubleRem,
        };
        let (x, y) = (self.operand(x, 0)?, self.operand(y, 1)?);
        self.assembler.op(op, to, x, y)
    }

    pub fn divide(
        &mut self,
        to: u16,
        division: Division,
        kind: Integer,
        [x, y]: [&Operand; 2],
        position: Address,
    ) -> Result<(), Error> {
        let op = match (division, kind) {
            (Division::Quotient, Int) => Op::IntDiv,
            (Division::Quotient, Long) => Op::LongDiv,
            (Division::Remainder, _) => Op::Rem,
        };
        let (x, y) = (self.operand(x, 0)?, self.operand(y, 1)?);
        self.throwing(Instruction::new(op, to, x, y), position)
    }

    pub fn unary(&mut self, to: u16, op: Unary, value: &Operand) -> Result<(), Error> {
        const MINUS_ONE: u16 = u16::MAX;
        let (op, number) = match op {
            Unary::Negate(Int) => (Op::IntMulImm, MINUS_ONE),
            Unary::Negate(Long) => (Op::LongMulImm, MINUS_ONE),
            Unary::Not(_) => (Op::XorImm, MINUS_ONE),
            Unary::NegateReal(Float) => (Op::FloatNeg, 0),
            Unary::NegateReal(Double) => (Op::DoubleNeg, 0),
            Unary::Abs(Float) => (Op::FloatAbs, 0),
            Unary::Abs(Double) => (Op::DoubleAbs, 0),
            Unary::Sqrt(Float) => (Op::FloatSqrt, 0),
            Unary::Sqrt(Double) => (Op::DoubleSqrt, 0),
            Unary::IntegerToReal(_, Float) => (Op::LongToFloat, 0),
            Unary::IntegerToReal(_, Double) => (Op::LongToDouble, 0),
            Unary::RealToInteger(Float, Int) => (Op::FloatToInt, 0),
            Unary::RealToInteger(Float, Long) => (Op::FloatToLong, 0),
            Unary::RealToInteger(Double, Int) => (Op::DoubleToInt, 0),
            Unary::RealToInteger(Double, Long) => (Op::DoubleToLong, 0),
            Unary::FloatToDouble => (Op::FloatToDouble, 0),
            Unary::DoubleToFloat => (Op::DoubleToFloat, 0),
            Unary::ToBits(Float) => (Op::SignExtend, 32),
            Unary::ToBits(Double) | Unary::FromBits(_) => (Op::Move, 0),
            Unary::Narrow(_, _, bits) => (Op::SignExtend, 64 - u16::from(bits)),
            Unary::ZeroExtend(_, _, bits) => (Op::ZeroExtend, 64 - u16::from(bits)),
            Unary::SignExtend(..) => return self.assign(to, value),
        };
        let value = self.operand(value, 0)?;
        self.assembler.op(op, to, value, number)
    }
}
