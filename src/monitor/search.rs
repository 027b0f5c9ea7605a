//! Finding objects in the heap.

use super::{Error, Monitor};
use crate::heap::{Area, Collector, HeapError, Histogram, Reason, Skipped, Visitor, walk_noting};
use crate::memory::{Address, Memory, Span};
use crate::oops::{self, Klass, Object, Vm};

/// Hands the objects of some classes to a closure. A histogram counts them all, so that its fast loop
/// passes over the others, and it finds the same doubts as in `histo`.
struct Search<'h, W, F> {
    all: Histogram<'h>,
    is_wanted: W,
    found: F,
}

impl<'v, M: Memory + 'v, W, F> Visitor<'v, M> for Search<'_, W, F>
where
    W: Fn(&Klass<'v, M>) -> Result<bool, oops::Error>,
    F: FnMut(Object<'v, M>) -> Result<(), Error<'static>>,
{
    type Error = Error<'static>;

    fn visit(&mut self, object: Object<'v, M>, size: u64) -> Result<(), Error<'static>> {
        let is_wanted = self.all.sets_aside(object, || (self.is_wanted)(&object.klass()))?;
        self.all.visit(object, size)?;
        if is_wanted { (self.found)(object) } else { Ok(()) }
    }

    fn skim(&mut self, vm: &Vm<'_, M>, area: &Area) -> Address {
        self.all.count_leading(vm, area, false)
    }
}

/// Walks up to an address. Its error is the start of the first object that ends after that.
struct Approach<'h> {
    passed: Histogram<'h>,
    goal: Address,
}

impl<'v, M: Memory> Visitor<'v, M> for Approach<'_> {
    type Error = Address;

    fn visit(&mut self, object: Object<'v, M>, size: u64) -> Result<(), Address> {
        if Span::sized(object.address(), size).end > self.goal {
            Err(object.address())
        } else {
            Ok(())
        }
    }

    fn skim(&mut self, vm: &Vm<'_, M>, area: &Area) -> Address {
        let mut before = *area;
        before.span.end = self.goal.min(area.span.end);
        self.passed.skim(vm, &before)
    }
}

impl<M: Memory> Monitor<'_, M> {
    /// Calls `found` with each object whose klass `is_wanted`.
    pub(super) fn search(
        &mut self,
        is_wanted: impl Fn(&Klass<'_, M>) -> Result<bool, oops::Error>,
        found: impl FnMut(Object<'_, M>) -> Result<(), Error<'static>>,
    ) -> Result<Skipped, Error<'static>> {
        let heap = self.heap;
        // What is left of an unloaded klass may not be readable.
        let is_wanted = |klass: &Klass<'_, M>| match is_wanted(klass) {
            Ok(false) => Ok(false),
            _ if heap.has_unloaded(*klass) => Ok(false),
            other => other,
        };
        let mut search = Search { all: Histogram::new(self.tallies), is_wanted, found };
        let mut skipped = heap.walk::<_, _, Error<'static>>(&self.vm, &mut search)?;
        search.all.into_loaded(&self.vm, &heap, &mut skipped);
        Ok(skipped)
    }

    /// Checks that an object starts at `at`. A header alone cannot tell: an array may hold what
    /// looks like one, and free space keeps those of dead objects. It returns what leaves that in doubt.
    pub(super) fn check_object_start(&mut self, at: Address) -> Result<Skipped, HeapError> {
        // ZGC's references are not plain addresses, and an unknown collector's may not be.
        if let Some(collector @ (Collector::Z | Collector::Unknown)) = self.heap.collector() {
            return Err(HeapError::Unsupported(collector));
        }
        let vm = &self.vm;
        if self.heap.has_unloaded(vm.object(at)?.klass()) {
            return Err(oops::Error::NotAnObject(at).into());
        }
        let mut approach = Approach { passed: Histogram::new(self.tallies), goal: at };
        let (mut starts_there, mut skipped) = (false, Skipped::default());
        let listed = self.heap.areas(vm, |area| {
            if area.span.contains(at) {
                let next = walk_noting(
                    vm,
                    area,
                    self.heap.findings().reached,
                    &mut approach,
                    &mut skipped,
                )
                .err();
                let may_be_skipped = Reason::ALL.into_iter().any(|it| skipped.bytes(it) > 0);
                starts_there =
                    next == Some(at) || (may_be_skipped && next.is_none_or(|it| it > at));
            }
            Ok::<_, HeapError>(())
        });
        // Where the heap cannot be walked that far, the header is all there is to go by.
        if listed.is_err() && !starts_there {
            skipped.add(Reason::Absent, Span::sized(at, vm.header_size()));
        } else if !starts_there {
            return Err(oops::Error::NotAnObject(at).into());
        }
        Ok(skipped)
    }
}
