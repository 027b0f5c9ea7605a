//! Appending values to a function, and the reads of headers that many operations share.

use hotcore::exec::image::KLASS;
use hotcore::kind::SparcKind;
use hotcore::oops::BasicType;

use crate::sparc::ir::{
    Access, Arithmetic, Block, Exit, Frames, Function, Op, Region, Test, Type, Value,
};
use crate::sparc::world::World;

pub struct Builder<'w> {
    pub world: &'w World<'w>,
    pub function: Function,
    pub block: Block,
    /// Those of what can throw.
    pub frames: Frames,
}

impl<'w> Builder<'w> {
    pub fn new(world: &'w World<'w>, parameters: impl IntoIterator<Item = Type>) -> Self {
        let mut function = Function::new();
        parameters.into_iter().for_each(|ty| _ = function.add_parameter(Function::ENTRY, ty));
        Self { world, function, block: Function::ENTRY, frames: Frames::default() }
    }

    pub fn parameters(&self) -> &[Value] {
        &self.function[Function::ENTRY].parameters
    }

    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let value = self.function.append(self.block, op, ty, operands);
        self.function[value].frames = op.can_throw().then(|| self.frames.clone());
        value
    }

    pub fn integer(&mut self, value: impl Into<i64>) -> Value {
        self.function.integer(value.into())
    }

    pub fn compute(&mut self, op: Arithmetic, ty: Type, x: Value, y: Value) -> Value {
        self.emit(Op::Compute(op), ty, &[x, y])
    }

    pub fn add(&mut self, x: Value, y: Value) -> Value {
        self.function.append_wide(self.block, Arithmetic::Add, x, y)
    }

    pub fn shift(&mut self, op: Arithmetic, x: Value, distance: impl Into<i64>) -> Value {
        let distance = self.integer(distance);
        self.emit(Op::Shift(op, SparcKind::Xword), Type::Long, &[x, distance])
    }

    /// An `Int` as a `Long`.
    pub fn extend(&mut self, int: Value) -> Value {
        self.emit(Op::Extend(SparcKind::Word), Type::Long, &[int])
    }

    pub fn load(&mut self, access: Access, ty: Type, address: Value) -> Value {
        self.emit(Op::Load(access), ty, &[address])
    }

    /// Reads what never changes. `Object` stands for a word with no sign.
    pub fn load_fixed(&mut self, basic_type: BasicType, address: Value, offset: i32) -> Value {
        self.load(Access::new(Region::Fixed, basic_type, offset), Type::Long, address)
    }

    /// The compressed klass of an object that is not null.
    pub fn klass_of(&mut self, object: Value) -> Value {
        self.load_fixed(BasicType::Object, object, KLASS as i32)
    }

    /// Where an address of the image lies in the heap.
    pub fn in_heap(&mut self, address: Value) -> Value {
        let heap = self.function.constant(Op::Image(0), Type::Long);
        self.add(heap, address)
    }

    /// Reads a field of a compressed klass.
    pub fn load_from_klass(&mut self, basic_type: BasicType, klass: Value, offset: u64) -> Value {
        let address = self.shift(Arithmetic::ShiftLeft, klass, 3);
        let address = self.in_heap(address);
        self.load_fixed(basic_type, address, offset as i32)
    }

    pub fn length(&mut self, array: Value) -> Value {
        self.emit(Op::CheckNull, Type::Void, &[array]);
        self.load(Access::LENGTH, Type::Int, array)
    }

    /// Goes on if the test holds, and else to a block with no parameters.
    pub fn require(&mut self, test: Test, x: Value, y: Value, otherwise: Block) {
        let next = self.function.add_block();
        self.function.end(self.block, Exit::Branch(test), &[x, y], &[next, otherwise]);
        self.block = next;
    }

    pub fn jump(&mut self, to: Block, arguments: &[Value]) {
        self.function.jump(self.block, to, arguments);
    }

    /// Ends the method with a value, which is left out if it is void.
    pub fn leave(&mut self, exit: Exit, value: Value) {
        let count = usize::from(self.function[value].ty != Type::Void);
        self.function.end(self.block, exit, &[value][..count], &[]);
    }

    pub fn cold_block(&mut self) -> Block {
        let block = self.function.add_block();
        self.function[block].is_cold = true;
        block
    }
}
