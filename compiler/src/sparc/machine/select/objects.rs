//! Loads, stores, checks and allocation. Each slow case is a trap.

use hotcore::config::tables::SPARC_11;
use hotcore::exec::Exception;
use hotcore::exec::image::machine_code::abi::{TRAP, Word};
use hotcore::exec::image::machine_code::{Action, Source};
use hotcore::exec::image::{ARRAY_DATA, ARRAY_LENGTH, KLASS};
use hotcore::kind::SparcKind;
use smallvec::SmallVec;

use super::conditions::integer_condition;
use super::selector::{Selector, own_register};
use crate::sparc::data::Data;
use crate::sparc::instruction::{
    Alu, Codes, Condition, Instruction, Operand, Register, Role, Transfer, fits,
};
use crate::sparc::ir::test::{AT_LEAST, EQUAL, GREATER, UNEQUAL};
use crate::sparc::ir::{Access, Arithmetic, Frames, Op, Region, Test, Type, Value};
use crate::sparc::machine::steps::{Instructions, Step, Trap, second_operand};

const UNLOCKED: i64 = SPARC_11.constant("markOopDesc::unlocked_value");
/// The `rcond` field of a test for zero.
pub const IF_ZERO: u8 = 1;

pub const fn transfer_for(kind: SparcKind, is_signed: bool, stores: bool) -> Transfer {
    let [store, signed, unsigned] = match kind {
        SparcKind::Byte => [Transfer::Stb, Transfer::Ldsb, Transfer::Ldub],
        SparcKind::Hword => [Transfer::Sth, Transfer::Ldsh, Transfer::Lduh],
        SparcKind::Word => [Transfer::Stw, Transfer::Ldsw, Transfer::Lduw],
        SparcKind::Single => [Transfer::Stf, Transfer::Ldf, Transfer::Ldf],
        SparcKind::Double => [Transfer::Stdf, Transfer::Lddf, Transfer::Lddf],
        _ => [Transfer::Stx, Transfer::Ldx, Transfer::Ldx],
    };
    match (stores, is_signed) {
        (true, _) => store,
        (_, true) => signed,
        _ => unsigned,
    }
}

/// Asks the runtime, if a test held of the last comparison.
pub const fn trap_if(test: Test) -> Instruction {
    let codes = if matches!(test.kind, SparcKind::Word) { Codes::Icc } else { Codes::Xcc };
    Instruction::Trap { codes, condition: integer_condition(test), number: TRAP }
}

pub const ALWAYS_TRAP: Instruction = trap_if(Test::wide(UNEQUAL | EQUAL));

impl Selector<'_> {
    /// A site whose `action` is made of the sources of up to two operands, and the place of any result.
    pub fn trap(
        &mut self,
        (frames, at): (Option<Frames>, usize),
        operands: &[Value],
        result: Option<Register>,
        action: impl FnOnce([Source; 2]) -> Action,
    ) -> Option<Trap> {
        let (mut registers, mut sources) = (SmallVec::from_iter(result), [Source::Constant(0); 2]);
        for (source, &operand) in sources.iter_mut().zip(operands) {
            *source = match self.op_of(operand) {
                Op::Integer(it) => Source::Constant(it as u32),
                Op::Image(it) => Source::Constant((it / 8) as u32),
                _ => {
                    registers.push(self.register(operand));
                    Source::Register(registers.len() as u8 - 1)
                }
            };
        }
        Some(Trap { action: action(sources), registers, frames: frames.unwrap_or_default(), at })
    }

    pub fn failure(
        &mut self,
        check: Value,
        exception: Exception,
        operands: &[Value],
        at: usize,
    ) -> Option<Trap> {
        let frames = self.function[check].frames.clone();
        self.trap((frames, at), operands, None, |operands| Action::Fail { exception, operands })
    }

    /// Makes the check for null that no access has made.
    pub fn finish_null_check(&mut self) {
        if let Some(check) = self.unchecked.take() {
            let object = self.register(self.function[check].operands[0]);
            let trap = self.failure(check, Exception::NullPointer, &[], 0);
            self.push(Step {
                trap,
                ..Step::of([Instruction::memory(Transfer::Ldub, object, 0, Register::ZERO)])
            });
        }
    }

    pub fn access(&mut self, value: Value, access: Access) {
        let (function, operands) = (self.function, &self.function[value].operands);
        let check = self
            .unchecked
            .take_if(|it| function[*it].operands[0] == operands[0] && access.offset >= 0);
        // The load of another object's field neither traps nor shows.
        if operands.len() > 1
            || !matches!(access.region, Region::Field(..))
            || function[operands[0]].ty != Type::Object
        {
            self.finish_null_check();
        }
        let trap = check.and_then(|it| self.failure(it, Exception::NullPointer, &[], 0));
        let (base, offset) = self.address(operands[0], access.offset.into());
        let (op, register) = match operands.get(1) {
            Some(&stored) => (transfer_for(access.kind, true, true), self.register(stored)),
            None => (
                transfer_for(
                    access.kind,
                    access.is_signed && !self.takes_mask(value, access),
                    false,
                ),
                own_register(value),
            ),
        };
        self.push(Step { trap, ..Step::of([Instruction::memory(op, base, offset, register)]) });
    }

    /// Has a load stand for its only user, if that clears the sign which the load would extend.
    fn takes_mask(&mut self, load: Value, access: Access) -> bool {
        let (function, bits) = (self.function, access.kind.size_in_bits().min(32));
        let clears = |&it: &Value| match function[it].op {
            Op::Shift(Arithmetic::ShiftRightLogical, SparcKind::Word)
                if access.kind == SparcKind::Word =>
            {
                function[it].operands[0] == load
                    && function.as_integer(function[it].operands[1]) == Some(0)
            }
            _ => function.as_binary_with(it, Arithmetic::And) == Some((load, (1 << bits) - 1)),
        };
        let is_narrow = access.kind.is_integer()
            && access.kind != SparcKind::Xword
            && self.uses[load.index()] == 1;
        let later =
            function[self.block].body.iter().copied().skip_while(|&it| is_narrow && it != load);
        let mask = later.take(if is_narrow { 16 } else { 0 }).find(clears);
        self.aliases.extend(mask.map(|it| (it, own_register(load))));
        mask.is_some()
    }

    fn address(&mut self, address: Value, offset: i64) -> (Register, Operand) {
        let is_near = self.homes[address.index()] == self.block;
        match (self.op_of(address), self.function.as_binary(address, Arithmetic::Add)) {
            (Op::Image(start), _) => {
                let low = if fits(start + offset, 13) {
                    start + offset
                } else {
                    (start + offset) & 0xfff
                };
                (self.constant(Op::Image(start + offset - low), Type::Long), (low as i32).into())
            }
            // Outside a loop, it is shorter to add the index to the code's address than the table's offset.
            (_, Some((table, index)))
                if is_near
                    && self.cfg.depth(self.block) == 0
                    && let Op::Code(start) = self.op_of(table)
                    && fits(start + offset, 13) =>
            {
                let index = self.register(index);
                (self.compute(Alu::Add, Register::CODE, index), ((start + offset) as i32).into())
            }
            (_, Some((base, index))) if offset == 0 && is_near => {
                (self.register(base), self.operand(index))
            }
            _ if fits(offset, 13) => (self.register(address), (offset as i32).into()),
            _ => (self.register(address), self.constant(Op::Integer(offset), Type::Long).into()),
        }
    }

    /// For null it reads the zeros among the code's constants.
    pub fn load_or_zero(&mut self, value: Value, access: Access) {
        let object = self.function[value].operands[0];
        let base = self.or_zeros.get(&(self.block, object)).copied().unwrap_or_else(|| {
            let (from, to) = (self.register(object), self.temporary(Type::Interior));
            let condition = Condition::Register(from, IF_ZERO).negated();
            self.push(Step::of([
                Instruction::compute(Alu::Add, Register::CODE, Data::ZEROS, to),
                Instruction::MoveIf { condition, from: from.into(), to },
            ]));
            to
        });
        self.or_zeros.insert((self.block, object), base);
        let op = transfer_for(access.kind, access.is_signed, false);
        self.emit(Instruction::memory(op, base, access.offset, own_register(value)));
    }

    pub fn check_bounds(&mut self, check: Value) {
        let operands = &self.function[check].operands;
        let (test, [mut x, mut y]) = (Test::word(AT_LEAST).unsigned(), [operands[0], operands[1]]);
        let swaps = self.immediate(x, 13).is_some();
        if swaps {
            (x, y) = (y, x);
        }
        let compare =
            Instruction::compute(Alu::Subcc, self.register(x), self.operand(y), Register::ZERO);
        let trap = self.failure(check, Exception::IndexOutOfBounds, operands, 1);
        self.push(Step {
            trap,
            ..Step::of([compare, trap_if(if swaps { test.swapped() } else { test })])
        });
    }

    pub fn check_store(&mut self, check: Value) {
        let node = &self.function[check];
        let [x, y] = [2, 3].map(|it| self.register(node.operands[it]));
        let action = |[array, value]: [Source; 2]| Action::CheckStore { array, value };
        let trap = self.trap((node.frames.clone(), 1), &node.operands, None, action);
        let compare = Instruction::compute(Alu::Subcc, x, y, Register::ZERO);
        self.push(Step { trap, ..Step::of([compare, trap_if(Test::wide(UNEQUAL))]) });
    }

    pub fn new_exception(&mut self, value: Value, exception: Exception) {
        let (node, to) = (&self.function[value], own_register(value));
        let action = |operands| Action::NewException { exception, operands, result: 0 };
        let mut trap = self.trap((node.frames.clone(), 0), &node.operands, Some(to), action);
        // No instruction sets the result, so it has a register of its own choice.
        let result = Register::OUT;
        trap.iter_mut().for_each(|it| it.registers[0] = result);
        self.push(Step {
            trap,
            fixed: vec![(to, result, Role::Writes)],
            ..Step::of([ALWAYS_TRAP])
        });
    }

    /// The heap's free part is all zeros, so only the header is written.
    pub fn allocate(&mut self, value: Value) {
        let (node, object) = (&self.function[value], own_register(value));
        let (klass, size) = match node.op {
            Op::NewArray { klass, shift } => (klass, self.array_bytes(node.operands[0], shift)),
            Op::NewInstance { klass, bytes } => (klass, Err(bytes.into())),
            other => unreachable!("{other:?} allocates nothing"),
        };
        let [mark, narrow_klass] =
            [UNLOCKED, klass.into()].map(|it| self.constant(Op::Integer(it), Type::Long));
        let length = node.operands.first().map(|&it| self.register(it));
        let (end, word) = (self.temporary(Type::Long), |op, word: Word, to| {
            Instruction::memory(op, Register::HEAP, word.offset(), to)
        });

        let mut all = Instructions::from_iter([word(Transfer::Ldx, Word::Top, object)]);
        let size = size.map_or_else(|bytes| second_operand(bytes, &mut all), Operand::from);
        all.extend([
            Instruction::compute(Alu::Add, object, size, end),
            word(Transfer::Ldx, Word::Limit, Register::SCRATCH),
            Instruction::compute(Alu::Subcc, end, Register::SCRATCH, Register::ZERO),
            trap_if(Test::wide(GREATER).unsigned()),
        ]);
        let trap = self.trap(
            (node.frames.clone(), all.len() - 1),
            &node.operands,
            Some(object),
            |[operand, _]| match length {
                Some(_) => Action::NewArray { klass, length: operand, result: 0 },
                None => Action::NewInstance { klass, result: 0 },
            },
        );
        all.push(Instruction::memory(Transfer::Stx, object, 0, mark));
        all.push(Instruction::memory(Transfer::Stw, object, KLASS as i32, narrow_klass));
        all.extend(
            length.map(|it| Instruction::memory(Transfer::Stw, object, ARRAY_LENGTH as i32, it)),
        );
        all.push(word(Transfer::Stx, Word::Top, end));
        self.push(Step { trap, ..Step::of(all) });
    }

    /// In a register, or else as a number. With no sign, a negative length is more than a heap holds.
    fn array_bytes(&mut self, length: Value, shift: u8) -> Result<Register, i64> {
        let rounded_header = ARRAY_DATA as i32 + 7;
        if let Some(length @ 0..0x100_0000) = self.function.as_integer(length) {
            return Err(((length << shift) + i64::from(rounded_header)) & !7);
        }
        let length = self.register(length);
        let mut bytes = self.compute(Alu::Srl, length, 0);
        if shift > 0 {
            bytes = self.compute(Alu::Sllx, bytes, i32::from(shift));
        }
        let bytes = self.compute(Alu::Add, bytes, rounded_header);
        Ok(self.compute(Alu::Andn, bytes, 7))
    }
}
