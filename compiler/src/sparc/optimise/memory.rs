//! What is known to be in the heap at one point of a function.

use super::effects::Effects;
use crate::sparc::ir::{Access, Arithmetic, Function, Op, Region, Value};

/// Older cells are forgotten, so that long methods compile in linear time.
const MOST_CELLS: usize = 48;

#[derive(Clone, Copy, PartialEq)]
struct Cell {
    access: Access,
    address: Value,
    /// Its low bits are there.
    value: Value,
}

#[derive(Clone, Default)]
pub struct Memory {
    cells: Vec<Cell>,
    /// New instances, each with a bit for every 4 bytes that may have been written.
    fresh: Vec<(Value, u64)>,
    /// It changes wherever objects may move.
    pub epoch: u32,
}

/// The object that an address lies in.
fn object_of(function: &Function, address: Value) -> Value {
    function.as_binary(address, Arithmetic::Add).map_or(address, |it| it.0)
}

fn are_different_objects(function: &Function, a: Value, b: Value) -> bool {
    let is_own = |it: Value| function[it].op.allocates();
    let is_older = |it: Value| {
        function[it].op.is_constant() || function[Function::ENTRY].parameters.contains(&it)
    };
    a != b && (is_own(a) && (is_own(b) || is_older(b)) || is_own(b) && is_older(a))
}

fn written_bits(access: Access) -> u64 {
    let words = if access.kind.size_in_bytes() == 8 { 3_u64 } else { 1 };
    words.checked_shl(access.offset as u32 / 4).unwrap_or(0)
}

impl Memory {
    /// The value whose low bits are at an address.
    pub fn get(&self, access: Access, address: Value) -> Option<Value> {
        self.cells.iter().find(|it| (it.access, it.address) == (access, address)).map(|it| it.value)
    }

    /// Whether a field is still as its object's allocation left it.
    pub fn is_zero(&self, access: Access, address: Value) -> bool {
        let bits = written_bits(access);
        matches!(access.region, Region::Field(..))
            && bits != 0
            && self.fresh.iter().any(|&(object, written)| object == address && written & bits == 0)
    }

    pub fn remember(&mut self, access: Access, address: Value, value: Value) {
        if self.cells.len() == MOST_CELLS {
            self.cells.remove(0);
        }
        self.cells.push(Cell { access, address, value });
    }

    pub fn store(&mut self, function: &Function, access: Access, address: Value, value: Value) {
        let object = object_of(function, address);
        self.cells.retain(|it| {
            it.access.region != access.region
                || it.address == address && it.access.offset != access.offset
                || are_different_objects(function, object, object_of(function, it.address))
        });
        for (fresh, written) in &mut self.fresh {
            if !are_different_objects(function, *fresh, object) {
                *written |= written_bits(access);
            }
        }
        self.remember(access, address, value);
    }

    /// Notes any other operation. `epoch` has not been used before.
    pub fn run(&mut self, op: Op, value: Value, effects: Effects, epoch: u32) {
        if op.allocates() {
            let fresh = std::mem::take(&mut self.fresh);
            self.forget(effects, epoch);
            self.fresh = fresh;
            self.fresh.truncate(MOST_CELLS);
            self.fresh.extend(matches!(op, Op::NewInstance { .. }).then_some((value, 0)));
        } else if matches!(op, Op::Call(_)) {
            self.forget(effects, epoch);
        }
    }

    pub fn forget(&mut self, effects: Effects, epoch: u32) {
        self.cells.retain(|it| !effects.changes(it.access.region));
        self.fresh.clear();
        if effects.may_collect() {
            self.epoch = epoch;
        }
    }

    /// Keeps what holds on another way here too.
    pub fn meet(&mut self, other: &Self, epoch: u32) {
        self.cells.retain(|it| other.cells.contains(it));
        self.fresh.retain(|it| other.fresh.contains(it));
        if self.epoch != other.epoch {
            self.epoch = epoch;
        }
    }
}
