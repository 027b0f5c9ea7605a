//! Doing at build time what loading does, for a program that a firmware embeds.
//!
//! `hotcore-compiler` makes a [`Preparation`] on the host and writes it out as Rust source. The
//! firmware compiles that to a [`Packed`]. Neither is for users.

use super::assemble::Room;
use super::bindings::{own_for, own_function};
use super::cells::Coding;
use super::error::Error;
use super::machine::{Function, Limits, Native};
use super::pool::PoolWriter;
use super::tables::Tables;
use crate::exec::image::{Classes, Contents, Numbers, Program, numbers};
use crate::memory::{Address, Span};

/// All that a machine needs to know of a program, beside its memory.
#[derive(Clone, Copy, Debug)]
pub struct Findings {
    pub checksum: u32,
    pub contents: Contents,
    pub classes: Classes,
    pub tables: Tables,
    /// What lies between the program's klasses and its objects. It is neither stored nor read.
    pub gap: Span,
    /// Where the image ends, and the pool that follows it.
    pub pool: Span,
}

numbers!(Findings {
    checksum: u32,
    contents: Contents,
    classes: Classes,
    tables: Tables,
    gap: Span,
    pool: Span,
});

/// What loading a program for compiled code has given.
#[derive(Debug)]
pub struct Preparation<'a> {
    /// The image's klasses and objects, as the heap starts with them.
    pub heap: &'a [u8],
    /// The runtime's tables. No native is bound in them.
    pub pool: &'a [u64],
    program: Program<'a>,
    tables: Tables,
}

impl<'a> Preparation<'a> {
    /// Loads `program` into `memory`, for which twice the size of its image is enough.
    pub fn new(program: Program<'a>, mut memory: &'a mut [u64]) -> Result<Self, Error> {
        let limits = Limits { heap_bytes: 0, stack_bytes: 0, handles: 0, collects_always: false };
        let mut room = Room::with_image(program.image(), 0, Coding::Indices, limits, &mut memory)?;
        let mut pool = PoolWriter::new(memory);
        let tables = Tables::write(&mut pool, &program, &mut room.heap, &[], true)?;
        let bindings = pool.record(tables.bindings).as_chunks_mut().0;
        // The host's addresses mean nothing to the firmware.
        bindings.iter_mut().take(program.methods().len()).for_each(|[function, _]| *function = 0);
        let end = program.image().contents().objects.end.get() as usize;
        let heap = &bytemuck::cast_slice(room.heap.words)[..end];
        Ok(Self { heap, pool: pool.finish().2.0, program, tables })
    }

    /// The index of each method that one of the machine's own natives serves, with that native.
    pub fn own_natives(&self) -> impl Iterator<Item = (u16, &'static Native)> {
        let methods = self.program.methods().flatten().filter(|it| it.is_native);
        methods.filter_map(|method| Some((method.index, own_for(&method)?)))
    }

    /// Gives `each` the numbers for [`Packed::new`], of an image that has been cut down: its klasses end at
    /// `klasses_end`, its `hotcore.Program` is at `program`, and the pool follows at `end`.
    pub fn numbers(&self, [klasses_end, program, end]: [Address; 3], mut each: impl FnMut(u32)) {
        let image = self.program.image();
        let findings = Findings {
            checksum: image.checksum(),
            contents: Contents { program, ..*image.contents() },
            classes: self.program.classes,
            tables: self.tables,
            gap: Span::new(klasses_end, image.contents().objects.start),
            pool: Span::sized(end, size_of_val(self.pool) as u64),
        };
        Numbers::<Findings>::save(findings, &mut each);
    }
}

/// Some of the values in a run of `T`s.
#[derive(Debug)]
#[cfg_attr(not(feature = "rt-base"), expect(dead_code, reason = "only a firmware unpacks it"))]
pub struct Sparse<T: 'static> {
    /// For each value, how many places further on it lies than the one before.
    pub(super) steps: &'static [[u8; Packed::ROW]],
    pub(super) values: &'static [[T; Packed::ROW]],
}

impl<T> Sparse<T> {
    const fn new((steps, values): (&'static [u8], &'static [T])) -> Self {
        Self { steps: steps.as_chunks().0, values: values.as_chunks().0 }
    }
}

/// A prepared program, as a firmware holds it.
///
/// Klasses are mostly zeros, so its image and pool are stored as the 16-bit halves in which neither
/// byte is zero, and the other bytes that are not.
#[derive(Debug)]
#[cfg_attr(not(feature = "rt-base"), expect(dead_code, reason = "only a firmware unpacks it"))]
pub struct Packed {
    pub(super) findings: Findings,
    pub(super) halves: Sparse<u16>,
    pub(super) bytes: Sparse<u8>,
    pub(super) natives: &'static [(u16, Function)],
}

impl Packed {
    /// The version of all that this file and the tables say. Raise it with any change to them.
    pub const VERSION: u32 = 1;
    /// Values are unpacked so many at a time, so their count is a multiple of this.
    pub const ROW: usize = 8;

    /// `numbers` are what [`Preparation::numbers`] gave. `halves` and then `bytes` are stored in turn,
    /// and each has a step for each value: how many places further on it lies than the one before.
    /// `natives` are the machine's own that the program has, by their methods' indices.
    pub const fn new(
        mut numbers: &[u32],
        halves: (&'static [u8], &'static [u16]),
        bytes: (&'static [u8], &'static [u8]),
        natives: &'static [(u16, Function)],
    ) -> Self {
        let findings = Numbers::<Findings>::restore(&mut numbers);
        Self { findings, halves: Sparse::new(halves), bytes: Sparse::new(bytes), natives }
    }

    /// The machine's own native of this name and descriptor, for a constant.
    pub const fn native(name: &str, descriptor: &str) -> Function {
        own_function(name, descriptor).expect("the `hotcore` tool is not of this hotcore's version")
    }
}
