//! Putting a machine together in the caller's memory.

use super::cells::Coding;
use super::dispatch::Selectors;
use super::error::Error;
use super::handles::Handles;
use super::heap::ManagedHeap;
use super::lent::Lent;
use super::machine::{Backend, Bindings, Limits, Machine, Native};
use super::pool::{Pool, PoolWriter};
use super::stack::{Code, Stack};
use super::streams::Streams;
use super::tables::Tables;
use crate::exec::image::{Image, Program};

/// The parts of a machine's memory that change as it runs.
pub struct Room<'a> {
    pub heap: ManagedHeap<'a>,
    stack: Stack<'a>,
    handles: Handles<'a>,
    collects_always: bool,
}

impl<'a> Room<'a> {
    /// Takes them from the start of `memory`. `copy` puts the image at the start of the heap.
    #[inline(always)]
    pub fn take(
        image: &Image<'_>,
        largest_offset: u16,
        coding: Coding,
        limits: Limits,
        memory: &mut &'a mut [u64],
        copy: impl FnOnce(&mut [u64]),
    ) -> Result<Self, Error> {
        let (half, too_small) = (limits.heap_bytes / 16, Error::TooSmall(memory.len()));
        let heap_words = ManagedHeap::words_needed(image, half, largest_offset);
        // A compressed reference is the index of a word.
        u32::try_from(heap_words).map_err(|_| too_small)?;
        let mut take = |words| memory.split_off_mut(..words).ok_or(too_small);
        let heap = take(heap_words)?;
        copy(heap);
        Ok(Self {
            heap: ManagedHeap::new(image, half, coding, heap)?,
            // Never empty, so that its address tells one machine from another.
            stack: Stack { words: take((limits.stack_bytes / 8).max(1))?, top: None },
            handles: Handles::new(take(limits.handles)?),
            collects_always: limits.collects_always,
        })
    }

    /// The same, for a whole image.
    pub fn with_image(
        image: &Image<'_>,
        largest_offset: u16,
        coding: Coding,
        limits: Limits,
        memory: &mut &'a mut [u64],
    ) -> Result<Self, Error> {
        let end = image.contents().objects.end.get() as usize;
        Self::take(image, largest_offset, coding, limits, memory, |heap| {
            bytemuck::cast_slice_mut(heap)[..end].copy_from_slice(&image.bytes()[..end]);
        })
    }
}

impl<'a> Machine<'a> {
    /// A machine for the `code` that `backend` has made of `program`. Its heap, stack, handles and
    /// tables go into `memory`.
    pub(crate) fn new(
        program: Program<'a>,
        backend: &'a dyn Backend,
        code: Code<'a>,
        coding: Coding,
        limits: Limits,
        natives: &[Native],
        mut memory: &'a mut [u64],
    ) -> Result<Self, Error> {
        let mut room =
            Room::with_image(program.image(), code.largest_offset, coding, limits, &mut memory)?;
        let (mut pool, is_compiled) = (PoolWriter::new(memory), coding == Coding::Addresses);
        let tables = Tables::write(&mut pool, &program, &mut room.heap, natives, is_compiled)?;
        // SAFETY: they have just been written.
        unsafe { Self::with_tables(program, backend, code, room, pool.finish().2, tables) }
    }

    /// The same, once the heap holds the image and the tables are there.
    ///
    /// # Safety
    ///
    /// `tables` and `pool` are as [`Tables::write`] makes them of `program`, in this process.
    #[inline(always)]
    pub(super) unsafe fn with_tables(
        program: Program<'a>,
        backend: &'a dyn Backend,
        code: Code<'a>,
        room: Room<'a>,
        pool: Pool<'a>,
        tables: Tables,
    ) -> Result<Self, Error> {
        let Room { mut heap, stack, handles, collects_always } = room;
        tables.relocate(pool, &mut heap)?;
        let Tables {
            klasses, image_roots, selectors, bindings, primitive_mirrors, prototypes, ..
        } = tables;
        Ok(Self {
            program,
            backend,
            code,
            stack,
            heap,
            handles,
            selectors: Selectors::new(pool, selectors),
            context: Lent::default(),
            pool,
            // SAFETY: the caller's promise, and a pool never changes.
            bindings: unsafe {
                Bindings::new(&pool.record(bindings)[..2 * program.methods().len()])
            },
            klasses,
            primitive_arrays: [0; _],
            nesting: 0,
            image_roots,
            primitive_mirrors,
            prototypes,
            reserved_trace: heapless::Vec::new(),
            collects_always,
            last_hash: 0x2545_f491,
            streams: Streams::default(),
            properties: None,
            is_broken: false,
        })
    }
}
