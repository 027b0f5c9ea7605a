//! Putting a machine together in the caller's memory.

use super::bindings::bind;
use super::cells::Coding;
use super::dispatch::Selectors;
use super::error::Error;
use super::handles::Handles;
use super::heap::ManagedHeap;
use super::lent::Lent;
use super::machine::{Backend, Bindings, Limits, Machine, Native};
use super::pool::PoolWriter;
use super::references::{map_klasses, map_objects};
use super::stack::{Code, Stack};
use super::streams::Streams;
use crate::exec::image::{Exception, Program, compress};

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
        let (image, half, too_small) =
            (program.image(), limits.heap_bytes / 16, Error::TooSmall(memory.len()));
        let heap_words = ManagedHeap::words_needed(image, half, code.largest_offset);
        // A compressed reference is the index of a word.
        u32::try_from(heap_words).map_err(|_| too_small)?;
        let mut take = |words| memory.split_off_mut(..words).ok_or(too_small);
        let mut heap = ManagedHeap::new(image, half, coding, take(heap_words)?)?;
        // Never empty, so that its address tells one machine from another.
        let stack = Stack { words: take((limits.stack_bytes / 8).max(1))?, top: None };
        let handles = Handles::new(take(limits.handles)?);

        let mut pool = PoolWriter::new(memory);
        let klasses = map_klasses(&mut pool, image, &mut heap)?;
        let (image_roots, primitive_mirrors) =
            map_objects(&mut pool, image, &mut heap, program.classes.string.klass)?;
        let selectors = Selectors::write(&mut pool, &program)?;
        let bindings = bind(&mut pool, &program, klasses, natives)?;
        let (_, _, pool) = pool.finish();

        let mut prototypes = [0; _];
        for exception in Exception::ALL {
            prototypes[exception as usize] = compress(program.prototype(exception)?);
        }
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
            // SAFETY: `bind` wrote them, and a pool never changes.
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
            collects_always: limits.collects_always,
            last_hash: 0x2545_f491,
            streams: Streams::default(),
            properties: None,
            is_broken: false,
        })
    }
}
