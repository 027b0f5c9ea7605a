//! What the runtime costs on each CPU, in instructions and in bytes.

use super::Row;
use super::firmware::{Figures, build_on};
use anyhow::{Context, Result, ensure};
use elf::abi::{EM_SPARC, SHF_ALLOC, SHT_NOBITS};
use elf::{ElfBytes, endian::BigEndian};
use hotcore_setup::{Board, Boot, Profile};
use std::path::{Path, PathBuf};

struct Targets {
    spill_and_fill: f64,
    interrupt: Option<f64>,
    bytes: f64,
    bytes_with_bss: Option<f64>,
}

pub fn measure() -> Result<Vec<Row>> {
    let (interrupt, bytes_with_bss) = (Some(80.0), Some(8192.0));
    rows(Board::Sun4u, Targets { spill_and_fill: 48.0, interrupt, bytes: 8192.0, bytes_with_bss })
}

pub fn measure_leon3() -> Result<Vec<Row>> {
    let (interrupt, bytes_with_bss) = (None, None);
    rows(Board::Leon3, Targets { spill_and_fill: 50.0, interrupt, bytes: 6144.0, bytes_with_bss })
}

fn rows(board: Board, targets: Targets) -> Result<Vec<Row>> {
    let figures = Figures::measure_on(board, "runtime", None)?;
    let (smallest, bss) = sizes(&build_smallest(board)?)?;
    let (minimal, _) = sizes(&board.build_example("minimal", Profile::Release)?)?;
    let counted = |what, name| figures.get(name).map(|figure| Row::alone(what, figure));
    Ok(vec![
        counted("window spill and fill, instructions", "spill_and_fill")?
            .at_most(targets.spill_and_fill),
        Row {
            peer: Some(("gcc -O2", figures.get("c_level")?)),
            ..counted("one level of deep recursion, instructions", "rust_level")?
        },
        Row {
            at_most: targets.interrupt,
            ..counted("an interrupt whose handler only clears it, instructions", "interrupt")?
        },
        counted("  with a handler that also uses floats", "float_interrupt")?,
        counted("a timer's interrupt and empty callback, instructions", "timer")?,
        Row::alone("firmware that prints and traps, bytes", smallest).at_most(targets.bytes),
        Row { at_most: targets.bytes_with_bss, ..Row::alone("  with its .bss", smallest + bss) },
        Row::alone("examples/minimal.rs, bytes", minimal),
    ])
}

/// Builds `benches/smallest.rs`, and checks that it does all that its size is quoted for.
fn build_smallest(board: Board) -> Result<PathBuf> {
    let firmware = build_on(board, "smallest", &[], &[])?;
    let output = Boot::new(&firmware).capture("")?;
    let cause =
        if board == Board::Leon3 { "data access exception, page 0x0" } else { "is unmapped" };
    let has_reported = output.stderr.contains(&format!("{cause}\nbacktrace:"));
    ensure!(output.stdout.starts_with("Hello") && has_reported, "smallest gave {output:?}");
    Ok(firmware)
}

/// The bytes of code, constants and data beyond a whole trap table's, and those of `.bss`.
///
/// Code fills the entries that no trap can reach, and so takes no room of its own.
pub fn sizes(firmware: &Path) -> Result<(f64, f64)> {
    let bytes = std::fs::read(firmware)?;
    let elf = ElfBytes::<BigEndian>::minimal_parse(&bytes)?;
    let trap_table = if elf.ehdr.e_machine == EM_SPARC { 4 << 10 } else { 32 << 10 };
    let sections = elf.section_headers().context("the firmware has no sections")?.iter();
    let loaded = sections
        .filter(|header| header.sh_flags & u64::from(SHF_ALLOC) != 0)
        .filter(|header| header.sh_type != SHT_NOBITS);
    let stored = loaded.map(|header| header.sh_size).sum::<u64>() - trap_table;
    let bss = elf.section_header_by_name(".bss")?.context("the firmware has no .bss")?.sh_size;
    Ok((stored as f64, bss as f64))
}
