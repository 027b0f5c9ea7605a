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

numbers!(Findings { checksum, contents, classes, tables, gap, pool });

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

    /// Gives `each` the [`Packed::numbers`] of an image that has been cut down: its klasses end at
    /// `klasses_end`, its `hotcore.Program` is at `program`, and the pool follows at `end`.
    pub fn numbers(&self, [klasses_end, program, end]: [Address; 3], mut each: impl FnMut(u32)) {
        let image = self.program.image();
        let mut findings = Findings {
            checksum: image.checksum(),
            contents: Contents { program, ..*image.contents() },
            classes: self.program.classes,
            tables: self.tables,
            gap: Span::new(klasses_end, image.contents().objects.start),
            pool: Span::sized(end, size_of_val(self.pool) as u64),
        };
        findings.exchange(&mut |number| {
            each(number);
            number
        });
    }
}

/// A prepared program, as a firmware holds it.
///
/// Klasses are mostly zeros, so of its image and pool only the 16-bit halves that are not are stored.
#[derive(Clone, Copy, Debug)]
pub struct Packed {
    /// What [`Preparation::numbers`] gave.
    pub numbers: &'static [u32],
    /// For each of the `halves`, how many halves further on it lies than the one before.
    pub steps: &'static [u8],
    /// The halves.
    pub halves: &'static [u16],
    /// The machine's own natives that the program has, by their methods' indices.
    pub natives: &'static [(u16, Function)],
}

impl Packed {
    /// The version of all that this file and the tables say. Raise it with any change to them.
    pub const VERSION: u32 = 1;

    /// The machine's own native of this name and descriptor, for a constant.
    pub const fn native(name: &str, descriptor: &str) -> Function {
        own_function(name, descriptor).expect("the `hotcore` tool is not of this hotcore's version")
    }
}
