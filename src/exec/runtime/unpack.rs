//! Making a machine of a program that its build has prepared.

use core::ptr::write_volatile;

use super::assemble::Room;
use super::bindings::{address_of, rebind};
use super::cells::Coding;
use super::error::Error;
use super::heap::ManagedHeap;
use super::machine::{Backend, Limits, Machine, Native};
use super::pool::Pool;
use super::prepared::{Findings, Packed, Sparse};
use super::stack::Code;
use crate::exec::image::{Image, Program, compress};
use crate::memory::Address;

/// Repeats a statement for each index in a row. The loops here are most of a firmware's start-up, and a
/// build for size would neither unroll them nor, but for their volatile stores, keep them from becoming
/// calls of `memset` and `memcpy`.
macro_rules! unrolled {
    ($index:ident => $body:expr) => {
        unrolled!($index => $body, 0 1 2 3 4 5 6 7)
    };
    ($index:ident => $body:expr, $($number:literal)*) => {
        $({
            let $index = $number;
            $body;
        })*
    };
}

const ROW: usize = Packed::ROW;
static_assertions::const_assert_eq!(ROW, 8);

impl Packed {
    /// Enough words for [`Machine::unpack`], whose stack takes one.
    #[inline(always)]
    pub(crate) const fn words_needed(&self, limits: &Limits) -> usize {
        let image = Image::embedded(&[], self.findings.contents, 0);
        let heap = ManagedHeap::words_needed(&image, limits.heap_bytes / 16, 0);
        heap.saturating_add(word_at(self.findings.pool.end) + 1).saturating_add(limits.handles)
    }
}

impl<T: Copy> Sparse<T> {
    /// Stores each value in its place.
    ///
    /// # Safety
    ///
    /// No value lies beyond `words`.
    #[inline(never)]
    unsafe fn scatter(&self, words: &mut [u64]) {
        let mut place = words.as_mut_ptr().cast::<T>();
        for (steps, values) in self.steps.iter().zip(self.values) {
            // SAFETY: the caller's promise.
            unsafe {
                unrolled!(at => {
                    place = place.add(steps[at].into());
                    place.write(values[at]);
                });
            }
        }
    }
}

impl<'a> Machine<'a> {
    /// A machine for a prepared program, whose compiled code `backend` runs.
    ///
    /// # Safety
    ///
    /// `packed` is as this version's [`Preparation`](super::Preparation) gave it.
    #[inline(always)]
    pub(crate) unsafe fn unpack(
        packed: &Packed,
        backend: &'a dyn Backend,
        limits: Limits,
        natives: &[Native],
        memory: &'a mut [u64],
    ) -> Result<Self, Error> {
        let Findings { checksum, contents, classes, tables, gap, pool } = &packed.findings;
        let too_small = Error::TooSmall(memory.len());
        let (stored, mut memory) =
            memory.split_at_mut_checked(word_at(pool.end)).ok_or(too_small)?;
        let (klasses, objects) =
            (..word_at(gap.start), word_at(gap.end)..word_at(contents.objects.end));
        clear(&mut stored[klasses]);
        clear(&mut stored[objects.start..]);
        // SAFETY: the words reach to the end of the pool.
        unsafe {
            packed.halves.scatter(stored);
            packed.bytes.scatter(stored);
        }

        let (words, pool) = stored.split_at_mut(word_at(pool.start));
        let image = Image::embedded(bytemuck::cast_slice(words), *contents, *checksum);
        let program = Program::with_classes(image, *classes)?;
        let first_binding = pool.len() - tables.bindings as usize;
        let bindings = pool[first_binding..].as_chunks_mut().0;
        for &(method, function) in packed.natives {
            bindings[usize::from(method)][0] = address_of(function);
        }
        // A firmware with no natives of its own then links nothing that binds by name.
        if !natives.is_empty() {
            rebind(bindings, &program, natives)?;
        }

        let room = Room::take(&image, 0, Coding::Addresses, limits, &mut memory, |heap| {
            copy(&mut heap[klasses], &words[klasses]);
            copy(&mut heap[objects.clone()], &words[objects]);
        })?;
        // SAFETY: by the caller's promise, and since each native's address is now this firmware's.
        unsafe { Self::with_tables(program, backend, Code::NONE, room, Pool(pool), *tables) }
    }
}

const fn word_at(address: Address) -> usize {
    compress(address) as usize
}

#[inline(never)]
fn clear(words: &mut [u64]) {
    let (rows, rest) = words.as_chunks_mut::<ROW>();
    for row in rows {
        // SAFETY: it is a reference.
        unrolled!(at => unsafe { write_volatile(&mut row[at], 0) });
    }
    rest.fill(0);
}

#[inline(never)]
fn copy(to: &mut [u64], from: &[u64]) {
    let ((rows, rest), (from_rows, from_rest)) =
        (to.as_chunks_mut::<ROW>(), from.as_chunks::<ROW>());
    for (row, from) in rows.iter_mut().zip(from_rows) {
        // SAFETY: it is a reference.
        unrolled!(at => unsafe { write_volatile(&mut row[at], from[at]) });
    }
    rest.iter_mut().zip(from_rest).for_each(|(to, from)| *to = *from);
}
