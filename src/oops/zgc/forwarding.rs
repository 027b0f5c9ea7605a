//! The record of where the objects of one page have moved to.

use crate::memory::{Address, Memory, MemoryError, Span};

/// Twice what a page of the smallest objects needs.
const MAX_ENTRIES: u64 = 1 << 20;
/// An entry has a bit that says it is in use, the new offset, and then the old place in the page.
const OFFSET_BITS: u32 = 45;

/// The offsets in such a record. Its entries follow it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ForwardingLayout {
    pub start: u16,
    pub alignment_shift: u16,
    pub length: u16,
    pub users: u16,
    pub bytes: u16,
}

impl ForwardingLayout {
    /// The new offset in the heap of the object that was at `offset`, if it has moved.
    #[inline]
    pub fn find(
        &self,
        memory: &impl Memory,
        record: Address,
        offset: u64,
    ) -> Result<Option<u64>, MemoryError> {
        let field = |at: u16| memory.load::<u64>(record + at.into());
        let within_page = offset.wrapping_sub(field(self.start)?);
        let place = within_page.wrapping_shr(field(self.alignment_shift)? as u32);
        let (entries, length) = (record + self.bytes.into(), field(self.length)?.min(MAX_ENTRIES));
        let first = u64::from(hash(place as u32));
        for index in first..first + length {
            let entry = memory.load::<u64>(entries + 8 * (index & (length - 1)))?;
            if entry & 1 == 0 {
                break;
            } else if entry >> (OFFSET_BITS + 1) == place {
                return Ok(Some(entry >> 1 & ((1 << OFFSET_BITS) - 1)));
            }
        }
        Ok(None)
    }

    /// Whether some of the page's objects may have yet to move.
    pub fn is_in_use(&self, memory: &impl Memory, record: Address) -> Result<bool, MemoryError> {
        Ok(memory.load::<u32>(record + self.users.into())? != 0)
    }

    /// The record with its entries.
    pub fn span(&self, memory: &impl Memory, record: Address) -> Result<Span, MemoryError> {
        let length = memory.load::<u64>(record + self.length.into())?.min(MAX_ENTRIES);
        Ok(Span::sized(record, u64::from(self.bytes) + 8 * length))
    }
}

/// Thomas Wang's hash of 32 bits, by which ZGC places an entry.
const fn hash(key: u32) -> u32 {
    let key = key.wrapping_mul((1 << 15) - 1).wrapping_sub(1);
    let key = (key ^ key >> 12).wrapping_mul(5);
    let key = (key ^ key >> 4).wrapping_mul(2057);
    key ^ key >> 16
}
