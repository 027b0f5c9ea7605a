//! The signs of unloaded classes that a histogram finds by itself.
//!
//! Halfway through a concurrent cycle, objects of unloaded classes are not yet known to be dead. In a
//! snapshot of format 1 they may never be: a freed klass may stay intact, or a new one may take its
//! address. All of this is found from the classes instead.

use core::iter::successors;

use super::histogram::{counted, sorted};
use super::{Collector, Heap, Histogram, Reason, Skipped, Tally};
use crate::memory::Address;
use crate::oops::{Backing, Error, Klass, Mirrored, Object, Vm};

/// A bit that no klass's address has.
const LOADED: u64 = 1;
/// The most that an array type may have.
const MAX_DIMENSIONS: usize = 255;

impl Heap<'_> {
    /// Whether dead objects may outlast their class. The other collectors remove both at once.
    pub(crate) fn keeps_dead_objects(&self) -> bool {
        matches!(
            self.collector(),
            Some(Collector::Cms | Collector::G1 | Collector::Shenandoah | Collector::Z)
        )
    }

    /// Whether the VM no longer lists a klass that still decodes. This reads the whole list.
    #[cfg(feature = "monitor")]
    pub(crate) fn has_unloaded<M: Backing>(&self, klass: Klass<'_, M>) -> bool {
        let is_unlisted = |at| klass.vm().klasses().all(|it| it.is_ok_and(|it| it.address() != at));
        self.keeps_dead_objects() && innermost(klass).is_some_and(is_unlisted)
    }
}

impl<'a> Histogram<'a> {
    /// As [`into_sorted`](Self::into_sorted), less the classes that `heap`'s VM has unloaded. Any
    /// doubt that they raise goes to `skipped`.
    ///
    /// Use this before printing names: an unloaded class's may now be any of the process's memory.
    pub fn into_loaded<M: Backing>(
        self,
        vm: &Vm<'_, M>,
        heap: &Heap<'_>,
        skipped: &mut Skipped,
    ) -> &'a [Tally] {
        if !heap.keeps_dead_objects() {
            return self.into_sorted();
        }
        let doubtful =
            self.slots.iter().filter(|it| it.instances > 0 && self.is_reused(it.klass()));
        if let Some(largest) = doubtful.max_by_key(|it| (it.bytes(), it.klass())) {
            skipped.doubt(largest.klass());
        }
        // Elsewhere such a klass is not yet freed, so the sizes that it gave were right.
        let is_lost = !self.watched.is_null();
        let rows = counted(self.slots);
        if mark_loaded(rows, vm).is_ok() {
            for row in rows.iter_mut().filter(|row| row.key & LOADED == 0) {
                skipped.add_bytes(
                    Reason::Unloaded,
                    u64::from(is_lost) * row.bytes(),
                    Address::NULL,
                );
                row.instances = 0;
            }
        }
        sorted(counted(rows))
    }

    /// Whether the walk has met the mirror of another class that was at this address.
    fn is_reused(&self, klass: Address) -> bool {
        let key = reuse_key(klass);
        self.slots.get(self.slot_of(key)).is_some_and(|it| it.key == key)
    }

    /// Keeps the fast loop from passing over mirrors.
    pub(super) fn watch_mirrors<M: Backing>(&mut self, vm: &Vm<'_, M>) {
        let (true, Ok(roots)) = (self.watched.is_null(), vm.roots()) else { return };
        self.watched = roots.class_klass;
        for tally in self.slots.iter_mut().filter(|it| it.klass() == roots.class_klass) {
            (tally.count_offset, tally.scale, tally.base) = (0, 0, 0);
        }
    }

    /// Remembers the klass of a mirror, if that klass has another mirror now.
    pub(super) fn note_if_displaced<M: Backing>(
        &mut self,
        object: &Object<'_, M>,
    ) -> Result<(), Error> {
        if !self.watched.is_null()
            && let Ok(Some(Mirrored::Klass(klass))) = object.mirrored()
            && klass.mirror().is_ok_and(|it| it.address() != object.address())
        {
            let key = reuse_key(klass.address());
            self.entry(key, || Ok(Tally { key, ..Tally::EMPTY }))?;
        }
        Ok(())
    }
}

/// A key that no header gives: a narrow one has 32 bits, and one word of a wide one is aligned.
const fn reuse_key(klass: Address) -> u64 {
    klass.get() | 1 << 32 | 1
}

/// Sets [`LOADED`] in the key of each row whose class, or innermost element's, the VM lists.
fn mark_loaded<M: Backing>(rows: &mut [Tally], vm: &Vm<'_, M>) -> Result<(), Error> {
    for row in &mut *rows {
        row.key = vm.klass(row.klass()).map_or(0, |it| innermost(it).map_or(LOADED, Address::get));
    }
    rows.sort_unstable_by_key(|row| row.key & !LOADED);
    for klass in vm.klasses() {
        let address = klass?.address().get();
        let first = rows.partition_point(|row| row.key & !LOADED < address);
        let same = rows.iter_mut().skip(first).take_while(|row| row.key == address);
        same.for_each(|row| row.key |= LOADED);
    }
    Ok(())
}

/// The class itself, or that of its innermost elements unless those are primitives.
fn innermost<M: Backing>(klass: Klass<'_, M>) -> Option<Address> {
    let last =
        successors(Some(klass), |it| it.element_klass().ok()?).take(MAX_DIMENSIONS + 1).last()?;
    (!last.holds_primitives()).then(|| last.address())
}
