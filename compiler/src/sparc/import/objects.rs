//! Reading, writing, making and testing objects.

use anyhow::Result;
use hotcore::define::LAYOUT;
use hotcore::exec::image::{ARRAY_DATA, Location, Operand, StoreCheck, compress};
use hotcore::frame::FrameSlotKind;
use hotcore::memory::Address;
use hotcore::oops::{BasicType, Shape};

use super::reader::Reader;
use crate::sparc::ir::test::{AT_MOST, EQUAL, UNEQUAL};
use crate::sparc::ir::{Access, Arithmetic, Op, Region, Symbol, Test, Type, Value};

impl Reader<'_> {
    pub fn read(&mut self, from: Location, basic_type: BasicType) -> Value {
        let (access, address) = self.locate(from, basic_type);
        self.load(access, Type::of(FrameSlotKind::of_java(basic_type)), address)
    }

    pub fn write(
        &mut self,
        to: Location,
        ty: BasicType,
        value: Operand,
        check: StoreCheck,
    ) -> Value {
        let ((access, address), value) = (self.locate(to, ty), self.operand(value));
        if let Location::Element { array, .. } = to
            && check != StoreCheck::None
            && self.function.as_integer(value).is_none()
        {
            let array = self.operand(array);
            self.check_store(array, value, check);
        }
        self.emit(Op::Store(access), Type::Void, &[address, value])
    }

    /// Checks a location, and gives its address.
    fn locate(&mut self, location: Location, basic_type: BasicType) -> (Access, Value) {
        match location {
            Location::Field { object, holder, offset } => {
                let region = match self.world.reference_class == Some(holder) {
                    true => Region::Weak,
                    false => Region::Field(compress(holder), offset),
                };
                let object = self.operand(object);
                self.emit(Op::CheckNull, Type::Void, &[object]);
                (Access::new(region, basic_type, offset.into()), object)
            }
            Location::Element { array, index } => {
                // One bytecode serves arrays of both.
                let element =
                    if basic_type == BasicType::Boolean { BasicType::Byte } else { basic_type };
                let access = Access::new(Region::Elements(element), element, ARRAY_DATA as i32);
                let [array, index] = self.operands([array, index]);
                let length = self.length(array);
                self.emit(Op::CheckBounds, Type::Void, &[index, length]);
                let (index, shift) = (self.extend(index), access.kind.size_in_bytes().ilog2());
                let distance = self.shift(Arithmetic::ShiftLeft, index, shift);
                (access, self.add(array, distance))
            }
        }
    }

    /// Only a value of a strict subtype of the elements' class is left to the runtime.
    fn check_store(&mut self, array: Value, value: Value, check: StoreCheck) {
        let (klass, done, null) =
            (self.klass_of(array), self.function.add_block(), self.integer(0));
        if let StoreCheck::UnlessExactly(expected) = check {
            let expected = self.integer(compress(expected));
            self.require(Test::wide(UNEQUAL), klass, expected, done);
            let block = self.block;
            self.function[block].is_cold = true;
        }
        self.require(Test::wide(UNEQUAL), value, null, done);
        let element = self.load_from_klass(BasicType::Long, klass, LAYOUT.element_klass());
        let (element, actual) =
            (self.shift(Arithmetic::ShiftRightLogical, element, 3), self.klass_of(value));
        self.emit(Op::CheckStore, Type::Void, &[array, value, element, actual]);
        self.jump(done, &[]);
        self.block = done;
    }

    pub fn allocate(&mut self, klass: Address, length: Option<Operand>) -> Result<Value> {
        let op = match (self.world.program.image().vm().klass(klass)?.shape()?, compress(klass)) {
            (Shape::Instance { size }, klass) => Op::NewInstance { klass, bytes: size },
            (Shape::Array { shift, .. }, klass) => Op::NewArray { klass, shift },
        };
        let length = length.map(|it| self.operand(it));
        Ok(self.emit(op, Type::Object, length.as_slice()))
    }

    /// The test of whether an object, which is not null, is an instance of a compressed klass.
    pub fn instance_test(&mut self, object: Value, of: u32, is_exact: bool) -> (Test, [Value; 2]) {
        let (klass, zero) = (self.klass_of(object), self.integer(0));
        if !is_exact && self.world.subtypes(of).is_empty() {
            return (Test::wide(UNEQUAL), [zero, zero]);
        }
        let Some(range) = is_exact.then_some(of..=of).or(self.world.range_of_subtypes(of)) else {
            let [table, bit] = [Symbol::Subtypes(of), Symbol::SubtypeBit(of)]
                .map(|it| self.function.constant(Op::Symbol(it), Type::Long));
            let shift = self.world.klass_shift();
            let index = self.shift(Arithmetic::ShiftRightLogical, klass, shift);
            let address = self.add(table, index);
            let bits = self.load_fixed(BasicType::Byte, address, 0);
            return (
                Test::wide(UNEQUAL),
                [self.compute(Arithmetic::And, Type::Long, bits, bit), zero],
            );
        };
        let [first, span] =
            [*range.start(), range.end() - range.start()].map(|it| self.integer(it));
        if range.start() == range.end() {
            return (Test::wide(EQUAL), [klass, first]);
        }
        let distance = self.compute(Arithmetic::Sub, Type::Long, klass, first);
        (Test::wide(AT_MOST).unsigned(), [distance, span])
    }
}
