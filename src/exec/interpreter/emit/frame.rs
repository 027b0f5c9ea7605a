//! Where a method's values are: in its slots, in scratch slots, or in its instructions.

use super::assembler::Assembler;
use crate::exec::image::{Constant, Graph, Operand, Safepoint, Variable, compress};
use crate::exec::interpreter::code::SCRATCH;
use crate::exec::interpreter::instruction::{Instruction, Op};
use crate::exec::runtime::{Error, pair};
use crate::memory::Address;

// A slot's offset has 16 bits, and up to 256 arguments follow the slots. So has a label.
static_assertions::const_assert!(8 * (Graph::MAX_SLOTS + SCRATCH + 1 + 256) <= u16::MAX as usize);
static_assertions::const_assert!(2 * Graph::MAX_IDS <= u16::MAX as usize);

/// The slots to and from which values go on one edge.
pub(super) type SlotMoves = heapless::Vec<(u16, u16), 1024>;

/// The method that is being written. A slot is given as its offset in bytes.
pub(super) struct Emitter<'p, 'm> {
    pub assembler: Assembler<'p, 'm>,
    /// Empty between statements. It is large, so all methods share it.
    pub moves: &'p mut SlotMoves,
    slots: usize,
    /// The most arguments that it passes.
    pub most_arguments: usize,
    /// Of any field that it uses.
    pub largest_offset: u16,
}

/// The slot that holds an operand, if any does.
pub(super) const fn slot_of(operand: &Operand) -> Option<u16> {
    match operand {
        Operand::Variable(it) | Operand::Constant(_, Some(it)) => Some(8 * it.slot),
        Operand::Constant(_, None) => None,
    }
}

/// An integer constant that fits in an instruction.
pub(super) fn immediate(operand: &Operand) -> Option<i16> {
    match *operand {
        Operand::Constant(Constant::Int(value), _) => value.try_into().ok(),
        Operand::Constant(Constant::Long(value), _) => value.try_into().ok(),
        _ => None,
    }
}

impl<'p, 'm> Emitter<'p, 'm> {
    pub const fn new(
        assembler: Assembler<'p, 'm>,
        moves: &'p mut SlotMoves,
        graph: &Graph<'_>,
    ) -> Self {
        Self { assembler, moves, slots: graph.slots(), most_arguments: 0, largest_offset: 0 }
    }

    /// How many bytes of stack it may touch.
    pub const fn frame_bytes(&self) -> u16 {
        self.outgoing(self.most_arguments)
    }

    pub const fn scratch(&self, index: usize) -> u16 {
        8 * (self.slots + index) as u16
    }

    /// Where a callee's frame has argument `index`.
    pub const fn outgoing(&self, index: usize) -> u16 {
        self.scratch(SCRATCH + 1 + index)
    }

    /// Where a result goes. One that is not used goes to a scratch slot.
    pub fn result(&self, result: Option<Variable>) -> u16 {
        result.map_or(self.scratch(0), |it| 8 * it.slot)
    }

    /// Where an operand can be read. A constant with no slot is made in this scratch slot.
    pub fn operand(&mut self, operand: &Operand, scratch: usize) -> Result<u16, Error> {
        let slot = slot_of(operand).unwrap_or(self.scratch(scratch));
        self.assign(slot, operand).map(|()| slot)
    }

    /// Puts an operand in the slot `to`.
    pub fn assign(&mut self, to: u16, operand: &Operand) -> Result<(), Error> {
        match (operand, slot_of(operand)) {
            (_, Some(from)) if from != to => self.assembler.op(Op::Move, to, from, 0),
            (&Operand::Constant(constant, _), None) => self.constant(to, constant),
            _ => Ok(()),
        }
    }

    pub fn constant(&mut self, to: u16, constant: Constant) -> Result<(), Error> {
        let bits: i64 = match constant {
            Constant::Int(value) => value.into(),
            Constant::Long(value) => value,
            Constant::Float(value) => value.to_bits().cast_signed().into(),
            Constant::Double(value) => value.to_bits().cast_signed(),
            Constant::Object(at) => compress(at).into(),
        };
        match i32::try_from(bits) {
            Ok(small) => self.assembler.wide(Op::Constant, to, small.cast_unsigned()),
            Err(_) => {
                let record = self.assembler.pool.push(bits.cast_unsigned())?;
                self.assembler.wide(Op::Pooled, to, record)
            }
        }
    }

    /// Writes an instruction that can throw.
    pub fn throwing(&mut self, instruction: Instruction, position: Address) -> Result<(), Error> {
        self.assembler.emit(instruction)?;
        self.assembler.wide(Op::Position, 0, compress(position))
    }

    /// Follows an instruction that can collect with the map of its live references.
    pub fn safepoint(
        &mut self,
        safepoint: Safepoint<'_>,
        catching_slot: Option<u16>,
    ) -> Result<(), Error> {
        let live = || safepoint.live_slots().map(usize::from);
        let (pool, words) = (&mut *self.assembler.pool, live().max().map_or(0, |it| it / 64 + 1));
        let bitmap = pool.reserve(words)?;
        live().for_each(|slot| pool.record(bitmap)[slot / 64] |= 1 << (slot % 64));
        let record = pool.push(pair(words as u32, compress(safepoint.position)))?;
        self.assembler.wide(Op::Safepoint, catching_slot.map_or(0, |slot| slot + 8), record)
    }
}
