//! Finding objects in the heap.

use super::{Error, Monitor};
use crate::heap::{Area, Collector, HeapError, Histogram, Reason, Skipped, Visitor, walk_noting};
use crate::memory::{Address, Span};
use crate::oops::{self, Backing, Klass, Object, Vm};

/// How many wanted classes the fast loop counts. It stops at each object of any further one.
const BOUND_CLASSES: usize = 32;

/// Hands the objects of some classes to a closure. A histogram counts them all, so that its fast loop
/// passes over the others, and it finds the same doubts as in `histo`.
struct Search<'h, W, F> {
    all: Histogram<'h>,
    is_wanted: W,
    /// The first wanted klasses, and the bits by which headers name them.
    bound: heapless::Vec<(Address, u64), BOUND_CLASSES>,
    found: F,
    /// The first failure of `found` in the fast loop, which cannot return one.
    outcome: Result<(), Error<'static>>,
}

impl<W, F> Search<'_, W, F> {
    fn bound_instances(&self) -> u64 {
        self.bound.iter().fold(0, |sum, &(_, key)| sum.wrapping_add(self.all.instances_with(key)))
    }
}

impl<'v, M: Backing + 'v, W, F> Visitor<'v, M> for Search<'_, W, F>
where
    W: Fn(&Klass<'v, M>) -> Result<bool, oops::Error>,
    F: FnMut(Address) -> Result<(), Error<'static>>,
{
    type Error = Error<'static>;

    fn visit(&mut self, object: Object<'v, M>, size: u64) -> Result<(), Error<'static>> {
        self.outcome?;
        let (at, klass) = (object.address(), object.klass());
        let is_set_aside = self.all.sets_aside(object, || {
            let key = Histogram::key_at(object.vm(), at);
            Ok((self.is_wanted)(&klass)?
                && key.is_none_or(|key| self.bound.push((klass.address(), key)).is_err()))
        })?;
        self.all.visit(object, size)?;
        let is_wanted = is_set_aside || self.bound.iter().any(|it| it.0 == klass.address());
        if is_wanted { (self.found)(at) } else { Ok(()) }
    }

    fn skim(&mut self, vm: &Vm<'_, M>, area: &Area) -> Address {
        let before = self.bound_instances();
        let counted = self.all.count_stretch(vm, area);
        if self.bound_instances() != before {
            self.all.revisit(vm, &counted, |klass, object| {
                if self.bound.iter().any(|it| it.0 == klass) && self.outcome.is_ok() {
                    self.outcome = (self.found)(object.start);
                }
            });
        }
        counted.span.end
    }
}

/// Walks up to an address. Its error is the start of the first object that ends after that.
struct WalkToAddress<'h> {
    passed: Histogram<'h>,
    goal: Address,
}

impl<'v, M: Backing> Visitor<'v, M> for WalkToAddress<'_> {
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

impl<M: Backing> Monitor<'_, M> {
    /// Calls `found` with each object whose klass `is_wanted`.
    pub(super) fn search(
        &mut self,
        is_wanted: impl Fn(&Klass<'_, M>) -> Result<bool, oops::Error>,
        mut found: impl FnMut(Object<'_, M>) -> Result<(), Error<'static>>,
    ) -> Result<Skipped, Error<'static>> {
        let vm = self.vm;
        self.search_addresses(is_wanted, |at| found(vm.object(at)?))
    }

    /// The same with only each object's address, for which its klass is not decoded.
    pub(super) fn search_addresses(
        &mut self,
        is_wanted: impl Fn(&Klass<'_, M>) -> Result<bool, oops::Error>,
        found: impl FnMut(Address) -> Result<(), Error<'static>>,
    ) -> Result<Skipped, Error<'static>> {
        self.search_in(None, is_wanted, found)
    }

    /// Calls `found` with the address of each object in `areas` whose klass `is_wanted`. Several
    /// monitors of one heap can share its areas.
    pub fn search_areas(
        &mut self,
        mut areas: impl Iterator<Item = Area>,
        is_wanted: impl Fn(&Klass<'_, M>) -> Result<bool, oops::Error>,
        found: impl FnMut(Address) -> Result<(), Error<'static>>,
    ) -> Result<Skipped, Error<'static>> {
        self.search_in(Some(&mut areas), is_wanted, found)
    }

    fn search_in(
        &mut self,
        areas: Option<&mut dyn Iterator<Item = Area>>,
        is_wanted: impl Fn(&Klass<'_, M>) -> Result<bool, oops::Error>,
        found: impl FnMut(Address) -> Result<(), Error<'static>>,
    ) -> Result<Skipped, Error<'static>> {
        let heap = self.heap;
        // What is left of an unloaded klass may not be readable.
        let is_wanted = |klass: &Klass<'_, M>| match is_wanted(klass) {
            Ok(false) => Ok(false),
            _ if heap.has_unloaded(*klass) => Ok(false),
            other => other,
        };
        let (all, bound) = (Histogram::new(self.tallies), heapless::Vec::new());
        let mut search = Search { all, is_wanted, bound, found, outcome: Ok(()) };
        let mut skipped = Skipped::default();
        let mut walk =
            |area| heap.walk_area(&self.vm, area, &mut search).map(|more| skipped += more);
        match areas {
            Some(mut areas) => Iterator::try_for_each(&mut areas, walk),
            None => heap.areas(&self.vm, &mut walk),
        }?;
        search.outcome?;
        search.all.into_loaded(&self.vm, &heap, &mut skipped);
        Ok(skipped)
    }

    /// Checks that an object starts at `at`. A header alone cannot tell: an array may hold what
    /// looks like one, and free space keeps those of dead objects. It returns what leaves that in doubt.
    pub(super) fn check_object_start(&mut self, at: Address) -> Result<Skipped, HeapError> {
        // The references of these may not be plain addresses.
        match self.heap.collector() {
            Some(Collector::Unknown) => return Err(HeapError::Unsupported(Collector::Unknown)),
            Some(Collector::Z) if self.vm.zgc().is_none() => return Err(HeapError::UnknownZgc),
            _ => {}
        }
        let vm = &self.vm;
        if self.heap.has_unloaded(vm.object(at)?.klass()) {
            return Err(oops::Error::NotAnObject(at).into());
        }
        let mut walk = WalkToAddress { passed: Histogram::new(self.tallies), goal: at };
        let (mut starts_there, mut skipped) = (false, Skipped::default());
        let findings = self.heap.findings();
        let listed = self.heap.areas(vm, |mut area| {
            if area.span.contains(at) {
                if area.is_settled() && findings.object_start == Some(at) {
                    area.span.start = at;
                }
                let next = walk_noting(vm, area, findings.reached, &mut walk, &mut skipped).err();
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
