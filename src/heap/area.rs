//! A run of objects, and what may lie between them.

use super::Reach;
use super::blank::blank_bytes;
use super::load_order::{LoadOrder, Standing};
use super::marks::{Bitmap, Cursor};
use crate::memory::{Address, Memory, MemoryError, Span};
use crate::oops::{Backing, Error, Object, Vm};

/// Part of a heap that starts with an object. Areas can be walked in any order, or at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    /// Its addresses.
    pub span: Span,
    pub(super) contents: Contents,
    /// A collection is under way, so objects may have been copied and mirrors may be moving.
    pub(super) collecting: bool,
    /// Threads allocate here. What one has claimed and not yet written, which no table shows, still
    /// holds the objects of an earlier cycle.
    pub(super) is_reused: bool,
    /// It may start with what a collection has claimed for the thread that asked for it.
    pub(super) may_start_stale: bool,
    /// A thread was stopped where it may have claimed part of it.
    pub(super) may_hold_claim: bool,
    /// Such a claim could hold older objects that nothing tells from new ones.
    pub(super) may_hide_claim: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Contents {
    /// Objects of loaded classes.
    Objects,
    /// The same in a thread's allocation buffer, so only the last can be half made, and only if
    /// the thread was running.
    Tlab { is_open: bool },
    /// Objects that a marking has been over. Those with no mark are dead, and are never read.
    Marked(Bitmap),
    /// Objects, among them dead ones whose classes may be unloaded.
    Garbage,
    /// The same, where the order in which classes were loaded says which those can be.
    Orphans(LoadOrder),
    /// Objects that `capture` counted, with blanks in place of all that it did not.
    Captured { is_whole: bool },
    /// One object, and perhaps a filler that the JVM's own histogram leaves out too.
    Humongous,
    /// Like garbage, with CMS's free chunks between.
    FreeList(FreeChunks),
}

/// How CMS marks a free chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FreeChunks {
    pub free_shift: u32,
    pub size_shift: u32,
    pub previous: u64,
    pub size: u64,
    /// Smaller objects are padded to this, so that each can become a chunk.
    pub smallest: u64,
}

/// What is at one place in an area.
pub(super) enum Step<'v, M> {
    /// An object of this size, which takes up this much.
    Object(Object<'v, M>, u64, u64),
    /// This many bytes that are no part of the program's heap.
    Gap(u64),
    /// An object of this size whose copy is counted in its place.
    Moved(u64),
}

impl<M> Step<'_, M> {
    pub const fn bytes(&self) -> u64 {
        match *self {
            Self::Object(_, _, bytes) | Self::Gap(bytes) | Self::Moved(bytes) => bytes,
        }
    }
}

impl From<Span> for Area {
    /// An area with nothing but objects.
    fn from(span: Span) -> Self {
        Self {
            span,
            contents: Contents::Objects,
            collecting: false,
            is_reused: false,
            may_start_stale: false,
            may_hold_claim: false,
            may_hide_claim: false,
        }
    }
}

impl Area {
    /// The same area, as one in which threads allocate.
    pub(super) const fn reused(self) -> Self {
        Self { is_reused: true, may_start_stale: true, ..self }
    }

    /// Whether headers alone can be trusted, once their class has been seen to be loaded.
    pub(super) const fn is_plain(&self) -> bool {
        !self.collecting && !matches!(self.contents, Contents::Humongous | Contents::FreeList(_))
    }

    pub(super) const fn marks<'a, M>(&self, vm: &'a Vm<'a, M>) -> Option<Cursor<'a, M>> {
        if let Contents::Marked(bitmap) = self.contents { Some(bitmap.cursor(vm)) } else { None }
    }

    /// Whether the header at `at` is one that a finished collection left behind as it copied.
    fn is_left_behind<M: Backing>(&self, vm: &Vm<'_, M>, at: Address) -> Result<bool, Error> {
        Ok(self.is_reused
            && !self.collecting
            && vm.pointer(at + vm.layout().mark())?.get() & 3 == 3)
    }

    pub(super) const fn has_garbage(&self) -> bool {
        use Contents::{FreeList, Garbage, Humongous, Orphans};
        !self.collecting && matches!(self.contents, Garbage | Orphans(_) | Humongous | FreeList(_))
    }

    /// Whether its objects lie back to back and stay as they are until the next collection, as those
    /// of an old generation do. Such an area can be walked while its JVM runs.
    pub const fn is_settled(&self) -> bool {
        matches!(self.contents, Contents::Objects) && !self.is_reused && !self.collecting
    }

    /// Whether it has dead objects that only [tracing](super::Reached) tells from the rest.
    pub const fn needs_tracing(&self) -> bool {
        !self.collecting && matches!(self.contents, Contents::Orphans(_))
    }

    /// What the order of loading says of the header at `at`, which has this `reach`.
    #[inline]
    pub(super) fn standing<M: Backing>(
        &self,
        vm: &Vm<'_, M>,
        at: Address,
        reach: Reach,
    ) -> Standing {
        match self.contents {
            Contents::Orphans(order) if !self.collecting => {
                vm.object(at).map_or(Standing::Own, |it| order.standing(&it.klass(), reach))
            }
            _ => Standing::Own,
        }
    }

    /// Decodes what is at `at`. The step is never empty, and ends within the area.
    pub(super) fn step<'v, M: Backing>(
        &self,
        vm: &'v Vm<'v, M>,
        at: Address,
    ) -> Result<Step<'v, M>, Error> {
        let mut smallest = 0;
        let step = 'step: {
            if let Contents::FreeList(chunks) = self.contents {
                smallest = chunks.smallest;
                if let Some(bytes) = chunks.free_bytes(vm, at)? {
                    break 'step Step::Gap(bytes);
                }
            }
            if let Contents::Captured { .. } = self.contents
                && let Some(bytes) = blank_bytes(vm.memory().load(at)?)
            {
                break 'step Step::Gap(bytes);
            }
            let object = vm.object(at)?;
            if self.is_left_behind(vm, at)? {
                return Err(Error::NotAnObject(at));
            }
            let size = object.size()?;
            let is_counted = match self.is_counted(&object) {
                // CMS frees no klass until it has swept all of its objects.
                Err(Error::NotAnObject(_)) if smallest > 0 => false,
                other => other?,
            };
            match is_counted {
                false => Step::Gap(size.max(smallest)),
                true if self.collecting && self.has_moved(&object) => {
                    Step::Moved(size.max(smallest))
                }
                true => Step::Object(object, size, size.max(smallest)),
            }
        };
        if step.bytes() < 8 || step.bytes() > Span::new(at, self.span.end).len() {
            return Err(Error::NotAnObject(at));
        }
        // What is only partly there does not count.
        vm.memory().load::<u32>(at + (step.bytes() - 4))?;
        Ok(step)
    }

    fn has_moved<M: Backing>(&self, object: &Object<'_, M>) -> bool {
        let (vm, at) = (object.vm(), object.address());
        let Some(zgc) = vm.zgc() else { return forwards_to_copy(object) };
        // A page without marks is a newer one, which may be where a relocated one was.
        matches!(self.contents, Contents::Marked(_))
            && zgc.moved(vm.memory(), at).is_ok_and(|copy| copy != at)
    }

    /// Whether the object's class is loaded. One that is no longer loaded is an error, since its
    /// klass is freed memory and cannot be trusted for a size.
    #[inline(always)]
    pub(super) fn is_counted<M: Backing>(&self, object: &Object<'_, M>) -> Result<bool, Error> {
        let (vm, klass) = (object.vm(), object.klass());
        if klass.pointer(vm.layout().java_mirror())?.is_null() {
            // An archived object whose class the program has not loaded yet.
            return Ok(false);
        }
        if self.has_garbage() { is_loaded(object) } else { Ok(true) }
    }
}

#[inline(never)]
fn is_loaded<M: Backing>(object: &Object<'_, M>) -> Result<bool, Error> {
    let (vm, klass) = (object.vm(), object.klass());
    let offset = vm.roots()?.mirror_klass_offset;
    match klass.mirror().and_then(|mirror| Ok(vm.pointer(mirror.address() + offset)?)) {
        Ok(mirrored) if mirrored == klass.address() => Ok(true),
        // From JDK 28 an array's klass refines its superclass, and shares that one's mirror.
        Ok(mirrored)
            if klass.superclass().is_ok_and(|it| it.is_some_and(|it| it.address() == mirrored)) =>
        {
            Ok(true)
        }
        Err(Error::Memory(MemoryError::CutOff(_))) => Ok(true),
        _ => Err(Error::NotAnObject(object.address())),
    }
}

/// Whether the mark forwards to a finished copy. While a heap is compacted, a mark names where its
/// object will go, and whatever lives there now is marked too.
fn forwards_to_copy<M: Backing>(object: &Object<'_, M>) -> bool {
    let vm = object.vm();
    let forwarded = |at: Address| {
        let mark = vm.pointer(at + vm.layout().mark()).ok()?.get();
        (mark & 3 == 3).then_some(Address::new(mark & !7))
    };
    forwarded(object.address()).is_some_and(|copy| {
        vm.hub(copy) == Ok(object.klass().address()) && forwarded(copy).is_none()
    })
}

impl FreeChunks {
    fn free_bytes<M: Backing>(&self, vm: &Vm<'_, M>, at: Address) -> Result<Option<u64>, Error> {
        let words = if vm.encoding().oops.is_some() {
            let mark = vm.pointer(at + vm.layout().mark())?.get();
            let is_free = mark & 7 == 1 && mark.wrapping_shr(self.free_shift) & 1 == 1;
            is_free.then_some(mark.wrapping_shr(self.size_shift))
        } else if vm.pointer(at + self.previous)?.get() & 1 == 1 {
            Some(vm.pointer(at + self.size)?.get())
        } else {
            None
        };
        Ok(words.map(|words| words.saturating_mul(vm.layout().word_size())))
    }
}
