//! The machine's heap: a copy of the image's klasses and objects, then two halves for new objects.
//!
//! The runtime names an object by the index of its word here. Fields and elements hold it as [`Cells`]
//! says, so they are read and written only by `load_reference` and `store_reference`.

use core::ops::Range;
use core::time::Duration;

use super::cells::{Cells, Coding};
use super::copying::{self, OVERRUN, Routine, SLACK};
use super::error::Error;
use super::pool::halves;
use super::zeroing::zero;
use crate::config::tables::SPARC_11;
use crate::define::LAYOUT;
use crate::exec::image::machine_code::abi::Word;
use crate::exec::image::{
    Bytes, Image, KLASS, LAYOUT_HELPER, Name, StringClass, address, compress,
};
use crate::heap::Heap;
use crate::memory::{Address, ByteOrder, Memory, MemoryError, MemoryMut, Scalar, Span};
use crate::oops::{Klass, LayoutHelper, Roots, Shape, Vm};

pub const UNLOCKED: u64 = SPARC_11.constant("markOopDesc::unlocked_value") as u64;
/// HotSpot finds a klass's map of references by this length. Here it names the map's record.
pub const REFERENCE_MAP: u64 = SPARC_11.offset("Klass::_vtable_len");

static_assertions::const_assert!(LAYOUT.mark() == 0 && KLASS == 8 && LAYOUT_HELPER == 8);
static_assertions::const_assert!(Word::Top as usize == 0 && Word::Limit as usize == 1);

/// What a [`Machine`](super::Machine) has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    /// The size of every object that it has made.
    pub allocated_bytes: u64,
    /// How many times it has collected.
    pub collections: u64,
    /// How long the longest collection took, by [`Host::uptime`](super::Host::uptime). `None` if
    /// there has been none, or the host has no such clock.
    pub longest_pause: Option<Duration>,
}

/// A [`Machine`](super::Machine)'s memory. The decoder and the monitor read it as any other.
#[derive(Debug)]
pub struct ManagedHeap<'a> {
    /// Big-endian, like the image. After each half comes room for a copy to overrun, and after
    /// the second for the largest field offset too.
    pub(super) words: &'a mut [u64],
    image_objects: Span,
    roots: Roots,
    pub(super) cells: Cells,
    /// A firmware with one back end has only one.
    pub(super) copy_routine: Routine,
    /// The half in which objects are made. It is all zeros from the top to the limit.
    pub(super) active: Range<usize>,
    pub(super) spare: Range<usize>,
    /// The top and the limit, where cells are indices. Interpreted code is not trusted with them.
    /// Where cells are addresses they are [`Word::Top`] and [`Word::Limit`] instead.
    top: usize,
    limit: usize,
    objects_end: usize,
    pub(super) klass_bound: usize,
    /// The count of allocated bytes lacks those from `counted` to `top`.
    pub(super) statistics: Statistics,
    pub(super) counted: usize,
    /// The first of the cleared `Reference`s that Java code has yet to take, or 0. Each leads to the
    /// next through its field `discovered`, and the last to itself.
    pub(super) cleared: u32,
}

impl<'a> ManagedHeap<'a> {
    /// How many words hold the image's part, two halves, and the room after them.
    #[inline(always)]
    pub(crate) const fn words_needed(image: &Image<'_>, half: usize, largest_offset: u16) -> usize {
        let fixed = (image.contents().objects.end.get() as usize + largest_offset as usize) / 8;
        let words = (fixed + OVERRUN + SLACK).saturating_add(half.saturating_mul(2));
        let least = klass_bound(image) + SLACK;
        if words < least { least } else { words }
    }

    /// `words` start with a copy of the image, whose references have yet to be [relocated](Self::relocate).
    pub(super) fn new(
        image: &Image<'_>,
        half: usize,
        coding: Coding,
        words: &'a mut [u64],
    ) -> Result<Self, Error> {
        let (contents, cells) = (image.contents(), Cells::new(coding, words)?);
        let start = contents.objects.end.get() as usize / 8;
        let (middle, objects_end) = (start + half, start + OVERRUN + 2 * half);
        if words.len() < objects_end.max(klass_bound(image)) + SLACK {
            return Err(Error::TooSmall(words.len()));
        }
        let mut heap = Self {
            words,
            image_objects: contents.objects,
            roots: contents.roots,
            cells,
            copy_routine: match coding {
                Coding::Indices => copying::copy::<false>,
                _ => copying::copy::<true>,
            },
            active: start..middle,
            spare: middle + OVERRUN..objects_end,
            top: 0,
            limit: 0,
            objects_end,
            klass_bound: klass_bound(image),
            statistics: Statistics::default(),
            counted: start,
            cleared: 0,
        };
        heap.set_room(start..start);
        Ok(heap)
    }

    /// Recodes references that were copied from the image. Each run has its first byte, counted from
    /// `object`, and its length.
    pub(super) fn relocate(&mut self, object: u32, runs: &[u64]) -> Result<(), Error> {
        if !self.cells.are_addresses() {
            return Ok(());
        }
        let all: &mut [u32] = bytemuck::cast_slice_mut(self.words);
        for (first_byte, length) in runs.iter().copied().map(halves) {
            let first = 2 * object as usize + first_byte as usize / 4;
            let run = all.get_mut(first..).and_then(|rest| rest.get_mut(..length as usize));
            for cell in run.ok_or(Error::Corrupt)? {
                *cell = self.cells.encode(u32::from_be(*cell)).to_be();
            }
        }
        Ok(())
    }

    /// The record of the references in an instance of a klass.
    pub(super) fn reference_map(&self, klass: u32) -> Result<u32, MemoryError> {
        self.load(address(klass) + REFERENCE_MAP)
    }

    /// The object that a field or an element refers to, or 0.
    #[inline]
    pub(super) fn load_reference(&self, at: Address) -> Result<u32, MemoryError> {
        self.load(at).map(|cell| self.cells.decode(cell))
    }

    #[inline]
    pub(super) fn store_reference(&mut self, at: Address, object: u32) -> Result<(), MemoryError> {
        self.store(at, self.cells.encode(object))
    }

    /// The text of a `String`.
    pub(super) fn text(&self, class: &StringClass, string: u32) -> Result<Name<'_>, Error> {
        let value = |field| self.load_reference(field).map(address);
        Ok(class.text_by(self.bytes(), address(string), value)?)
    }

    /// Whether it is a compiled machine's.
    #[cfg(all(cpu = "v9", feature = "rt-base"))]
    pub(crate) const fn holds_addresses(&self) -> bool {
        self.cells.are_addresses()
    }

    /// Sets one of the words that compiled code reads. The top and the limit are the heap's own.
    #[inline(always)]
    pub(crate) const fn set_word(&mut self, word: Word, value: u64) {
        self.words[word as usize] = value;
    }

    /// The zeroed words from the top to the limit.
    #[inline(always)]
    pub(super) const fn room(&self) -> Range<usize> {
        match (self.cells.are_addresses(), &*self.words) {
            (true, &[top, limit, ..]) => {
                self.cells.decode(top as u32) as usize..self.cells.decode(limit as u32) as usize
            }
            _ => self.top..self.limit,
        }
    }

    #[inline(always)]
    pub(super) const fn set_room(&mut self, room: Range<usize>) {
        if self.cells.are_addresses() {
            self.set_word(Word::Top, self.cells.encode(room.start as u32) as u64);
            self.set_word(Word::Limit, self.cells.encode(room.end as u32) as u64);
        } else {
            (self.top, self.limit) = (room.start, room.end);
        }
    }

    #[inline(always)]
    pub(super) const fn vm(&self) -> Vm<'_, Self> {
        Vm::new(self, LAYOUT, self.cells.encoding()).with_roots(self.roots)
    }

    pub(super) const fn heap(&self) -> Heap<'static> {
        let new = Span::new(address(self.active.start as u32), address(self.room().start as u32));
        Heap::Managed { image: self.image_objects, new }
    }

    pub(super) const fn statistics(&self) -> Statistics {
        let uncounted = 8 * (self.room().start - self.counted) as u64;
        Statistics {
            allocated_bytes: self.statistics.allocated_bytes + uncounted,
            ..self.statistics
        }
    }

    /// How many bytes of new objects it holds at most.
    pub(super) const fn capacity(&self) -> u64 {
        8 * (self.active.end - self.active.start) as u64
    }

    /// How many more it holds before the next collection.
    pub(super) const fn free_bytes(&self) -> u64 {
        8 * (self.active.end - self.room().start) as u64
    }

    /// No object starts at this word or beyond.
    pub(crate) const fn objects_end(&self) -> usize {
        self.objects_end
    }

    #[inline(always)]
    pub(crate) const fn as_mut_ptr(&mut self) -> *mut u8 {
        self.words.as_mut_ptr().cast()
    }

    /// Takes words that are already zero. It is the interpreter's, and fails where cells are addresses.
    #[inline(always)]
    pub(crate) const fn take(&mut self, words: usize) -> Option<usize> {
        let object = self.top;
        if object + words > self.limit {
            return None;
        }
        self.top += words;
        Some(object)
    }

    /// Takes zeroed words, if that needs no collection. When it must zero more, it goes `ahead` further.
    #[inline]
    pub(super) fn claim(&mut self, words: usize, ahead: usize) -> Option<usize> {
        let Range { start: object, end: mut limit } = self.room();
        let top = object.checked_add(words).filter(|&top| top <= self.active.end)?;
        if top > limit {
            let zeroed = core::mem::replace(&mut limit, (top + ahead).min(self.active.end));
            zero(self.words.get_mut(zeroed..limit)?);
        }
        self.set_room(top..limit);
        Some(object)
    }

    #[inline(always)]
    pub(super) fn word(&self, index: usize) -> Option<u64> {
        self.words.get(index).copied().map(u64::from_be)
    }

    /// The compressed klass of an object, and what would be its length.
    #[inline(always)]
    pub(crate) fn header(&self, object: u32) -> Option<(u32, u32)> {
        self.word((object as usize).checked_add(1)?).map(halves)
    }

    /// The compressed klass of an object.
    pub(super) fn klass_of(&self, object: u32) -> Result<u32, Error> {
        Ok(self.header(object).ok_or(Error::Corrupt)?.0)
    }

    #[inline(always)]
    pub(super) fn layout_helper(&self, klass: u32) -> Option<LayoutHelper> {
        // It lies in a klass where the klass does in an object.
        self.header(klass).map(|(helper, _)| LayoutHelper(helper))
    }

    #[inline]
    pub(super) fn shape(&self, klass: u32) -> Result<Shape, Error> {
        let shape = self.layout_helper(klass).and_then(|it| it.shape(LAYOUT, 4));
        shape.ok_or(Error::Corrupt)
    }

    pub(super) fn bytes(&self) -> Bytes<'_> {
        Bytes(bytemuck::cast_slice(self.words))
    }

    pub(crate) fn is_subtype(&self, klass: u32, of: u32) -> bool {
        let vm = self.vm();
        let [klass, of] = [klass, of].map(|it| Klass::unverified(&vm, address(it)));
        klass.is_subtype_of(&of) == Ok(true)
    }

    /// Whether an object is of the class `of`. None is of the class 0.
    pub(super) fn is_instance(&self, object: u32, of: u32) -> Result<bool, Error> {
        let klass = self.klass_of(object)?;
        Ok(of != 0 && (klass == of || self.is_subtype(klass, of)))
    }

    /// Whether `value` may be an element of `array`. What is no array fails later.
    pub(crate) fn can_store(&self, array: u32, value: u32) -> bool {
        let fits = || {
            let element = address(self.header(array)?.0) + LAYOUT.element_klass();
            Some(self.is_subtype(
                self.header(value)?.0,
                compress(Address::new(self.load(element).ok()?)),
            ))
        };
        value == 0 || fits() == Some(true)
    }

    /// Stores the low `size` bytes of `bits`: 1, 2, 4 or all 8.
    pub(super) fn store_low(&mut self, at: Address, size: u64, bits: u64) -> Result<(), Error> {
        Ok(match size {
            1 => self.store(at, bits as u8),
            2 => self.store(at, bits as u16),
            4 => self.store(at, bits as u32),
            _ => self.store(at, bits),
        }?)
    }

    /// Copies bytes as `memmove` does.
    pub(super) fn copy(&mut self, from: Address, to: Address, bytes: u64) -> Result<(), Error> {
        let all: &mut [u8] = bytemuck::cast_slice_mut(self.words);
        let fits = |at: Address| Span::sized(at, bytes).end.get() <= all.len() as u64;
        if !fits(from) || !fits(to) {
            return Err(Error::Corrupt);
        }
        all.copy_within(from.get() as usize..(from.get() + bytes) as usize, to.get() as usize);
        Ok(())
    }

    /// The index of the word that holds a `T` at `at`, and how many bits lie to its right there.
    #[inline(always)]
    fn locate<T: Scalar>(&self, at: Address) -> Result<(usize, u64), MemoryError> {
        match usize::try_from(at.get() / 8) {
            _ if !at.is_aligned(T::SIZE) => Err(MemoryError::Misaligned(at)),
            Ok(index) if index < self.words.len() => Ok((index, 8 * (8 - T::SIZE - at.get() % 8))),
            _ => Err(MemoryError::Unmapped(at)),
        }
    }
}

/// The least power of 2 that no klass's word reaches.
const fn klass_bound(image: &Image<'_>) -> usize {
    (image.contents().objects.start.get() as usize / 8).next_power_of_two()
}

impl Memory for ManagedHeap<'_> {
    type Window<'a>
        = &'a [u32]
    where
        Self: 'a;

    fn byte_order(&self) -> ByteOrder {
        Image::BYTE_ORDER
    }

    #[inline(always)]
    fn load<T: Scalar>(&self, at: Address) -> Result<T, MemoryError> {
        let (index, shift) = self.locate::<T>(at)?;
        Ok(T::truncate(u64::from_be(self.words[index]) >> shift))
    }

    fn window(&self, span: Span) -> &[u32] {
        self.bytes().words(span)
    }
}

impl MemoryMut for ManagedHeap<'_> {
    #[inline(always)]
    fn store<T: Scalar>(&mut self, at: Address, value: T) -> Result<(), MemoryError> {
        let (index, shift) = self.locate::<T>(at)?;
        let others = u64::from_be(self.words[index]) & !(u64::MAX >> (64 - 8 * T::SIZE) << shift);
        self.words[index] = (others | value.into() << shift).to_be();
        Ok(())
    }
}
