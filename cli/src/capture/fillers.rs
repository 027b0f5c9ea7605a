//! Finding the arrays with which a JVM fills gaps in its heap.
//!
//! It writes only their headers, so their elements are whatever the program once dropped there. From
//! JDK 19 they have a class of their own. Before that each is an `int[]` that nothing refers to.

use std::collections::HashSet;

use hotcore::heap::{Entry, Heap};
use hotcore::memory::{Address, Segments, Span};
use hotcore::oops::{BasicType, Error, Klass, Object, Shape, Vm};

use crate::reach::scan;
use crate::source::Jvm;

/// What the objects of one class are to the search.
#[derive(Clone, Copy)]
pub enum Role {
    Filler,
    /// An `int[]`, in a VM that fills with those.
    MayBeFiller,
    /// It may refer to such an array.
    Referrer,
    Other,
}

/// An array whose elements a snapshot leaves out.
#[derive(Clone, Copy)]
pub struct Filler {
    pub array: Address,
    pub elements: Span,
}

pub struct Search<'a> {
    vm: &'a Vm<'a, Segments<'a>>,
    heap: Heap<'a>,
    /// The addresses that hold objects.
    bounds: Span,
    /// A bit for every eight bytes in them: whether an object holds that address.
    referred_to: Vec<u64>,
    found: Vec<Filler>,
    suspects: Vec<Filler>,
}

impl<'a> Search<'a> {
    pub fn new(vm: &'a Vm<'a, Segments<'a>>, heap: Heap<'a>, bounds: Span) -> Self {
        let mut search = Self {
            vm,
            heap,
            bounds,
            referred_to: Vec::new(),
            found: Vec::new(),
            suspects: Vec::new(),
        };
        if search.fills_with_ints() {
            // Untouched pages take no memory. A damaged core may claim any bounds.
            search.referred_to = vec![0; (bounds.len() / 512).min(1 << 31) as usize + 1];
        }
        search
    }

    fn fills_with_ints(&self) -> bool {
        // Virtual threads came with the same release.
        self.vm.layout().stack_chunk_klass_size().is_err()
            && !matches!(self.heap, Heap::Captured(..))
    }

    pub fn role_of(&self, klass: &Klass<'_, Segments<'_>>) -> Result<Role, Error> {
        Ok(match klass.shape()? {
            Shape::Array { element: BasicType::Int, .. } if !klass.symbol()?.is("[I")? => {
                Role::Filler
            }
            _ if !self.fills_with_ints() => Role::Other,
            Shape::Array { element: BasicType::Int, .. } => Role::MayBeFiller,
            Shape::Array { element: BasicType::Object, .. } | Shape::Instance { .. } => {
                Role::Referrer
            }
            Shape::Array { .. } => Role::Other,
        })
    }

    pub fn visit(
        &mut self,
        object: Object<'_, Segments<'_>>,
        span: Span,
        role: Role,
    ) -> Result<(), Error> {
        match role {
            Role::Filler => self.found.extend(with_contents(object, span)?),
            // No filler is ever locked, hashed or copied.
            Role::MayBeFiller if object.mark().is_ok_and(|it| it.bits as u32 & !4 == 1) => {
                self.suspects.extend(with_contents(object, span)?);
            }
            Role::Referrer => {
                let size = self.vm.reference_size();
                let first = span.start + self.vm.header_size().next_multiple_of(size);
                scan::span(self.vm, Span::new(first, span.end), size, |target| {
                    let (index, bit) = place(self.bounds, target);
                    if let Some(word) = self.referred_to.get_mut(index) {
                        *word |= bit;
                    }
                });
            }
            Role::MayBeFiller | Role::Other => {}
        }
        Ok(())
    }

    /// The fillers, by address.
    pub fn finish(mut self, jvm: &Jvm<'_>) -> Vec<Filler> {
        self.suspects.retain(|filler| {
            let (index, bit) = place(self.bounds, filler.array);
            self.referred_to.get(index).is_some_and(|word| word & bit == 0)
        });
        // A stack has stale pointers too, but a real array holds no objects.
        let on_stacks = if self.suspects.is_empty() { None } else { self.on_stacks(jvm) };
        let is_filler = |it: &Filler| {
            on_stacks.as_ref().is_some_and(|all| !all.contains(&it.array))
                || holds_objects(self.vm, it.elements)
        };
        self.found.extend(self.suspects.iter().copied().filter(is_filler));
        if let Heap::Captured(_, inventory) = self.heap {
            self.found.extend(inventory.entries().filter_map(|entry| match entry {
                Entry::Withheld(array) => Some(Filler { array, elements: Span::default() }),
                _ => None,
            }));
        }
        self.found.sort_unstable_by_key(|filler| filler.array);
        self.found
    }

    /// Every heap address that a thread may hold, or `None` if the source does not say.
    fn on_stacks(&self, jvm: &Jvm<'_>) -> Option<HashSet<Address>> {
        let mut found = HashSet::new();
        scan::threads(jvm, |at| found.extend(self.bounds.contains(at).then_some(at)))?;
        // Up to JDK 11 the VM's own handles are not found. What they hold is rarely new.
        let _ = self.heap.config()?.for_each_handle(self.vm, |at| _ = found.insert(at));
        Some(found)
    }
}

/// The index and the bit of an address, in a bitmap of `bounds`.
fn place(bounds: Span, at: Address) -> (usize, u64) {
    let place = at.get().wrapping_sub(bounds.start.get()) / 8;
    (usize::try_from(place / 64).unwrap_or(usize::MAX), 1 << (place % 64))
}

/// The array as a filler, unless there is nothing in it to leave out.
fn with_contents(object: Object<'_, Segments<'_>>, span: Span) -> Result<Option<Filler>, Error> {
    let first = object.as_array()?.map_or(span.end, |array| span.start + array.offset_of(0));
    let elements = Span::new(first, span.end);
    let has_contents =
        scan::pieces(object.vm().memory(), elements).flatten().any(|&byte| byte != 0);
    Ok(has_contents.then_some(Filler { array: span.start, elements }))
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
