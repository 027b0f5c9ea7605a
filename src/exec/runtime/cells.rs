//! How the heap's 32-bit cells hold references.
//!
//! Everywhere else in the runtime, a reference is the index of its object's first word.

use super::error::Error;
use crate::exec::image::Image;
use crate::memory::Address;
use crate::oops::{Compression, Encoding};

/// What a back end expects in a reference cell. Null is always 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    /// The index of the object's word in the heap, as in an image.
    Indices,
    /// The object's address. The heap must lie below 4 GB.
    #[cfg_attr(not(all(cpu = "v9", feature = "rt-base")), allow(dead_code))]
    Addresses,
    /// The address that it would have in a heap that started here.
    #[cfg(test)]
    AddressesFrom(u64),
}

/// A [`Coding`] in one heap: a cell is `base + (index << shift)`.
#[derive(Clone, Copy, Debug)]
pub struct Cells {
    base: u32,
    shift: u32,
}

impl Cells {
    pub fn new(coding: Coding, heap: &[u64]) -> Result<Self, Error> {
        let base = match coding {
            Coding::Indices => return Ok(Self { base: 0, shift: 0 }),
            Coding::Addresses => heap.as_ptr().addr() as u64,
            #[cfg(test)]
            Coding::AddressesFrom(base) => base,
        };
        let end = base + size_of_val(heap) as u64;
        match u32::try_from(end) {
            Ok(_) => Ok(Self { base: base as u32, shift: 3 }),
            Err(_) => Err(Error::HeapTooHigh(Address::new(end))),
        }
    }

    #[inline(always)]
    pub const fn are_addresses(self) -> bool {
        self.shift != 0
    }

    /// The cell for the heap's first word.
    #[inline(always)]
    pub const fn base(self) -> u32 {
        self.base
    }

    /// The cell for a reference.
    #[inline(always)]
    pub const fn encode(self, object: u32) -> u32 {
        if object == 0 { 0 } else { self.base.wrapping_add(object.wrapping_shl(self.shift)) }
    }

    /// The reference in a cell.
    #[inline(always)]
    pub const fn decode(self, cell: u32) -> u32 {
        if cell == 0 { 0 } else { cell.wrapping_sub(self.base).wrapping_shr(self.shift) }
    }

    /// For the decoder, whose addresses are offsets in the heap.
    pub const fn encoding(self) -> Encoding {
        let base = Address::new((self.base as u64).wrapping_neg());
        Encoding { oops: Some(Compression { base, shift: 3 - self.shift }), ..Image::ENCODING }
    }
}
