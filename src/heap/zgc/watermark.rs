//! How old the references are that a thread holds, under ZGC with generations.
//!
//! They have no colour. A thread mends its frames from the top down as it returns to them, and keeps
//! a record of which colour was the good one when each part of its stack was last mended. The tables
//! leave that record out. It is found by the thread's address, which it holds.

use crate::heap::Thread;
use crate::memory::{Address, Memory, MemoryError};
use crate::oops::{Backing, Error, Vm};

/// The most bytes that a thread's structure may have.
const LARGEST_THREAD: u64 = 8 << 10;
/// The offsets in the record of its state, its thread, and its place in the stack.
const STATE: u64 = 8;
const THREAD: u64 = 32;
const ITERATOR: u64 = 40;
/// How many words into the record the earlier colours may start, and how many it has room for.
const SEARCHED_WORDS: u64 = 40;
const EARLIER: u64 = 3;

type Stretches = heapless::Vec<(Address, u64), { 1 + EARLIER as usize }>;

/// Says where the objects are that one thread holds. [`Thread::held_references`] makes it.
pub struct HeldReferences<'a, M> {
    vm: &'a Vm<'a, M>,
    /// From the top of the stack down: the last stack pointer of a stretch of frames, and its colour.
    stretches: [Option<(Address, u64)>; 1 + EARLIER as usize],
}

crate::oops::handle!(HeldReferences, |held| held.stretches);

impl<'a, M: Backing> Thread<'a, M> {
    /// Reads what is needed to follow the references in its frames, registers and local handles.
    pub fn held_references(&self) -> Result<HeldReferences<'a, M>, Error> {
        let is_generational = self.vm.zgc().is_some_and(|zgc| zgc.is_generational());
        let stretches =
            if is_generational { stretches(self.vm, self.watermark()?)? } else { Stretches::new() };
        Ok(HeldReferences {
            vm: self.vm,
            stretches: core::array::from_fn(|it| stretches.get(it).copied()),
        })
    }

    fn watermark(&self) -> Result<Address, Error> {
        let (vm, bytes) = (self.vm, self.config.thread_bytes()?.min(LARGEST_THREAD));
        let is_watermark = |&at: &Address| {
            at.is_aligned(8)
                && vm.pointer(at + THREAD) == Ok(self.address)
                && vm.memory().load::<u32>(at + STATE).is_ok_and(|it| is_colour(u64::from(it) >> 1))
        };
        let mut fields = (0..bytes).step_by(8).filter_map(|it| self.pointer(it).ok()?.non_null());
        fields.find(is_watermark).ok_or(Error::Damaged(self.address))
    }
}

impl<'a, M: Backing> HeldReferences<'a, M> {
    /// Those in a stack chunk, which keeps its colour at `record`, just after its frames.
    pub(crate) fn of_chunk(vm: &'a Vm<'a, M>, record: Address) -> Self {
        let colour =
            vm.zgc().and_then(|_| vm.memory().load(record).ok()).filter(|&it| is_colour(it));
        Self { vm, stretches: [colour.map(|it| (Address::new(u64::MAX), it)), None, None, None] }
    }

    /// Where the object is now that the thread knows by `held`. `frame` is the stack pointer of the
    /// frame that holds it, and `None` for a local handle or another of the thread's own fields.
    ///
    /// Unlike [`Vm::relocated`], this is exact under every collector.
    pub fn relocated(&self, held: Address, frame: Option<Address>) -> Result<Address, MemoryError> {
        let stretch = self.stretches.iter().flatten().find(|it| frame.is_none_or(|sp| sp <= it.0));
        // A collection colours a chunk's references one by one.
        let stretch = stretch.filter(|_| (1..1 << 32).contains(&(held.get() >> 16)));
        match self.vm.zgc().zip(stretch) {
            Some((zgc, &(_, colour))) => zgc.resolve_with(self.vm.memory(), held, colour),
            None => self.vm.relocated(held),
        }
    }
}

fn stretches<M: Backing>(vm: &Vm<'_, M>, record: Address) -> Result<Stretches, Error> {
    let (mut stretches, bottom) = (Stretches::new(), Address::new(u64::MAX));
    // The colour, and a bit that says that every frame has it.
    let state = u64::from(vm.memory().load::<u32>(record + STATE)?);
    if state & 1 == 1 {
        stretches.extend([(bottom, state >> 1)]);
        return Ok(stretches);
    }
    stretches.extend([(vm.pointer_in(vm.pointer(record + ITERATOR)?, 1)?, state >> 1)]);
    // After a lock come pairs of a colour and a stack pointer, then the index of the newest pair.
    // The oldest holds for all the rest of the stack.
    let word = |index| vm.pointer_in(record, index);
    let is_oldest = |&index: &u64| {
        word(index).is_ok_and(|it| is_colour(it.get())) && word(index + 1) == Ok(Address::NULL)
    };
    let oldest = (ITERATOR / 8 + 1..SEARCHED_WORDS).find(is_oldest);
    let oldest = oldest.ok_or(Error::Damaged(record))?;
    let newest = u64::from(vm.memory().load::<u32>(record + 8 * (oldest + 2 * EARLIER))?);
    if newest >= EARLIER {
        return Err(Error::Damaged(record));
    }
    for pair in (0..=newest).rev().map(|index| oldest + 2 * index) {
        let last = word(pair + 1)?.non_null().unwrap_or(bottom);
        stretches.extend([(last, word(pair)?.get())]);
    }
    Ok(stretches)
}

/// A good colour has one bit of each pair: remembered, marked young and marked old.
const fn is_colour(bits: u64) -> bool {
    const PAIRS: u64 = 0b0101_0001_0000;
    bits >> 16 == 0 && bits & 0xcf == 0 && (bits ^ bits >> 1) & PAIRS == PAIRS
}
