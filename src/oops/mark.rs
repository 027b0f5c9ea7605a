//! The mark word: lock state, age and identity hash.

use core::fmt;

use super::{Backing, Error, Locking, Object};
use crate::memory::Address;

/// What the low bits of a mark word say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LockState {
    /// No thread holds the object.
    Unlocked,
    /// No thread holds the object, and the first to lock it will bias it.
    Biasable,
    /// Biased to the `JavaThread` at this address, which may or may not hold it now.
    Biased(Address),
    /// A thread holds it without a monitor.
    Locked,
    /// It has an `ObjectMonitor`.
    Inflated,
    /// A collection has marked or forwarded it.
    Marked,
}

impl fmt::Display for LockState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unlocked => f.write_str("unlocked"),
            Self::Biasable => f.write_str("unlocked, biasable"),
            Self::Biased(thread) => write!(f, "biased to thread {thread}"),
            Self::Locked => f.write_str("locked"),
            Self::Inflated => f.write_str("inflated"),
            Self::Marked => f.write_str("marked by a collection"),
        }
    }
}

/// A decoded mark word. Age and hash come from the displaced header if a lock has moved them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    /// The word in the object.
    pub bits: u64,
    /// Its lock state.
    pub lock: LockState,
    /// Where the header is kept, if a lock has displaced it.
    pub displaced: Option<Address>,
    /// How many young collections the object has survived. It is `None` when the header is out of
    /// reach, during a collection or an inflation; the hash is then unknown too.
    pub age: Option<u8>,
    /// The identity hash, if one has been assigned.
    pub hash: Option<u32>,
}

impl<M: Backing> Object<'_, M> {
    /// Decodes the mark word.
    pub fn mark(&self) -> Result<Mark, Error> {
        let (vm, layout) = (self.vm(), self.vm().layout());
        let bits = vm.pointer(self.address() + layout.mark())?.get();
        let part = |header: u64, shift: u64, width: u64| {
            header.wrapping_shr(shift as u32) & 1u64.wrapping_shl(width as u32).wrapping_sub(1)
        };
        let is_biased = layout.mark_biased_pattern() == Ok(bits & 7);
        let pointer = Address::new(bits & !3);
        let (lock, displaced) = match (bits & 3, vm.encoding().locking) {
            (1, _) if is_biased => {
                // The thread lies above the age and two bits of epoch. The gap bit that 64-bit
                // VMs add is what moves the hash up as well.
                let thread =
                    bits & u64::MAX.wrapping_shl(layout.mark_hash_shift().wrapping_add(2) as u32);
                (
                    Address::new(thread).non_null().map_or(LockState::Biasable, LockState::Biased),
                    None,
                )
            }
            (1, _) => (LockState::Unlocked, None),
            (0, Locking::Displacing) if bits != 0 => {
                (LockState::Locked, Some(pointer + layout.lock_header()?))
            }
            (0, _) => (LockState::Locked, None),
            (2, Locking::MonitorTable) => (LockState::Inflated, None),
            (2, _) => (LockState::Inflated, Some(pointer + layout.monitor_header()?)),
            _ => (LockState::Marked, None),
        };
        // An all-zero mark is how an inflation in progress looks.
        let inflating = bits == 0 && vm.encoding().locking == Locking::Displacing;
        let header = match displaced {
            Some(at) => Some(vm.pointer(at)?.get()),
            None => (lock != LockState::Marked && !inflating).then_some(bits),
        };
        let hash =
            header.map(|it| part(it, layout.mark_hash_shift(), layout.mark_hash_bits()) as u32);
        Ok(Mark {
            bits,
            lock,
            displaced,
            age: header.map(|it| part(it, layout.mark_age_shift(), layout.mark_age_bits()) as u8),
            hash: hash.filter(|&hash| hash != 0 && !is_biased),
        })
    }
}
