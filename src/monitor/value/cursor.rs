//! Counting a collection's entries off, and handing on those that are wanted.

use core::fmt;
use core::ops::Range;

use crate::memory::Address;
use crate::oops::{Error, Value};

/// Why a walk ends early.
pub enum Stop {
    /// No more entries are wanted.
    Enough,
    Damage(Error),
    Output,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Damage(error)
    }
}

impl From<fmt::Error> for Stop {
    fn from(_: fmt::Error) -> Self {
        Self::Output
    }
}

pub type Walked = Result<(), Stop>;

/// Takes an entry's index, its element or key, and a map's value.
pub type Visit<'a> = &'a mut dyn FnMut(u32, Value, Option<Value>) -> Walked;

pub struct Cursor<'a> {
    pub collection: Address,
    /// What the collection says of itself.
    pub size: u32,
    pub wanted: Range<u32>,
    /// The index of the next entry.
    pub index: u32,
    pub visit: Visit<'a>,
}

impl Cursor<'_> {
    pub fn give(&mut self, key: Value, value: Option<Value>) -> Walked {
        if self.index >= self.size {
            return Err(self.miscounted());
        }
        if self.wanted.contains(&self.index) {
            (self.visit)(self.index, key, value)?;
        }
        self.index += 1;
        // After the last entry the walk goes on, to see that there are no more.
        if self.index >= self.wanted.end && self.index < self.size {
            return Err(Stop::Enough);
        }
        Ok(())
    }

    pub const fn miscounted(&self) -> Stop {
        Stop::Damage(Error::Expected(self.collection, &"sound: its size and its entries differ"))
    }
}
