//! Turning an image into Rust source that a firmware links: compiled code for V9, or graphs for V8.

mod descriptions;
mod klasses;

use std::fmt::Write;

use anyhow::{Context, Result, anyhow};
use hotcore::exec::image::machine_code::{MachineCode, Table, abi};
use hotcore::exec::image::{Image, Program};
use hotcore::exec::{Packed, Preparation};
use hotcore::memory::Address;

use descriptions::Descriptions;

/// What [`embed`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Embedding {
    /// The Rust source that `hotcore::include_java!` includes.
    pub source: String,
    /// How many bytes of code and data it adds to a V9 firmware.
    pub bytes: usize,
    /// How many it adds to a firmware for LEON3, which interprets the program.
    pub interpreted_bytes: usize,
}

/// Cuts an image down to what its machine code needs, and does in advance what loading would. For
/// LEON3, which cannot run that code, the source also has the image without it.
///
/// The firmware runs that code unchecked, so pass only an image that you trust as you do the firmware.
/// `hotcore embed` is [`build`](crate::build) and then this. A build script can call both itself:
///
/// ```
/// use hotcore_compiler::{Jdk, Program, Source, build, embed};
///
/// let sources = vec![Source::open("../examples/java/Primes.java")?];
/// let program = Program { sources, ..Program::default() };
/// let built = build(&program, &Jdk::find(None)?, &mut std::io::stderr())?;
/// // A build script writes `embedding.source` to `java.rs` in `OUT_DIR`.
/// let embedding = embed(&built.image)?;
/// assert!(embedding.bytes < built.image.len() / 2);
/// # Ok::<(), anyhow::Error>(())
/// ```
pub fn embed(image: &[u8]) -> Result<Embedding> {
    let image = Image::parse(image)?;
    let code = image.machine_code().context("the image has no machine code of this version")?;
    let graphs = without_code(&image, &code)?;
    let mut scratch = vec![0; image.bytes().len() / 4];
    let prepared = Preparation::new(Program::bind(image)?, &mut scratch)
        .map_err(|error| anyhow!("the image does not load: {error}"))?;

    let mut memory = prepared.heap.to_vec();
    memory[..Image::HEADER_BYTES as usize].fill(0);
    let klasses_end = klasses::drop_those_of_descriptions(&image, &mut memory)?;
    let mut descriptions = Descriptions::new(&image, &mut memory)?;
    let program = descriptions.keep(image.contents().program)?;
    let has_remainder = loads(&code, abi::Word::Remainder);
    let code = with_kept_positions(&code, &mut descriptions)?;
    let mut numbers = Vec::new();
    prepared
        .numbers([klasses_end, program, Address::new(memory.len() as u64)], |it| numbers.push(it));
    memory.extend(prepared.pool.iter().flat_map(|word| word.to_be_bytes()));
    let is_dense = |half: usize| !memory[2 * half..][..2].contains(&0);
    let [half_steps, halves] = pack::<2>(&memory, is_dense);
    let [byte_steps, bytes] = pack::<1>(&memory, |at| memory[at] != 0 && !is_dense(at / 2));
    let parts = [
        ("half_steps", half_steps),
        ("halves", halves),
        ("byte_steps", byte_steps),
        ("bytes", bytes),
        ("code", code),
    ];

    let natives = prepared.own_natives().map(|(method, it)| (method, it.name, it.descriptor));
    let mut source = String::from("// Written by `hotcore embed`.\n::hotcore::__embedded! {\n");
    let versions = (env!("CARGO_PKG_VERSION"), abi::VERSION, Packed::VERSION);
    writeln!(source, "    versions: {versions:?},\n    numbers: {numbers:?},")?;
    writeln!(source, "    natives: {:?},", natives.collect::<Vec<_>>())?;
    writeln!(source, "    has_remainder: {has_remainder},")?;
    // rustc reads a large string far faster than as many numbers.
    for (name, bytes) in &parts {
        writeln!(source, "    {name}: b\"{}\",", bytes.escape_ascii())?;
    }
    writeln!(source, "    image: b\"{}\",\n}}", graphs.escape_ascii())?;
    let bytes = parts.iter().map(|it| it.1.len()).sum();
    Ok(Embedding { source, bytes, interpreted_bytes: graphs.len() })
}

fn without_code(image: &Image<'_>, code: &MachineCode<'_>) -> Result<Vec<u8>> {
    let mut bytes = image.bytes()[..image.bytes().len() - code.bytes().len()].to_vec();
    Image::seal_with_code(&mut bytes, image.contents(), 0)?;
    Ok(bytes)
}

/// Whether any instruction may use this word of the heap: one with `%g7` and its offset as operands.
fn loads(code: &MachineCode<'_>, word: abi::Word) -> bool {
    let operands = 7 << 14 | 1 << 13 | word.offset().cast_unsigned();
    code.bytes().as_chunks().0.iter().any(|&it| u32::from_be_bytes(it) & 0x7_ffff == operands)
}

/// The code, with each position in its frames at its new address.
fn with_kept_positions(code: &MachineCode<'_>, kept: &mut Descriptions<'_>) -> Result<Vec<u8>> {
    let (mut bytes, frames) = (code.bytes().to_vec(), code.table(Table::Frames).as_flattened());
    let start = frames.as_ptr().addr() - code.bytes().as_ptr().addr();
    for [position, _] in bytes[start..][..frames.len()].as_chunks_mut().0.as_chunks_mut().0 {
        *position = kept.keep_compressed(*position)?;
    }
    Ok(bytes)
}

/// The steps and the values of each `N` bytes of `memory` that are wanted, for [`Packed::new`].
fn pack<const N: usize>(memory: &[u8], is_wanted: impl Fn(usize) -> bool) -> [Vec<u8>; 2] {
    let (all, mut steps, mut values) = (memory.as_chunks::<N>().0, Vec::new(), Vec::new());
    let mut last = 0;
    let mut store = |at: usize| {
        steps.push((at - last) as u8);
        values.extend(all[at]);
        last = at;
    };
    let (mut reached, mut count) = (0, 0_usize);
    for at in (0..all.len()).filter(|&at| is_wanted(at)) {
        // A longer way than one step spans is crossed by storing some of what lies on it.
        while reached < at {
            reached = at.min(reached + usize::from(u8::MAX));
            store(reached);
            count += 1;
        }
    }
    // The last row is filled up by storing the last value again.
    (count..count.next_multiple_of(Packed::ROW)).for_each(|_| store(reached));
    [steps, values]
}
