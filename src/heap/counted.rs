//! Going over the objects that a histogram has just counted, with the sizes that it has learnt.
//!
//! This is how a walk reaches each object without decoding its klass again.

use super::header_key::HeaderKey;
use super::{Area, Histogram};
use crate::memory::{Address, Memory, Span, Window};
use crate::oops::{Backing, Vm};

/// How much is counted at a time, so that it is still in the cache when it is read again.
const STRETCH: u64 = 256 << 10;

impl Histogram<'_> {
    /// Counts leading objects as [`Visitor::skim`] does, and calls `each` with the klass and the span
    /// of every one. It stops at a class that it has not been shown by [`Visitor::visit`].
    ///
    /// A visitor that needs every object calls this from its own `skim`, and binds what it needs of a
    /// klass in its `visit`.
    ///
    /// ```
    /// # hotcore_fixtures::SPARCV9_JDK8.open(|vm, heap| {
    /// use hotcore::heap::{Area, HeapError, Histogram, Tally, Visitor};
    /// use hotcore::memory::{Address, Memory};
    /// use hotcore::oops::{Error, Object, Vm};
    ///
    /// struct Bytes<'a>(Histogram<'a>, u64);
    ///
    /// impl<'v, M: Memory> Visitor<'v, M> for Bytes<'_> {
    ///     type Error = Error;
    ///
    ///     fn visit(&mut self, object: Object<'v, M>, size: u64) -> Result<(), Error> {
    ///         self.1 += size;
    ///         self.0.visit(object, size)
    ///     }
    ///
    ///     fn skim(&mut self, vm: &Vm<'_, M>, area: &Area) -> Address {
    ///         self.0.skim_each(vm, area, |_klass, object| self.1 += object.len())
    ///     }
    /// }
    ///
    /// let mut storage = [Tally::EMPTY; 512];
    /// let mut bytes = Bytes(Histogram::new(&mut storage), 0);
    /// assert!(heap.walk::<_, _, HeapError>(vm, &mut bytes)?.is_nothing());
    /// assert_eq!(bytes.1, 1_185_360);
    /// # Ok::<(), HeapError>(()) }).unwrap();
    /// ```
    ///
    /// [`Visitor::skim`]: super::Visitor::skim
    /// [`Visitor::visit`]: super::Visitor::visit
    pub fn skim_each<M: Backing>(
        &mut self,
        vm: &Vm<'_, M>,
        area: &Area,
        each: impl FnMut(Address, Span),
    ) -> Address {
        let counted = self.count_stretch(vm, area);
        self.revisit(vm, &counted, each);
        counted.span.end
    }

    /// Counts some leading objects of classes that it has met, and returns the area that they fill.
    pub(crate) fn count_stretch<M: Backing>(&mut self, vm: &Vm<'_, M>, area: &Area) -> Area {
        let mut stretch = *area;
        stretch.span = Span::sized(area.span.start, area.span.len().min(STRETCH));
        stretch.span.end = self.count_leading(vm, &stretch, false);
        stretch
    }

    /// How many objects it has counted whose headers hold `key`.
    #[cfg(feature = "monitor")]
    pub(crate) fn instances_with(&self, key: u64) -> u64 {
        self.slots.get(self.slot_of(key)).map_or(0, |tally| tally.instances())
    }

    /// The bits by which the header at `object` names its class.
    #[cfg(feature = "monitor")]
    pub(crate) fn key_at<M: Backing>(vm: &Vm<'_, M>, object: Address) -> Option<u64> {
        HeaderKey::of(vm).load(vm, object).ok()
    }

    /// Calls `each` with the klass and span of every object in an area that it has `counted`.
    #[inline]
    pub(crate) fn revisit<M: Backing>(
        &self,
        vm: &Vm<'_, M>,
        counted: &Area,
        mut each: impl FnMut(Address, Span),
    ) {
        let (header, order, end) = (HeaderKey::of(vm), vm.memory().byte_order(), counted.span.end);
        let size_mask = vm.encoding().alignment.wrapping_neg() & !3;
        let (start, mut marks) = (counted.span.start, counted.marks(vm));
        let window = vm.memory().window(counted.span);
        // It is `None` at the end. Memory that has changed since the count may end it sooner.
        let mut step = |mut at: Address| {
            if let Some(marks) = &mut marks {
                at = marks.next_live(Span::new(at, end)).ok()?;
            }
            let first = Span::new(start, at).len() as usize / 4;
            let word = |index| window.word(first + index).map(|it| order.convert(it));
            let key = header.read(|index| word(index).ok_or(())).ok()?;
            let tally = self.slots.get(self.slot_of(key)).filter(|it| it.key == key)?;
            let size = match tally.count_offset {
                0 => tally.size,
                offset => tally.size_with(word(offset as usize / 4)?, size_mask),
            };
            let object = Span::sized(at, size);
            (size > 0 && object.end <= end).then(|| each(tally.klass(), object))?;
            Some(object.end)
        };
        let mut at = start;
        while let Some(next) = step(at) {
            at = next;
        }
    }
}
