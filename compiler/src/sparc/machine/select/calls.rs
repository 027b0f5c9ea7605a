//! Calls, parameters and the slots by which values pass to and from the runtime.
//!
//! A method takes its first six integers and references in `%o0` to `%o5`, its first eight floats in
//! the first pairs of float registers, and the rest in its caller's frame. For the routines that code
//! calls, C's rules come to the same.

use hotcore::exec::image::machine_code::Action;
use hotcore::exec::image::machine_code::abi::{EXCEPTION, RESULT, STACK_BIAS, Word};
use hotcore::kind::SparcKind;

use super::objects::{IF_ZERO, transfer_for};
use super::selector::{Selector, own_register};
use crate::sparc::instruction::{Alu, Condition, Instruction, Operand, Register, Role, Transfer};
use crate::sparc::ir::{Callee, Exit, Function, Op, Type, Value};
use crate::sparc::machine::steps::{C_FRAME_BYTES, Step, WINDOW_BYTES, in_frame, set, transfer};

const INTEGER_ARGUMENTS: usize = 6;
const FLOAT_ARGUMENTS: usize = 8;

/// The register of each argument, counted from `integers`, or else its offset in the caller's frame.
fn places(
    function: &Function,
    arguments: &[Value],
    integers: Register,
) -> Vec<Result<Register, i32>> {
    let mut free = [(integers, 0..INTEGER_ARGUMENTS), (Register::FLOAT, 0..FLOAT_ARGUMENTS)];
    let mut offsets = (WINDOW_BYTES..).step_by(8);
    let place = |&argument: &Value| {
        let (first, free) = &mut free[usize::from(function[argument].ty.is_float())];
        free.next().map(|it| first.plus(it)).ok_or_else(|| offsets.next().unwrap_or_default())
    };
    arguments.iter().map(place).collect()
}

impl Selector<'_> {
    pub fn receive_parameters(&mut self) {
        let (function, parameters) = (self.function, &self.function[Function::ENTRY].parameters);
        self.push(Step::default());
        for (&parameter, place) in parameters.iter().zip(places(function, parameters, Register::IN))
        {
            let (to, is_float) = (own_register(parameter), function[parameter].ty.is_float());
            match place {
                Ok(register) => self.current().steps[0].fixed.push((to, register, Role::Writes)),
                Err(offset) => {
                    self.push(Step::of(in_frame(Register::FRAME, offset, to, is_float, false)))
                }
            }
        }
    }

    fn reserve(&mut self, bytes: i32) {
        self.routine.outgoing_bytes = self.routine.outgoing_bytes.max(Some(bytes));
    }

    pub fn call(&mut self, value: Value, callee: Callee) {
        let (function, node) = (self.function, &self.function[value]);
        let mut step = Step { calls: true, ..Step::default() };
        let link = |base, offset| Instruction::compute(Alu::Jmpl, base, offset, Register::LINK);
        match (callee, node.operands.split_last()) {
            (Callee::Method(method), _) => {
                self.pass(&node.operands, &mut step);
                (step.callee, step.instructions) =
                    (Some(method), [Instruction::Call { distance: 0 }][..].into());
            }
            (Callee::Selected(_), Some((&offset, arguments))) => {
                self.pass(arguments, &mut step);
                step.instructions.push(link(Register::CODE, self.register(offset)));
            }
            _ => {
                match callee {
                    Callee::Native(method) => self.pass_slots(method, &node.operands, &mut step),
                    _ => self.pass(&node.operands, &mut step),
                }
                let routine =
                    if let Callee::Routine(routine) = callee { routine } else { Word::Native };
                self.reserve(C_FRAME_BYTES);
                step.instructions.push(Instruction::memory(
                    Transfer::Ldx,
                    Register::HEAP,
                    routine.offset(),
                    Register::SCRATCH,
                ));
                step.instructions.push(link(Register::SCRATCH, Register::ZERO));
            }
        }
        if node.op.can_throw() {
            step.trap =
                self.trap((node.frames.clone(), step.instructions.len() - 1), &[], None, |_| {
                    Action::Call
                });
        }
        let is_slot = matches!(callee, Callee::Native(_))
            && !matches!(node.ty, Type::Int | Type::Long | Type::Void);
        let result = if is_slot { self.temporary(Type::Long) } else { own_register(value) };
        if node.ty != Type::Void {
            let register = if node.ty.is_float() && !is_slot {
                Register::FLOAT
            } else {
                Register(RESULT.into())
            };
            step.fixed.push((result, register, Role::Writes));
        }
        let data = &function[self.block];
        let is_covered = data.exit == Exit::Catch && data.body.last() == Some(&value);
        if is_covered
            && let Some(&caught) =
                function[data.targets[1]].body.iter().find(|&&it| function[it].op == Op::Caught)
        {
            step.fixed.push((own_register(caught), Register(EXCEPTION.into()), Role::Writes));
        }
        self.push(step);
        self.forget_constants();
        if is_slot {
            // A covered call ends its block, and the block after it is still empty.
            let block = self.block;
            self.block = if is_covered { data.targets[0] } else { block };
            self.decode_slot(result, node.ty, own_register(value));
            self.block = block;
        }
    }

    fn pass(&mut self, arguments: &[Value], call: &mut Step) {
        self.reserve(WINDOW_BYTES);
        for (&argument, place) in
            arguments.iter().zip(places(self.function, arguments, Register::OUT))
        {
            match place {
                Ok(register) => call.fixed.push((self.own(argument), register, Role::Reads)),
                Err(offset) => {
                    let (from, is_float) =
                        (self.register(argument), self.function[argument].ty.is_float());
                    self.push(Step::of(in_frame(Register::STACK, offset, from, is_float, true)));
                    self.reserve(offset + 8);
                }
            }
        }
    }

    fn pass_slots(&mut self, method: u16, arguments: &[Value], call: &mut Step) {
        let kinds = self.world.method(method).signature.parameters();
        for ((&argument, kind), offset) in
            arguments.iter().zip(kinds).zip((C_FRAME_BYTES..).step_by(8))
        {
            let slot = self.encode_slot(argument, Type::of(kind));
            self.push(Step::of(in_frame(Register::STACK, offset, slot, false, true)));
            self.reserve(offset + 8);
        }
        let (slots, index) = (
            self.compute(Alu::Add, Register::STACK, STACK_BIAS + C_FRAME_BYTES),
            self.temporary(Type::Long),
        );
        self.push(Step::of(set(method.into(), index)));
        call.fixed.extend([
            (slots, Register::OUT, Role::Reads),
            (index, Register::OUT.plus(1), Role::Reads),
        ]);
    }

    pub fn read_slot(&mut self, value: Value, slots: Value, index: u16) {
        let (ty, slots, to) = (self.function[value].ty, self.register(slots), own_register(value));
        let offset = 8 * (i32::from(index) + 1) - ty.kind().size_in_bytes() as i32;
        let read = if ty == Type::Object { self.temporary(Type::Long) } else { to };
        self.push(Step::of(transfer(transfer_for(ty.kind(), true, false), slots, offset, read)));
        if ty == Type::Object {
            self.decode_slot(read, ty, to);
        }
    }

    pub fn encode_slot(&mut self, value: Value, ty: Type) -> Register {
        let (from, to) = (self.register(value), self.temporary(Type::Long));
        match ty {
            Type::Int => return self.compute(Alu::Sra, from, 0),
            Type::Float => {
                self.reinterpret(from, true, SparcKind::Word, to);
                return self.compute(Alu::Srl, to, 0);
            }
            Type::Double => self.reinterpret(from, true, SparcKind::Xword, to),
            Type::Object => self.keeping_null(
                from,
                [(Alu::Sub, Register::HEAP.into()), (Alu::Srlx, 3.into())],
                to,
            ),
            _ => return from,
        }
        to
    }

    fn decode_slot(&mut self, slot: Register, ty: Type, to: Register) {
        match ty {
            Type::Object => self.keeping_null(
                slot,
                [(Alu::Sllx, 3.into()), (Alu::Add, Register::HEAP.into())],
                to,
            ),
            _ => self.reinterpret(slot, false, ty.kind(), to),
        }
    }

    fn keeping_null(&mut self, from: Register, [first, second]: [(Alu, Operand); 2], to: Register) {
        self.push(Step::of([
            Instruction::compute(first.0, from, first.1, to),
            Instruction::compute(second.0, to, second.1, to),
            Instruction::MoveIf {
                condition: Condition::Register(from, IF_ZERO),
                from: 0.into(),
                to,
            },
        ]));
    }
}
