//! The one pass over a heap that finds what a snapshot needs to know of each object.

use std::collections::BTreeSet;

use anyhow::Result;
use foldhash::HashMap;
use hotcore::heap::{Area, Histogram, Tally, Visitor};
use hotcore::memory::{Address, Segments, Span};
use hotcore::oops::{Error, Object, Vm};

use super::fillers::{self, Filler, Role};
use super::objects::Objects;
use crate::cached_segments::CachedSegments;
use crate::view::View;
use crate::{histogram, parallel};

/// A longer run is cut, so that the snapshot's areas can be.
const LONGEST_RUN: u64 = 1 << 20;

pub struct Survey {
    pub objects: Objects,
    pub mirrors: Vec<Address>,
    /// The objects whose headers a lock has displaced.
    pub locked: Vec<Address>,
    pub fillers: Vec<Filler>,
}

/// What one thread has found in its share of the areas.
#[derive(Default)]
struct Share {
    /// Objects that lie back to back.
    runs: Vec<Span>,
    mirrors: Vec<Address>,
    locked: Vec<Address>,
    fillers: fillers::Search,
}

impl Survey {
    /// Looks at each object of `klasses` in `areas`, on all cores.
    pub fn of(jvm: &View<'_>, areas: Vec<Area>, klasses: &BTreeSet<Address>) -> Result<Self> {
        let (vm, heap) = (jvm.vm(), jvm.attached.heap());
        let bounds = areas.first().zip(areas.last());
        let bounds = bounds.map(|(a, b)| Span::new(a.span.start, b.span.end)).unwrap_or_default();
        let role = |at| vm.klass(at).and_then(|it| Role::of(&it, heap)).unwrap_or(Role::Other);
        let roles = klasses.iter().map(|&at| (at, role(at))).collect();
        let (class_klass, slots) = (vm.roots()?.class_klass, histogram::tallies(&vm)?.len());

        let shares = parallel::share(areas, |areas| {
            let (memory, mut storage) =
                (CachedSegments::new(jvm.memory), vec![Tally::EMPTY; slots]);
            let found =
                Share { fillers: fillers::Search::new(&vm, heap, bounds), ..Share::default() };
            let cached = jvm.attached.vm(&memory);
            let mut surveyor = Surveyor {
                histogram: Histogram::new(&mut storage),
                notes: NoteTaker { vm, cached, roles: &roles, class_klass, found },
            };
            for area in areas {
                let _as_counted = heap.walk_area(&vm, area, &mut surveyor)?;
            }
            Ok::<_, Error>(surveyor.notes.found)
        });

        let (mut all, mut searches) = (Share::default(), Vec::new());
        for share in shares {
            let Share { runs, mirrors, locked, fillers } = share?;
            all.runs.extend(runs);
            all.mirrors.extend(mirrors);
            all.locked.extend(locked);
            searches.push(fillers);
        }
        all.runs.sort_unstable();
        let mut objects = Objects::default();
        all.runs.into_iter().for_each(|run| objects.add(run));
        let fillers = fillers::conclude(jvm, bounds, &searches);
        Ok(Self { objects, mirrors: all.mirrors, locked: all.locked, fillers })
    }
}

/// The histogram is there for its fast loop, which knows each klass's size.
struct Surveyor<'a> {
    histogram: Histogram<'a>,
    notes: NoteTaker<'a>,
}

impl<'v, 's> Visitor<'v, Segments<'s>> for Surveyor<'_> {
    type Error = Error;

    fn visit(&mut self, object: Object<'v, Segments<'s>>, size: u64) -> Result<(), Error> {
        self.notes.note(object.klass().address(), Span::sized(object.address(), size));
        self.histogram.visit(object, size)
    }

    fn skim(&mut self, vm: &Vm<'_, Segments<'s>>, area: &Area) -> Address {
        self.histogram.skim_each(vm, area, |klass, object| self.notes.note(klass, object))
    }
}

struct NoteTaker<'a> {
    vm: Vm<'a, Segments<'a>>,
    /// The same VM, for reading objects.
    cached: Vm<'a, CachedSegments<'a>>,
    roles: &'a HashMap<Address, Role>,
    class_klass: Address,
    found: Share,
}

impl NoteTaker<'_> {
    #[inline]
    fn note(&mut self, klass: Address, object: Span) {
        let (Some(role), found, at) = (self.roles.get(&klass), &mut self.found, object.start)
        else {
            return;
        };
        match found.runs.last_mut() {
            Some(run) if run.end == at && run.len() < LONGEST_RUN => run.end = object.end,
            _ => found.runs.push(object),
        }
        if klass == self.class_klass {
            found.mirrors.push(at);
        }
        let mark = self.cached.pointer(at + self.vm.layout().mark()).unwrap_or_default().get();
        // The header of an unlocked object is in its place.
        if mark & 3 != 1
            && self.vm.object(at).and_then(|it| it.mark()).is_ok_and(|it| it.displaced.is_some())
        {
            found.locked.push(at);
        }
        found.fillers.visit(&self.vm, &self.cached, object, mark, role);
    }
}
