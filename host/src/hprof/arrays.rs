//! A dump's arrays.

use std::io::{self, Write};

use hotcore::memory::{Address, ByteOrder, Memory, MemoryError, Span};
use hotcore::oops::{BasicType, Vm};

use super::records::{Buffer, Item, NO_TRACE, Record, SEGMENT, type_code};
use crate::cached_segments::CachedSegments;

/// The most that an array's item has before its elements.
const LONGEST_HEADER: u64 = 25;

type CachedVm<'v, 's> = Vm<'v, CachedSegments<'s>>;

#[derive(Clone, Copy)]
pub struct Array {
    pub at: Address,
    pub class: Address,
    pub element: BasicType,
    pub first: Address,
    pub length: u64,
}

impl Array {
    /// The same with no more elements than a record's 32-bit length allows, as the JVM cuts them.
    pub fn fitted(self, out: &Buffer) -> Self {
        let most = (u64::from(u32::MAX) - LONGEST_HEADER) / out.size_of(self.element);
        Self { length: self.length.min(most), ..self }
    }

    #[inline]
    pub fn write(&self, vm: &CachedVm<'_, '_>, out: &mut Buffer) -> Result<(), MemoryError> {
        self.header(out);
        self.elements(vm, self.span(vm, 0, self.length), out)
    }

    /// Fails unless all of it can be read.
    pub fn check(&self, vm: &CachedVm<'_, '_>) -> Result<(), MemoryError> {
        each_piece(vm, self.span(vm, 0, self.length), |_| ())
    }

    /// Writes it as a segment of its own, piece by piece.
    pub fn stream(&self, vm: &CachedVm<'_, '_>, file: &mut impl Write) -> io::Result<()> {
        let [mut header, mut out] = [(); 2].map(|()| Buffer::new(vm.layout().word_size()));
        self.header(&mut header);
        let size = out.size_of(self.element);
        out.header(Record::Segment, (header.bytes.len() as u64 + self.length * size) as u32);
        out.put(&header.bytes);
        let step = SEGMENT as u64 / size;
        for from in (0..self.length).step_by(step as usize) {
            let span = self.span(vm, from, step.min(self.length - from));
            self.elements(vm, span, &mut out).map_err(io::Error::other)?;
            file.write_all(&out.bytes)?;
            out.bytes.clear();
        }
        Ok(())
    }

    #[inline]
    fn header(&self, out: &mut Buffer) {
        let (at, length) = (self.at, self.length as u32);
        match self.element {
            BasicType::Object => {
                out.item(Item::ObjectArray, at).u32(NO_TRACE).u32(length).id(self.class.get())
            }
            other => out
                .item(Item::PrimitiveArray, at)
                .u32(NO_TRACE)
                .u32(length)
                .put(&[type_code(other)]),
        };
    }

    #[inline]
    fn span(&self, vm: &CachedVm<'_, '_>, from: u64, count: u64) -> Span {
        let stride = self.element.size().unwrap_or(vm.reference_size());
        Span::sized(self.first + from * stride, count * stride)
    }

    #[inline]
    fn elements(
        &self,
        vm: &CachedVm<'_, '_>,
        span: Span,
        out: &mut Buffer,
    ) -> Result<(), MemoryError> {
        let Some(size) = self.element.size() else {
            let mut at = span.start;
            while at < span.end {
                out.id(vm.reference(at)?.get());
                at = at + vm.reference_size();
            }
            return Ok(());
        };
        let start = out.bytes.len();
        each_piece(vm, span, |piece| _ = out.put(piece))?;
        match (vm.memory().byte_order(), size) {
            (ByteOrder::Little, 2) => reverse_each::<2>(&mut out.bytes[start..]),
            (ByteOrder::Little, 4) => reverse_each::<4>(&mut out.bytes[start..]),
            (ByteOrder::Little, 8) => reverse_each::<8>(&mut out.bytes[start..]),
            _ => {}
        }
        Ok(())
    }
}

/// Calls `each` with the bytes of `span`, which may lie in several of the core's segments.
#[inline]
fn each_piece(
    vm: &CachedVm<'_, '_>,
    mut span: Span,
    mut each: impl FnMut(&[u8]),
) -> Result<(), MemoryError> {
    while !span.is_empty() {
        let bytes = vm.memory().bytes_from(span.start)?;
        let piece = bytes.get(..span.len() as usize).unwrap_or(bytes);
        each(piece);
        span.start = span.start + piece.len() as u64;
    }
    Ok(())
}

fn reverse_each<const SIZE: usize>(bytes: &mut [u8]) {
    bytes.as_chunks_mut::<SIZE>().0.iter_mut().for_each(|it| it.reverse());
}
