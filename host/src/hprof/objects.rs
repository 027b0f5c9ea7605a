//! A dump's objects, which each core turns into segments of its own.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use hotcore::memory::{Address, ByteOrder, Memory, MemoryError, Span};
use hotcore::oops::{BasicType, Error, Mirrored};

use super::plan::{Body, Plan};
use super::records::{Buffer, Item, NO_TRACE, RECORD_HEADER, Record, type_code};
use crate::cached_segments::CachedSegments;
use crate::roots::Roots;
use crate::sweep::Sweeper;
use crate::view::View;

/// A segment is written once it has this many bytes, so it stays in the cache until then.
const SEGMENT: usize = 1 << 20;
/// The most that an array's item has before its elements.
const ARRAY_HEADER: u64 = 25;

/// The file, or the error that has ended its writing.
pub struct Output<W>(pub Mutex<io::Result<W>>);

impl<W: Write> Output<W> {
    fn lock(&self) -> MutexGuard<'_, io::Result<W>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn drain(buffer: &mut Buffer, output: &mut io::Result<impl Write>) {
    if let Ok(Err(error)) = output.as_mut().map(|it| it.write_all(&buffer.bytes)) {
        *output = Err(error);
    }
    buffer.bytes.clear();
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub written: u64,
    pub unreadable: u64,
    /// Arrays with more bytes than a record can have.
    pub shortened: u64,
}

pub struct ObjectWriter<'a, W> {
    jvm: &'a View<'a>,
    memory: CachedSegments<'a>,
    plans: &'a HashMap<Address, Plan>,
    roots: &'a Roots,
    output: &'a Output<W>,
    /// An open segment.
    buffer: Buffer,
    counts: Counts,
}

impl<'a, W: Write> ObjectWriter<'a, W> {
    pub fn new(
        jvm: &'a View<'a>,
        plans: &'a HashMap<Address, Plan>,
        roots: &'a Roots,
        output: &'a Output<W>,
    ) -> Self {
        let mut buffer = Buffer::new(jvm.vm().layout().word_size());
        buffer.header(Record::Segment, 0);
        let (memory, counts) = (CachedSegments::new(jvm.memory), Counts::default());
        Self { jvm, memory, plans, roots, output, buffer, counts }
    }

    fn end_segment(&mut self) {
        if self.buffer.bytes.len() > RECORD_HEADER {
            self.buffer.close_record(0);
            drain(&mut self.buffer, &mut self.output.lock());
            self.buffer.header(Record::Segment, 0);
        }
    }

    #[inline]
    fn write(&mut self, plan: &Plan, at: Address) -> Result<(), Error> {
        let vm = self.jvm.attached.vm(&self.memory);
        match plan.body {
            Body::Array { first, element } => self.array(plan.class, at, first, element)?,
            Body::Fields { ref fields, bytes, is_mirror, has_frames } => {
                // A class has an item of its own. A primitive type's mirror is an ordinary object.
                if is_mirror
                    && !matches!(
                        vm.object(at)?.mirrored(),
                        Ok(Some(Mirrored::Primitive(_) | Mirrored::Void))
                    )
                {
                    return Ok(());
                }
                let out = &mut self.buffer;
                out.item(Item::Instance, at).u32(NO_TRACE).id(plan.class.get()).u32(bytes);
                fields.iter().try_for_each(|it| out.value(&vm, at + it.0.into(), it.1))?;
                if has_frames {
                    // The format has no place for these references, so they become roots.
                    self.roots.in_stack_chunk(self.jvm, at, |it| _ = out.item(Item::OtherRoot, it));
                }
            }
        }
        self.counts.written += 1;
        Ok(())
    }

    #[inline]
    fn array(
        &mut self,
        class: Address,
        at: Address,
        first: u8,
        element: BasicType,
    ) -> Result<(), Error> {
        let vm = self.jvm.attached.vm(&self.memory);
        let whole = u64::from(self.memory.load::<u32>(at + vm.header_size())?);
        let (size, stride) =
            (self.buffer.size_of(element), element.size().unwrap_or(vm.reference_size()));
        let start = |out: &mut Buffer, length: u64| match element {
            BasicType::Object => {
                out.item(Item::ObjectArray, at).u32(NO_TRACE).u32(length as u32).id(class.get());
            }
            _ => {
                out.item(Item::PrimitiveArray, at).u32(NO_TRACE).u32(length as u32);
                out.put(&[type_code(element)]);
            }
        };
        let part = |from: u64, count: u64| {
            Span::sized(at + u64::from(first) + from * stride, count * stride)
        };
        if whole * size < SEGMENT as u64 {
            start(&mut self.buffer, whole);
            return Ok(self.elements(part(0, whole), element)?);
        }

        // A large array has a segment to itself, which is written piece by piece.
        let length = whole.min((u64::from(u32::MAX) - ARRAY_HEADER) / size);
        self.each_piece(part(0, length), |_, _| ())?;
        self.counts.shortened += u64::from(length < whole);
        self.end_segment();
        let (mut item, mut output) = (Buffer::new(self.buffer.id_size), self.output.lock());
        start(&mut item, length);
        self.buffer.bytes.clear();
        self.buffer.header(Record::Segment, (item.bytes.len() as u64 + length * size) as u32);
        self.buffer.put(&item.bytes);
        let step = SEGMENT as u64 / size;
        for from in (0..length).step_by(step as usize) {
            if let Err(error) = self.elements(part(from, step.min(length - from)), element) {
                // The record's length is written, so it is too late to leave the array out.
                *output = Err(io::Error::other(error.to_string()));
            }
            drain(&mut self.buffer, &mut output);
        }
        self.buffer.header(Record::Segment, 0);
        Ok(())
    }

    #[inline]
    fn elements(&mut self, span: Span, element: BasicType) -> Result<(), MemoryError> {
        let vm = self.jvm.attached.vm(&self.memory);
        let Some(size) = element.size() else {
            let mut places =
                (span.start.get()..span.end.get()).step_by(vm.reference_size() as usize);
            return places.try_for_each(|it| self.buffer.value(&vm, Address::new(it), element));
        };
        let start = self.buffer.bytes.len();
        self.each_piece(span, |out, piece| _ = out.put(piece))?;
        if self.memory.byte_order() == ByteOrder::Little {
            let copied = &mut self.buffer.bytes[start..];
            match size {
                2 => reverse_each::<2>(copied),
                4 => reverse_each::<4>(copied),
                8 => reverse_each::<8>(copied),
                _ => {}
            }
        }
        Ok(())
    }

    /// Calls `each` with the bytes of `span`, which may lie in several of the core's segments.
    #[inline]
    fn each_piece(
        &mut self,
        mut span: Span,
        mut each: impl FnMut(&mut Buffer, &[u8]),
    ) -> Result<(), MemoryError> {
        while !span.is_empty() {
            let bytes = self.memory.bytes_from(span.start)?;
            let piece = bytes.get(..span.len() as usize).unwrap_or(bytes);
            each(&mut self.buffer, piece);
            span.start = span.start + piece.len() as u64;
        }
        Ok(())
    }
}

fn reverse_each<const SIZE: usize>(bytes: &mut [u8]) {
    bytes.as_chunks_mut::<SIZE>().0.iter_mut().for_each(|it| it.reverse());
}

impl<W: Write> Sweeper for ObjectWriter<'_, W> {
    type Found = Counts;

    #[inline]
    fn take(&mut self, klass: Address, object: Span) {
        // A dead object of an unloaded class has no plan.
        let Some(plan) = self.plans.get(&klass) else { return };
        let start = self.buffer.bytes.len();
        if self.write(plan, object.start).is_err() {
            self.buffer.bytes.truncate(start);
            self.counts.unreadable += 1;
        } else if self.buffer.bytes.len() >= SEGMENT {
            self.end_segment();
        }
    }

    fn finish(mut self) -> Counts {
        self.end_segment();
        self.counts
    }
}
