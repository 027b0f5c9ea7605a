//! Collecting, and making objects.

use super::collector::{Collection, Soft};
use super::copying::size_in_words;
use super::error::Error;
use super::heap::UNLOCKED;
use super::machine::{Machine, RESERVED_TRACE};
use super::pool::pair;
use super::value::Handle;
use crate::define::LAYOUT;
use crate::exec::image::{Exception, address, compress};
use crate::memory::{Address, Memory, saturated};
use crate::oops::LayoutHelper;

/// How many words are zeroed ahead of need. Compiled code takes a trap for each such stretch.
const STRETCH: usize = 4096;

impl Machine<'_> {
    /// Collects now. The roots are the frames' live Object slots, the handles and the statics.
    pub fn collect(&mut self) -> Result<(), Error> {
        self.collect_with(Soft::Keep)
    }

    fn collect_with(&mut self, soft: Soft) -> Result<(), Error> {
        let start = self.streams.host().uptime();
        let mut collection = Collection::start(&mut self.heap, self.pool);
        let handles = self.handles.update(|object| collection.forward(object));
        let frames = self.backend.forward_roots(&self.code, &mut self.stack, &mut collection);
        let rest = collection.finish(self.image_roots, &self.program.classes, soft);
        self.is_broken |= handles.and(frames).and(rest).is_none();
        if let (Ok(start), Ok(end)) = (start, self.streams.host().uptime()) {
            let longest = &mut self.heap.statistics.longest_pause;
            *longest = Some(end.saturating_sub(start)).max(*longest);
        }
        if self.is_broken { Err(Error::Corrupt) } else { Ok(()) }
    }

    /// A zeroed object, unless the heap is full even after a collection. `length` matters only for an
    /// array, and `helper` is the klass's.
    fn allocate(&mut self, klass: u32, helper: LayoutHelper, length: u32) -> Result<u32, Error> {
        let words = saturated(size_in_words(helper, length)).max(2);
        let object = if self.collects_always { None } else { self.heap.claim(words, STRETCH) };
        let object = object.map_or_else(|| self.collect_and_take(words), Ok)?;
        let header = self.heap.words.get_mut(object..).and_then(|it| it.first_chunk_mut());
        *header.ok_or(Error::Corrupt)? = [UNLOCKED, pair(klass, length)].map(u64::to_be);
        Ok(object as u32)
    }

    /// Soft references are cleared only as the last resort.
    #[cold]
    fn collect_and_take(&mut self, words: usize) -> Result<usize, Error> {
        let last_resort = self.program.classes.soft_reference.map(|_| Soft::Clear);
        for soft in [Soft::Keep].into_iter().chain(last_resort) {
            self.collect_with(soft)?;
            // With no room ahead, inline allocation comes back here.
            let ahead = if self.collects_always { 0 } else { STRETCH };
            if let Some(object) = self.heap.claim(words, ahead) {
                return Ok(object);
            }
        }
        Err(self.out_of_memory())
    }

    /// Takes one `Reference` off the list of those that collections have cleared.
    pub(super) fn take_cleared(&mut self) -> Result<Option<u32>, Error> {
        let (first, class) = (self.heap.cleared, self.program.classes.reference);
        let Some(link) = class.and_then(|it| it.discovered).filter(|_| first != 0) else {
            return Ok(None);
        };
        let next = self.heap.load_reference(address(first) + link)?;
        self.heap.store_reference(address(first) + link, 0)?;
        self.heap.cleared = if next == first { 0 } else { next };
        Ok(Some(first))
    }

    /// Throws the one `OutOfMemoryError`, which needs no room.
    pub(super) fn out_of_memory(&mut self) -> Error {
        let trace = &mut self.reserved_trace;
        trace.clear();
        self.backend.trace(&self.code, &self.stack, RESERVED_TRACE, &mut |it| _ = trace.push(it));
        let prototype = self.prototypes[Exception::OutOfMemory as usize];
        self.handle(prototype).map_or_else(|error| error, Error::Thrown)
    }

    pub(crate) fn allocate_instance(&mut self, klass: u32) -> Result<u32, Error> {
        let is_mirror = address(klass) == self.image().contents().roots.class_klass;
        let helper = self.heap.layout_helper(klass).filter(|it| it.is_instance() && !is_mirror);
        self.allocate(klass, helper.ok_or(Error::Corrupt)?, 0)
    }

    pub(super) fn allocate_array(&mut self, klass: u32, length: u64) -> Result<u32, Error> {
        let helper =
            self.heap.layout_helper(klass).filter(|it| it.is_array()).ok_or(Error::Corrupt)?;
        match i32::try_from(length) {
            Ok(_) => self.allocate(klass, helper, length as u32),
            Err(_) => Err(self.out_of_memory()),
        }
    }

    /// A new object with the same contents, and no identity hash yet.
    pub(super) fn duplicate(&mut self, original: Handle) -> Result<Handle, Error> {
        let (klass, length) =
            self.heap.header(self.handles.get(original)?).ok_or(Error::Corrupt)?;
        let helper = self.heap.layout_helper(klass).ok_or(Error::Corrupt)?;
        let copy = self.allocate(klass, helper, length)?;
        let bytes = 8 * size_in_words(helper, length).saturating_sub(1);
        self.heap.copy(self.address_of(original)? + 8, address(copy) + 8, bytes)?;
        self.handle(copy)
    }

    /// The compressed klass of arrays of a `Class`.
    pub(super) fn array_klass_of(&self, mirror: Address) -> Result<u32, Error> {
        let offset = self.image().contents().roots.mirror_array_klass_offset;
        let klass =
            Address::new(self.heap.load(mirror + offset)?).non_null().ok_or(Error::NoArrayClass)?;
        // One that only descriptions use has its mirror among them, which the machine has not copied.
        let follow = |at| self.heap.load(at).map(Address::new);
        let mirror = follow(klass + LAYOUT.java_mirror()).and_then(follow);
        let is_copied = mirror.is_ok_and(|it| self.image().contents().objects.contains(it));
        is_copied.then_some(compress(klass)).ok_or(Error::NoArrayClass)
    }
}
