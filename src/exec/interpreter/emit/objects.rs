//! Reading, writing and making objects.

use super::frame::Emitter;
use crate::exec::image::{
    Arguments, Exception, Location, Operand, Safepoint, StoreCheck, compress,
};
use crate::exec::interpreter::instruction::{Instruction, Op};
use crate::exec::runtime::Error;
use crate::memory::Address;
use crate::oops::BasicType;

/// What loads a type and what stores it: in a field, then in an array.
const fn accesses(basic_type: BasicType) -> [[Op; 2]; 2] {
    use Op::*;

    match basic_type {
        BasicType::Boolean | BasicType::Byte => [[LoadI8, Store8], [ElementI8, SetElement8]],
        BasicType::Char => [[LoadU16, Store16], [ElementU16, SetElement16]],
        BasicType::Short => [[LoadI16, Store16], [ElementI16, SetElement16]],
        BasicType::Int | BasicType::Float => [[LoadI32, Store32], [ElementI32, SetElement32]],
        BasicType::Long | BasicType::Double => [[Load64, Store64], [Element64, SetElement64]],
        BasicType::Object => [[LoadU32, Store32], [ElementU32, SetElement32]],
    }
}

impl Emitter<'_, '_> {
    pub fn load(
        &mut self,
        to: u16,
        from: &Location,
        basic_type: BasicType,
        position: Address,
    ) -> Result<(), Error> {
        let ([load, _], b, c) = self.locate(from, basic_type)?;
        self.throwing(Instruction::new(load, to, b, c), position)
    }

    pub fn store(
        &mut self,
        to: &Location,
        basic_type: BasicType,
        value: &Operand,
        check: StoreCheck,
        position: Address,
    ) -> Result<(), Error> {
        let (([_, store], b, c), value) = (self.locate(to, basic_type)?, self.operand(value, 2)?);
        let store = if check == StoreCheck::None { store } else { Op::SetElementChecked };
        self.throwing(Instruction::new(store, value, b, c), position)
    }

    /// What loads and stores a location, and their operands `b` and `c`.
    fn locate(
        &mut self,
        at: &Location,
        basic_type: BasicType,
    ) -> Result<([Op; 2], u16, u16), Error> {
        let [in_field, in_array] = accesses(basic_type);
        Ok(match at {
            Location::Field { object, offset, .. } => {
                self.largest_offset = self.largest_offset.max(*offset);
                (in_field, self.operand(object, 0)?, *offset)
            }
            Location::Element { array, index } => {
                (in_array, self.operand(array, 0)?, self.operand(index, 1)?)
            }
        })
    }

    pub fn new_instance(
        &mut self,
        to: u16,
        klass: Address,
        safepoint: Safepoint<'_>,
    ) -> Result<(), Error> {
        self.assembler.wide(Op::NewInstance, to, compress(klass))?;
        self.safepoint(safepoint, None)
    }

    pub fn new_array(
        &mut self,
        to: u16,
        klass: Address,
        length: &Operand,
        safepoint: Safepoint<'_>,
    ) -> Result<(), Error> {
        let length = self.operand(length, 0)?;
        self.assembler.op(Op::NewArray, to, length, 0)?;
        self.safepoint(safepoint, None)?;
        self.assembler.wide(Op::Klass, 0, compress(klass))
    }

    pub fn new_exception(
        &mut self,
        to: u16,
        exception: Exception,
        arguments: Arguments<'_>,
        safepoint: Safepoint<'_>,
    ) -> Result<(), Error> {
        for (index, argument) in arguments.enumerate() {
            self.assign(self.scratch(index), &argument?)?;
        }
        self.assembler.op(Op::NewException, to, exception as u16, self.scratch(0))?;
        self.safepoint(safepoint, None)
    }
}
