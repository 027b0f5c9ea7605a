//! A loaded program, with its heap and its stack.

use super::declared::Declared;
use super::description::{Entry, kind_of, list};
use super::exceptions::Exceptions;
use super::handles::Handles;
use super::interpreter::Place;
use super::known::Known;
use super::load::{FIRST_FRAME, load};
use super::managed::ManagedHeap;
use super::program::{Program, halves};
use super::substitutions::{ALLOCATORS, SUBSTITUTIONS};
use super::{Console, Error, Exception, Image, Native, NativeName, Value};
use crate::frame::FrameSlotKind;
use crate::heap::Heap;
use crate::memory::Address;
use crate::oops::Vm;

/// How much a [`Machine`] may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The size of the heap. The collector copies between its halves, so half of it holds objects.
    pub heap_bytes: usize,
    /// The size of the Java stack.
    pub stack_bytes: usize,
    /// How many [`Handle`](super::Handle)s may exist at once.
    pub handles: usize,
    /// Collect at every allocation. It is slow, and shows a lost reference at once.
    pub collects_always: bool,
}

impl Default for Limits {
    /// A heap of 64 MB, a stack of 1 MB and 256 handles.
    fn default() -> Self {
        Self { heap_bytes: 64 << 20, stack_bytes: 1 << 20, handles: 256, collects_always: false }
    }
}

/// What a [`Machine`] has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    /// The size of every object that it has made.
    pub allocated_bytes: u64,
    /// How many times it has collected.
    pub collections: u64,
}

/// Runs an [`Image`], in memory that the caller supplies. The [module](super) has an example.
#[derive(Debug)]
pub struct Machine<'a> {
    pub(super) image: Image<'a>,
    pub(super) program: Program<'a>,
    pub(super) heap: ManagedHeap<'a>,
    pub(super) stack: &'a mut [u64],
    pub(super) handles: Handles<'a>,
    pub(super) natives: &'a [Native],
    pub(super) known: Known,
    pub(super) exceptions: Exceptions,
    /// Where Java code stands, while there is any on the stack.
    pub(super) place: Option<Place>,
    pub(super) collects_always: bool,
    pub(super) last_hash: u32,
    /// The first half of a character that is being printed, to standard output and error.
    pub(super) held_surrogate: [Option<u16>; 2],
    /// A collection was cut short, so the heap is in no state to go on.
    pub(super) is_broken: bool,
}

impl<'a> Machine<'a> {
    /// Enough words for [`load`](Self::load). The part for code is an upper estimate.
    pub fn words_needed(image: &Image<'_>, limits: &Limits) -> usize {
        let heap = ManagedHeap::words_needed(image, limits.heap_bytes / 16, u16::MAX.into());
        let others = [limits.stack_bytes / 8, limits.handles, image.bytes().len() / 4];
        others.into_iter().fold(heap, usize::saturating_add)
    }

    /// Decodes and verifies every graph, and copies the image's objects into a new heap.
    ///
    /// `natives` are bound by name and descriptor. They come before the machine's own, but may not
    /// replace one that allocates: see [`Error::Reserved`].
    pub fn load(
        image: Image<'a>,
        limits: Limits,
        natives: &'a [Native],
        memory: &'a mut [u64],
    ) -> Result<Self, Error> {
        if let Some(native) = natives.iter().find(|it| ALLOCATORS.contains(&it.name)) {
            return Err(Error::Reserved(NativeName::new(native.name.encode_utf16())));
        }
        let too_small = Error::TooSmall(memory.len());
        let (program, heap, mut free) =
            load(&image, natives.iter().chain(SUBSTITUTIONS), limits.heap_bytes / 16, memory)?;
        let mut machine = Self {
            known: Known::find(&image)?,
            exceptions: Exceptions::find(&image)?,
            stack: free
                .split_off_mut(..(limits.stack_bytes / 8).max(FIRST_FRAME))
                .ok_or(too_small)?,
            handles: Handles::new(free.split_off_mut(..limits.handles).ok_or(too_small)?),
            image,
            program,
            heap,
            natives,
            place: None,
            collects_always: limits.collects_always,
            last_hash: 0x2545_f491,
            held_surrogate: [None; 2],
            is_broken: false,
        };
        machine.reset_limit();
        Ok(machine)
    }

    /// The program's public static methods.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'a>> + Clone + use<'a> {
        let (image, count) =
            (self.image, list(&self.image.vm(), "methods").map_or(0, |it| it.len()));
        // Loading has read each of them.
        (0..count).filter_map(move |index| Entry::at(&image, index).ok()?)
    }

    /// The first entry with a name such as `App.fib`.
    pub fn entry(&self, name: &str) -> Option<Entry<'a>> {
        self.entries().find(|entry| entry.name().is(name))
    }

    /// Calls an entry. An exception that it does not catch is [`Error::Thrown`]; the machine can be
    /// called again after that. Release the handle of an object or exception that comes back.
    ///
    /// Each argument must be of its parameter's class, or within its range.
    pub fn call(
        &mut self,
        entry: Entry<'_>,
        arguments: &[Value],
        console: &mut Console<'_>,
    ) -> Result<Value, Error> {
        let (types, result) = self.types_of(entry)?;
        let parameters = types.as_chunks().0;
        let kinds = arguments.iter().map(|value| value.kind() as u64);
        if !kinds.eq(parameters.iter().map(|&[kind, _]| kind)) {
            return Err(Error::WrongValues);
        }
        for (index, (&value, &[_, declared])) in arguments.iter().zip(parameters).enumerate() {
            if !self.fits(value, Declared::from_word(declared))? {
                return Err(Error::WrongArgument(index));
            }
        }
        self.invoke(entry.index.into(), arguments, kind_of(result as u8, Address::NULL)?, console)
    }

    /// The record of an entry's types, if it is of this image.
    pub(super) fn types_of(&self, entry: Entry<'_>) -> Result<(&'a [u64], u32), Error> {
        match self.program.counted(self.program.entries).0.get(usize::from(entry.index)) {
            Some(&types) if types != 0 && entry.image == self.image.checksum() => {
                Ok(self.program.counted(types as u32))
            }
            _ => Err(Error::ForeignEntry),
        }
    }

    pub(super) fn invoke(
        &mut self,
        method: usize,
        arguments: &[Value],
        result: FrameSlotKind,
        console: &mut Console<'_>,
    ) -> Result<Value, Error> {
        if self.place.is_some() {
            return Err(Error::Reentered);
        } else if self.is_broken {
            return Err(Error::Corrupt);
        }
        let (entry, bytes) = halves(self.program.record(self.program.methods)[method]);
        if self.stack.len() - FIRST_FRAME < (bytes as usize / 8).max(arguments.len()) {
            return Err(self.throw(Exception::StackOverflow, None));
        }
        self.stack[FIRST_FRAME - 1] = 0;
        for (index, &value) in arguments.iter().enumerate() {
            self.stack[FIRST_FRAME + index] = self.to_slot(value)?;
        }
        let thrown = self.run(Place { instruction: entry as usize, frame: FIRST_FRAME }, console);
        self.place = None;
        self.handles.release_locals();
        match thrown? {
            Some(exception) => Err(Error::Thrown(self.handle(exception)?)),
            None => self.value_of(self.stack[0], result),
        }
    }

    pub(super) fn to_slot(&self, value: Value) -> Result<u64, Error> {
        Ok(match value {
            Value::Void | Value::Object(None) => 0,
            Value::Int(value) => i64::from(value).cast_unsigned(),
            Value::Long(value) => value.cast_unsigned(),
            Value::Float(value) => value.to_bits().into(),
            Value::Double(value) => value.to_bits(),
            Value::Object(Some(handle)) => self.handles.get(handle)?.into(),
        })
    }

    pub(super) fn value_of(&mut self, slot: u64, kind: FrameSlotKind) -> Result<Value, Error> {
        Ok(match kind {
            FrameSlotKind::Illegal => Value::Void,
            FrameSlotKind::Long => Value::Long(slot.cast_signed()),
            FrameSlotKind::Float => Value::Float(f32::from_bits(slot as u32)),
            FrameSlotKind::Double => Value::Double(f64::from_bits(slot)),
            FrameSlotKind::Object if slot == 0 => Value::Object(None),
            FrameSlotKind::Object => self.handle(slot as u32)?.into(),
            _ => Value::Int(slot as i32),
        })
    }

    /// The image that it runs.
    pub const fn image(&self) -> &Image<'a> {
        &self.image
    }

    /// The decoder of its heap. Addresses hold until the next allocation.
    pub const fn vm(&self) -> Vm<'_, ManagedHeap<'a>> {
        self.heap.vm()
    }

    /// Where its objects are, for a walk or for the monitor.
    pub const fn heap(&self) -> Heap<'static> {
        self.heap.heap()
    }

    /// What it has done so far.
    pub const fn statistics(&self) -> Statistics {
        let ManagedHeap { statistics, top, counted, .. } = self.heap;
        Statistics {
            allocated_bytes: statistics.allocated_bytes + 8 * (top - counted) as u64,
            ..statistics
        }
    }
}
