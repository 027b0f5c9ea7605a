//! Making a machine of a program that its build has prepared.

use core::ptr::write_volatile;

use super::assemble::Room;
use super::bindings::{address_of, rebind};
use super::cells::Coding;
use super::error::Error;
use super::heap::ManagedHeap;
use super::machine::{Backend, Limits, Machine, Native};
use super::pool::Pool;
use super::prepared::{Findings, Packed};
use super::stack::Code;
use crate::exec::image::{Contents, Image, Numbers, Program, compress};
use crate::memory::{Address, Span};
use crate::oops::Roots;

/// How many words are cleared or copied in one turn of a loop.
const ROW: usize = 8;

impl Packed {
    /// The numbers are constants, so this leaves no code behind.
    #[inline(always)]
    fn findings(&self) -> Findings {
        let (span, roots) = (Span::default(), Roots::of_own_klasses(Address::NULL, 0));
        let mut findings = Findings {
            checksum: 0,
            contents: Contents { objects: span, program: Address::NULL, roots },
            classes: Default::default(),
            tables: Default::default(),
            gap: span,
            pool: span,
        };
        let mut numbers = self.numbers.iter();
        findings.exchange(&mut |_| numbers.next().copied().unwrap_or(0));
        findings
    }

    /// Enough words for [`Machine::unpack`], whose stack takes one.
    #[inline(always)]
    pub(crate) fn words_needed(&self, limits: &Limits) -> usize {
        let Findings { contents, pool, .. } = self.findings();
        let image = Image::embedded(&[], contents, 0);
        let heap = ManagedHeap::words_needed(&image, limits.heap_bytes / 16, 0);
        let others = [word_at(pool.end), 1, limits.handles];
        others.into_iter().fold(heap, usize::saturating_add)
    }

    /// Stores each half in its place. `None` if one lies beyond `words`.
    #[inline(never)]
    fn scatter(&self, words: &mut [u64]) -> Option<()> {
        let (places, mut at): (&mut [u16], _) = (bytemuck::cast_slice_mut(words), 0);
        for (&step, &half) in self.steps.iter().zip(self.halves) {
            at += usize::from(step);
            *places.get_mut(at)? = half;
        }
        Some(())
    }
}

impl<'a> Machine<'a> {
    /// A machine for a prepared program, whose compiled code `backend` runs.
    ///
    /// # Safety
    ///
    /// `packed` is as this version's [`Preparation`](super::Preparation) gave it, and `memory` has the
    /// [words needed](Packed::words_needed).
    #[inline(always)]
    pub(crate) unsafe fn unpack(
        packed: &Packed,
        backend: &'a dyn Backend,
        limits: Limits,
        natives: &[Native],
        mut memory: &'a mut [u64],
    ) -> Result<Self, Error> {
        let Findings { checksum, contents, classes, tables, gap, pool } = packed.findings();
        let stored = memory.split_off_mut(..word_at(pool.end)).ok_or(Error::Corrupt)?;
        let (klasses, objects) =
            (..word_at(gap.start), word_at(gap.end)..word_at(contents.objects.end));
        clear(&mut stored[klasses]);
        clear(&mut stored[objects.start..]);
        packed.scatter(stored).ok_or(Error::Corrupt)?;

        let (words, pool) = stored.split_at_mut(word_at(pool.start));
        let image = Image::embedded(bytemuck::cast_slice(words), contents, checksum);
        let program = Program::with_classes(image, classes)?;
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
        unsafe { Self::with_tables(program, backend, Code::NONE, room, Pool(pool), tables) }
    }
}

const fn word_at(address: Address) -> usize {
    compress(address) as usize
}

// `memset` and `memcpy` take several times the instructions of these two. The stores are volatile, or
// the compiler would call them after all.

#[inline(never)]
fn clear(words: &mut [u64]) {
    let (rows, rest) = words.as_chunks_mut::<ROW>();
    // SAFETY: it is a reference.
    rows.iter_mut().for_each(|row| unsafe { write_volatile(row, [0; ROW]) });
    rest.fill(0);
}

#[inline(never)]
fn copy(to: &mut [u64], from: &[u64]) {
    let ((rows, rest), (from_rows, from_rest)) = (to.as_chunks_mut::<ROW>(), from.as_chunks());
    // SAFETY: it is a reference.
    rows.iter_mut().zip(from_rows).for_each(|(row, from)| unsafe { write_volatile(row, *from) });
    rest.copy_from_slice(from_rest);
}
