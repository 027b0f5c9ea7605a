//! The ends of blocks.

use hotcore::exec::image::machine_code::{Action, Source};

use super::objects::ALWAYS_TRAP;
use super::selector::Selector;
use crate::sparc::instruction::{Alu, Instruction, Register, Role, Transfer};
use crate::sparc::ir::{Exit, Op, Type, Value};
use crate::sparc::machine::steps::{End, Step};

impl Selector<'_> {
    /// `table` is the offset of the block's jump table, if it has one.
    pub fn exit(&mut self, table: Option<u32>) {
        self.finish_null_check();
        let data = &self.function[self.block];
        let restore =
            |result| Step::of([Instruction::compute(Alu::Restore, result, 0, Register::OUT)]);
        let (end, step) = match (&data.exit, &data.operands[..]) {
            (Exit::Catch, _) => return self.current().end = End::Catch,
            (Exit::Jump, arguments) => {
                let parameters = &self.function[data.targets[0]].parameters;
                self.current().arguments = arguments
                    .iter()
                    .zip(parameters)
                    .map(|(&it, &phi)| self.argument(it, phi))
                    .collect();
                (End::Jump, Step::default())
            }
            (&Exit::Branch(test), &[x, y]) => {
                let condition = self.condition(test, x, y);
                (
                    End::Branch,
                    Step::of([Instruction::Branch {
                        condition,
                        annuls: false,
                        is_likely: false,
                        distance: 0,
                    }]),
                )
            }
            (Exit::Table(choices), &[index]) => {
                let offset = table.expect("each table has its place");
                let (table, index) =
                    (self.constant(Op::Code(offset.into()), Type::Long), self.register(index));
                let (distance, target) =
                    (self.compute(Alu::Sllx, index, 2), self.temporary(Type::Long));
                self.emit(Instruction::memory(Transfer::Lduw, table, distance, target));
                let jump = Instruction::compute(Alu::Jmpl, Register::CODE, target, Register::ZERO);
                (End::Table(offset, choices.clone()), Step::of([jump]))
            }
            (&Exit::ReturnSlot(ty), &[value]) if ty != Type::Long => {
                (End::Return, restore(self.encode_slot(value, ty)))
            }
            (Exit::Return | Exit::ReturnSlot(_), &[value])
                if !self.function[value].ty.is_float() =>
            {
                (End::Return, restore(self.own(value)))
            }
            (Exit::Return | Exit::ReturnSlot(_), result) => {
                let fixed =
                    result.iter().map(|&it| (self.own(it), Register::FLOAT, Role::Reads)).collect();
                (End::Return, Step { fixed, ..restore(Register::ZERO) })
            }
            (Exit::Throw(frames), exception) => {
                let action = |[exception, _]: [Source; 2]| Action::Throw { exception };
                let trap = self.trap((Some(frames.clone()), 0), exception, None, action);
                (End::Stop, Step { trap, ..Step::of([ALWAYS_TRAP]) })
            }
            // With no site the trap is fatal.
            _ => (End::Stop, Step::of([ALWAYS_TRAP])),
        };
        self.push(step);
        self.current().end = end;
    }

    /// An object that becomes an address inside itself is copied, so that no register is both.
    fn argument(&mut self, value: Value, parameter: Value) -> Register {
        let from = self.own(value);
        if (self.function[value].ty, self.function[parameter].ty) != (Type::Object, Type::Interior)
        {
            return from;
        }
        let to = self.temporary(Type::Interior);
        self.emit(Instruction::copy(from, to));
        to
    }
}
