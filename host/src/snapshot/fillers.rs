//! Finding the arrays with which a JVM fills gaps in its heap.
//!
//! It writes only their headers, so their elements are whatever the program once dropped there. From
//! JDK 19 they have a class of their own. Before that each is an `int[]` that nothing refers to.

use std::collections::HashSet;

use hotcore::heap::{Entry, Heap};
use hotcore::memory::{Address, Segments, Span};
use hotcore::oops::{BasicType, Error, Klass, References, Shape, Vm};

use crate::cached_segments::CachedSegments;
use crate::reach::scan;
use crate::roots::Roots;
use crate::view::View;

/// What the objects of one class are to the search.
pub enum Role {
    /// Its elements start at `first`.
    Filler {
        first: u8,
    },
    /// An `int[]`, in a VM that fills with those.
    MayBeFiller {
        first: u8,
    },
    /// It may refer to such an array. It is `None` if its fields do not decode.
    Referrer(Option<References>),
    Other,
}

impl Role {
    pub fn of(klass: &Klass<'_, Segments<'_>>, heap: Heap<'_>) -> Result<Self, Error> {
        Ok(match klass.shape()? {
            Shape::Array { element: BasicType::Int, header, .. }
                if !klass.symbol()?.is("[I")? =>
            {
                Self::Filler { first: header }
            }
            _ if !fills_with_ints(klass.vm(), heap) => Self::Other,
            Shape::Array { element: BasicType::Int, header, .. } => {
                Self::MayBeFiller { first: header }
            }
            Shape::Array { element: BasicType::Object, .. } | Shape::Instance { .. } => {
                Self::Referrer(klass.references().ok())
            }
            Shape::Array { .. } => Self::Other,
        })
    }
}

/// An array whose elements a snapshot leaves out.
#[derive(Clone, Copy)]
pub struct Filler {
    pub array: Address,
    pub elements: Span,
}

/// What a look at some of the heap's objects has found.
#[derive(Default)]
pub struct Search {
    /// The addresses that hold objects.
    bounds: Span,
    /// A bit for every eight bytes in them: whether an object holds that address.
    referred_to: Vec<u64>,
    found: Vec<Filler>,
    suspects: Vec<Filler>,
}

impl Search {
    pub fn new(vm: &Vm<'_, Segments<'_>>, heap: Heap<'_>, bounds: Span) -> Self {
        // Untouched pages take no memory. A damaged core may claim any bounds.
        let words =
            if fills_with_ints(vm, heap) { (bounds.len() / 512).min(1 << 31) + 1 } else { 0 };
        Self { bounds, referred_to: vec![0; words as usize], ..Self::default() }
    }

    /// Looks at one object, which has this `mark`. `cached` is the same VM as `vm`.
    #[inline]
    pub fn visit(
        &mut self,
        vm: &Vm<'_, Segments<'_>>,
        cached: &Vm<'_, CachedSegments<'_>>,
        object: Span,
        mark: u64,
        role: &Role,
    ) {
        match role {
            Role::Filler { first } => self.found.extend(with_contents(vm, object, *first)),
            // No filler is ever locked, hashed or copied.
            Role::MayBeFiller { first } if mark as u32 & !4 == 1 => {
                self.suspects.extend(with_contents(vm, object, *first));
            }
            Role::Referrer(references) => {
                let is_listed = references.as_ref().is_some_and(|references| {
                    references.for_each(cached, object.start, |it| self.refer_to(it.target)).is_ok()
                });
                // Then any of its words may be a reference.
                if !is_listed {
                    scan::span(vm, object, vm.reference_size(), |it| self.refer_to(it));
                }
            }
            Role::MayBeFiller { .. } | Role::Other => {}
        }
    }

    #[inline]
    fn refer_to(&mut self, target: Address) {
        let (index, bit) = place(self.bounds, target);
        if let Some(word) = self.referred_to.get_mut(index) {
            *word |= bit;
        }
    }

    fn may_refer_to(&self, target: Address) -> bool {
        let (index, bit) = place(self.bounds, target);
        self.referred_to.get(index).is_none_or(|word| word & bit != 0)
    }
}

/// The fillers by address, once `searches` have between them seen every object in `bounds`.
pub fn conclude(jvm: &View<'_>, bounds: Span, searches: &[Search]) -> Vec<Filler> {
    let mut found: Vec<_> = searches.iter().flat_map(|it| &it.found).copied().collect();
    let mut suspects: Vec<_> = searches.iter().flat_map(|it| &it.suspects).copied().collect();
    suspects.retain(|filler| !searches.iter().any(|it| it.may_refer_to(filler.array)));
    // A stack has stale pointers too, but a real array holds no objects.
    let on_stacks = if suspects.is_empty() { None } else { on_stacks(jvm, bounds) };
    found.extend(suspects.into_iter().filter(|it| {
        on_stacks.as_ref().is_some_and(|all| !all.contains(&it.array))
            || holds_objects(&jvm.vm(), it.elements)
    }));
    if let Heap::Captured(_, inventory) = jvm.attached.heap() {
        found.extend(inventory.entries().filter_map(|entry| match entry {
            Entry::Withheld(array) => Some(Filler { array, elements: Span::default() }),
            _ => None,
        }));
    }
    found.sort_unstable_by_key(|filler| filler.array);
    found
}

fn fills_with_ints(vm: &Vm<'_, Segments<'_>>, heap: Heap<'_>) -> bool {
    // Virtual threads came with the same release.
    vm.layout().stack_chunk_klass_size().is_err() && !matches!(heap, Heap::Captured(..))
}

/// Every address in `bounds` that a thread may hold, or `None` if the source does not say.
fn on_stacks(jvm: &View<'_>, bounds: Span) -> Option<HashSet<Address>> {
    let (vm, mut found) = (jvm.vm(), HashSet::new());
    scan::threads(jvm, |held| {
        found.extend(vm.relocated(held).ok().filter(|&it| bounds.contains(it)))
    })?;
    found.extend(Roots::of(jvm).roots.iter().map(|root| root.object));
    Some(found)
}

/// The index and the bit of an address, in a bitmap of `bounds`.
fn place(bounds: Span, at: Address) -> (usize, u64) {
    let place = at.get().wrapping_sub(bounds.start.get()) / 8;
    (usize::try_from(place / 64).unwrap_or(usize::MAX), 1 << (place % 64))
}

/// The array as a filler, unless there is nothing in it to leave out.
fn with_contents(vm: &Vm<'_, Segments<'_>>, array: Span, first: u8) -> Option<Filler> {
    let elements = Span::new(array.start + first.into(), array.end);
    let has_contents = scan::pieces(vm.memory(), elements).flatten().any(|&byte| byte != 0);
    has_contents.then_some(Filler { array: array.start, elements })
}

/// Whether two objects lie in a row somewhere in `span`.
fn holds_objects(vm: &Vm<'_, Segments<'_>>, span: Span) -> bool {
    let object_at = |at: Address| {
        let is_unlocked = vm.pointer(at).is_ok_and(|mark| mark.get() & 3 == 1);
        is_unlocked.then(|| vm.object(at).and_then(|it| it.size()).ok()).flatten()
    };
    let mut places =
        (span.start.get().next_multiple_of(8)..span.end.get()).step_by(8).map(Address::new);
    places.any(|at| {
        object_at(at).is_some_and(|size| span.contains(at + size) && object_at(at + size).is_some())
    })
}
