//! The bodies of native methods. The commonest leave only their rare cases to the runtime.

use hotcore::define::LAYOUT;
use hotcore::exec::image::machine_code::abi::Word;
use hotcore::exec::image::{ARRAY_DATA, Method, compress};
use hotcore::kind::SparcKind;
use hotcore::memory::Address;
use hotcore::oops::{BasicType, Shape};

use super::builder::Builder;
use crate::sparc::ir::test::{AT_LEAST, AT_MOST, EQUAL, LESS, UNEQUAL};
use crate::sparc::ir::{
    Access, Arithmetic, Block, Callee, Exit, Function, Op, Region, Test, Type, Value,
};

impl Builder<'_> {
    pub fn native(mut self, method: &Method<'_>) -> Function {
        let (parameters, runtime) = (self.parameters().to_vec(), self.function.add_block());
        match (method.name.to_string().as_str(), &parameters[..]) {
            ("java.lang.Object.getClass", &[object]) => self.get_class(object),
            ("java.lang.Object.hashCode" | "java.lang.System.identityHashCode", &[object]) => {
                self.assigned_hash(object, runtime);
            }
            ("java.lang.System.arraycopy", &[source, from, target, to, count]) => {
                self.copy_within_class([(source, from), (target, to)], count, runtime);
            }
            _ => self.jump(runtime, &[]),
        }
        self.block = runtime;
        let ty = Type::of(method.signature.result());
        let result = self.emit(Op::Call(Callee::Native(method.index)), ty, &parameters);
        self.leave(Exit::Return, result);
        self.function
    }

    /// The clone of one of the image's arrays, which is how an array's literal is made.
    pub fn copy_constant_array(&mut self, original: Value) -> Option<Value> {
        let Op::Image(at) = self.function[original].op else { return None };
        let vm = self.world.program.image().vm();
        let object = vm.object(Address::new(at.cast_unsigned())).ok()?;
        let (klass, length) = (object.klass(), object.as_array().ok()??.len());
        let Ok(Shape::Array { shift, .. }) = klass.shape() else { return None };
        let [length, header, bytes] =
            [length.into(), ARRAY_DATA as i64, i64::from(length) << shift]
                .map(|it| self.integer(it));
        let copy = self.emit(
            Op::NewArray { klass: compress(klass.address()), shift },
            Type::Object,
            &[length],
        );
        let [to, from] = [copy, original].map(|it| self.add(it, header));
        self.emit(Op::Call(Callee::Routine(Word::Move)), Type::Void, &[to, from, bytes]);
        Some(copy)
    }

    fn get_class(&mut self, object: Value) {
        let klass = self.klass_of(object);
        let mirror = self.load_from_klass(BasicType::Long, klass, LAYOUT.java_mirror());
        let mut mirror = self.in_heap(mirror);
        if LAYOUT.oop_handle_size().is_ok() {
            let handled = self.load_fixed(BasicType::Long, mirror, 0);
            mirror = self.in_heap(handled);
        }
        self.leave(Exit::Return, mirror);
    }

    fn assigned_hash(&mut self, object: Value, otherwise: Block) {
        self.function[otherwise].is_cold = true;
        let (zero, mask) = (self.integer(0), self.integer((1_i64 << LAYOUT.mark_hash_bits()) - 1));
        self.require(Test::wide(UNEQUAL), object, zero, otherwise);
        let mark = Access::new(Region::Marks, BasicType::Long, LAYOUT.mark() as i32);
        let mark = self.load(mark, Type::Long, object);
        let hash = self.shift(Arithmetic::ShiftRightLogical, mark, LAYOUT.mark_hash_shift() as i64);
        let hash = self.compute(Arithmetic::And, Type::Long, hash, mask);
        self.require(Test::wide(UNEQUAL), hash, zero, otherwise);
        let hash = self.emit(Op::Truncate, Type::Int, &[hash]);
        self.leave(Exit::Return, hash);
    }

    /// A copy that lies within two arrays of one class. Each side is an object and an index.
    fn copy_within_class(&mut self, sides: [(Value, Value); 2], count: Value, otherwise: Block) {
        self.function[otherwise].is_cold = true;
        let zero = self.integer(0);
        let [klass, other] = sides.map(|(object, _)| {
            self.require(Test::wide(UNEQUAL), object, zero, otherwise);
            self.klass_of(object)
        });
        self.require(Test::wide(EQUAL), klass, other, otherwise);
        // An array's is negative, and its low bits are the shift of an index.
        const { assert!(LAYOUT.helper_element_size_shift() == 0) };
        let helper = self.load_from_klass(BasicType::Int, klass, LAYOUT.layout_helper());
        self.require(Test::wide(LESS), helper, zero, otherwise);
        let signs = sides
            .iter()
            .fold(count, |signs, it| self.compute(Arithmetic::Or, Type::Int, signs, it.1));
        self.require(Test::word(AT_LEAST), signs, zero, otherwise);
        for (array, start) in sides {
            let (end, length) =
                (self.compute(Arithmetic::Add, Type::Int, start, count), self.length(array));
            self.require(Test::word(AT_MOST).unsigned(), end, length, otherwise);
        }
        let [from, to, bytes] = [sides[0].1, sides[1].1, count].map(|elements| {
            let elements = self.extend(elements);
            self.emit(
                Op::Shift(Arithmetic::ShiftLeft, SparcKind::Xword),
                Type::Long,
                &[elements, helper],
            )
        });
        let header = self.integer(ARRAY_DATA as i64);
        let [from, to] = [(sides[0].0, from), (sides[1].0, to)].map(|(array, distance)| {
            let data = self.add(array, header);
            self.add(data, distance)
        });
        let done = self.emit(Op::Call(Callee::Routine(Word::Move)), Type::Void, &[to, from, bytes]);
        self.leave(Exit::Return, done);
    }
}
