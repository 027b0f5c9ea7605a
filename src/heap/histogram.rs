//! Counting objects by class.

use core::cmp::Reverse;

use super::header_key::HeaderKey;
use super::{Area, Visitor};
use crate::memory::Address;
use crate::oops::{Backing, Error, Object, Sizing, Vm};

/// The count for one class. It doubles as the walk's cache of that class's layout.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub struct Tally {
    /// The bits by which headers name the class. Free slots hold [`FREE`].
    pub(crate) key: u64,
    pub(crate) instances: u64,
    /// Only for a class whose objects vary in size.
    pub(crate) bytes: u64,
    /// An object's size, a multiple of four, or [`VARIES`].
    pub(crate) size: u64,
    /// Where it varies: the aligned offset of a 32-bit count. Otherwise 0.
    pub(crate) count_offset: u64,
    /// The bytes for each of that count.
    pub(crate) scale: u64,
    /// The bytes besides, plus the alignment's slack.
    pub(crate) base: u64,
    /// The klass's address, and in its low bits [`VETTED`] and [`SET_ASIDE`].
    pub(super) tagged: u64,
}

/// No header gives this key: narrow ones have 32 bits, and wide ones are aligned.
pub(super) const FREE: u64 = u64::MAX;

/// The fast loop may count this class among dead objects too.
pub(super) const VETTED: u64 = 1;
/// The fast loop stops at each object of this class.
const SET_ASIDE: u64 = 2;

/// More bytes than any window has, so that one comparison rules out both.
const VARIES: u64 = 1 << 62;

// One cache line a class, and a shift in place of a multiplication.
static_assertions::const_assert_eq!(size_of::<Tally>(), 64);

impl Tally {
    /// What to fill a histogram's storage with.
    pub const EMPTY: Self = Self {
        key: FREE,
        instances: 0,
        bytes: 0,
        size: VARIES,
        count_offset: 0,
        scale: 0,
        base: 0,
        tagged: 0,
    };

    /// Spreads keys over the table.
    pub(crate) const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    /// The fast loops leave a class whose count lies further into its objects to the careful walk.
    pub(crate) const MAX_COUNT_OFFSET: u16 = 1020;

    /// The class.
    pub const fn klass(&self) -> Address {
        Address::new(self.tagged & !(VETTED | SET_ASIDE))
    }

    /// How many of its objects were seen.
    pub const fn instances(&self) -> u64 {
        self.instances
    }

    /// Their size in bytes.
    pub const fn bytes(&self) -> u64 {
        if self.size == VARIES { self.bytes } else { self.instances.wrapping_mul(self.size) }
    }

    /// The size of an object that has this count, for a class whose objects vary.
    #[inline(always)]
    pub(super) const fn size_with(&self, count: u32, size_mask: u64) -> u64 {
        (count as u64).wrapping_mul(self.scale).wrapping_add(self.base) & size_mask
    }

    fn new(key: u64, klass: Address, sizing: Sizing, alignment: u64) -> Self {
        let tally = Self { key, tagged: klass.get(), ..Self::EMPTY };
        match sizing {
            Sizing::Fixed(size) => Self { size: u64::from(size & !3), ..tally },
            Sizing::Counted { base, offset: offset @ ..=Self::MAX_COUNT_OFFSET, shift }
                if offset.is_multiple_of(4) =>
            {
                let base = u64::from(base) + u64::from((alignment as u16).wrapping_sub(1));
                Self { count_offset: offset.into(), scale: 1 << shift, base, ..tally }
            }
            _ => tally,
        }
    }
}

/// A class histogram in storage that the caller supplies.
///
/// ```
/// # hotcore_fixtures::SPARCV9_JDK8.open(|vm, heap| {
/// use hotcore::heap::{HeapError, Histogram, Tally};
///
/// let mut storage = [Tally::EMPTY; 512];
/// let mut histogram = Histogram::new(&mut storage);
/// let skipped = heap.walk::<_, _, HeapError>(vm, &mut histogram)?;
/// assert!(skipped.is_nothing());
///
/// let largest = histogram.into_sorted()[0];
/// assert_eq!(vm.klass(largest.klass())?.name()?.to_string(), "[C");
/// # Ok::<(), HeapError>(()) }).unwrap();
/// ```
#[derive(Debug)]
pub struct Histogram<'a> {
    /// An open-addressed table whose length is zero or a power of two.
    pub(super) slots: &'a mut [Tally],
    pub(super) classes: usize,
    /// The klass of mirrors, once the walk has been where nothing says which objects are dead. The
    /// fast loop then stops at each mirror.
    pub(super) watched: Address,
}

impl<'a> Histogram<'a> {
    /// An empty histogram. It uses the largest power of two of `storage`'s slots, and holds classes
    /// in three quarters of them.
    pub fn new(storage: &'a mut [Tally]) -> Self {
        let used = storage.len().checked_ilog2().map_or(0, |log| 1 << log);
        let slots = storage.get_mut(..used).unwrap_or_default();
        slots.fill(Tally::EMPTY);
        Self { slots, classes: 0, watched: Address::NULL }
    }

    /// How many classes it can hold.
    pub const fn capacity(&self) -> usize {
        self.slots.len() / 4 * 3
    }

    /// Adds the counts of another histogram of the same VM.
    pub fn merge(&mut self, other: &Histogram<'_>) -> Result<(), Error> {
        self.watched = self.watched.max(other.watched);
        for theirs in other.slots.iter().filter(|tally| tally.key != FREE) {
            let ours =
                self.entry(theirs.key, || Ok(Tally { instances: 0, bytes: 0, ..*theirs }))?;
            ours.instances = ours.instances.wrapping_add(theirs.instances);
            ours.bytes = ours.bytes.wrapping_add(theirs.bytes);
        }
        Ok(())
    }

    /// The classes, the most bytes first.
    pub fn into_sorted(self) -> &'a [Tally] {
        sorted(counted(self.slots))
    }

    /// The slot where a search for `key` starts, before masking.
    #[inline(always)]
    pub(super) const fn home(key: u64) -> usize {
        // On SPARC the product is a slot's offset as it stands, which saves the loop a shift.
        let shift = if cfg!(cpu = "v9") { size_of::<Tally>().ilog2() } else { 40 };
        (key.wrapping_mul(Tally::MULTIPLIER) >> shift) as usize
    }

    /// The tally of `object`'s class, whose headers hold `key`.
    pub(super) fn tally<M: Backing>(
        &mut self,
        key: u64,
        object: Object<'_, M>,
    ) -> Result<&mut Tally, Error> {
        let (klass, alignment) = (object.klass(), object.vm().encoding().alignment);
        let watched = self.watched;
        self.entry(key, || match klass.address() {
            at if at == watched => Ok(Tally { key, tagged: at.get(), ..Tally::EMPTY }),
            at => Ok(Tally::new(key, at, klass.sizing()?, alignment)),
        })
    }

    /// Whether `object`'s class is one at which the fast loop must stop. `decide` says so once.
    #[cfg(feature = "monitor")]
    pub(crate) fn sets_aside<M: Backing>(
        &mut self,
        object: Object<'_, M>,
        decide: impl FnOnce() -> Result<bool, Error>,
    ) -> Result<bool, Error> {
        let (vm, klass) = (object.vm(), object.klass());
        let key = HeaderKey::of(vm).load(vm, object.address())?;
        if let Some(tally) = self.slots.get(self.slot_of(key)).filter(|it| it.key == key) {
            return Ok(tally.tagged & SET_ASIDE != 0);
        }
        let tagged = klass.address().get() | SET_ASIDE;
        Ok(decide()?
            && self.entry(key, || Ok(Tally { key, tagged, ..Tally::EMPTY })).map(|_| true)?)
    }

    /// The slot that has `key`, or else where it would go.
    #[inline(always)]
    pub(super) fn slot_of(&self, key: u64) -> usize {
        let mask = self.slots.len().wrapping_sub(1);
        let mut index = Self::home(key) & mask;
        // A quarter of the slots stay free, so the search ends.
        while self.slots.get(index).is_some_and(|it| it.key != key && it.key != FREE) {
            index = (index + 1) & mask;
        }
        index
    }

    pub(super) fn entry(
        &mut self,
        key: u64,
        create: impl FnOnce() -> Result<Tally, Error>,
    ) -> Result<&mut Tally, Error> {
        let (capacity, index) = (self.capacity(), self.slot_of(key));
        let full = Error::Full { of: &"classes", capacity };
        let slot = self.slots.get_mut(index).ok_or(full)?;
        if slot.key == FREE {
            if self.classes == capacity {
                return Err(full);
            }
            *slot = create()?;
            self.classes += 1;
        }
        Ok(slot)
    }
}

/// Moves the tallies that have objects to the front, and returns them.
pub(super) fn counted(slots: &mut [Tally]) -> &mut [Tally] {
    let mut kept = 0;
    for index in 0..slots.len() {
        if slots[index].instances > 0 {
            slots.swap(kept, index);
            kept += 1;
        }
    }
    slots.get_mut(..kept).unwrap_or_default()
}

pub(super) fn sorted(rows: &mut [Tally]) -> &[Tally] {
    rows.sort_unstable_by_key(|tally| (Reverse(tally.bytes()), tally.klass()));
    rows
}

impl<'v, M: Backing> Visitor<'v, M> for Histogram<'_> {
    type Error = Error;

    fn visit(&mut self, object: Object<'v, M>, size: u64) -> Result<(), Error> {
        let vm = object.vm();
        let tally = self.tally(HeaderKey::of(vm).load(vm, object.address())?, object)?;
        tally.instances += 1;
        if tally.size == VARIES {
            tally.bytes = tally.bytes.wrapping_add(size);
        }
        self.note_if_displaced(&object)
    }

    #[inline]
    fn skim(&mut self, vm: &Vm<'_, M>, area: &Area) -> Address {
        self.count_leading(vm, area, true)
    }
}
