//! What the runtime costs, in instructions and in bytes.

use super::Row;
use super::firmware::Figures;
use anyhow::{Context, Result, ensure};
use elf::abi::{SHF_ALLOC, SHT_NOBITS};
use elf::{ElfBytes, endian::BigEndian};
use hotcore_setup::{Boot, Profile, build_example, build_executable, target_cargo};
use std::path::{Path, PathBuf};

const TRAP_TABLE: u64 = 32 << 10;

pub fn measure() -> Result<Vec<Row>> {
    let figures = Figures::measure("runtime", None)?;
    let (smallest, bss) = sizes(&build_smallest()?)?;
    let (minimal, _) = sizes(&build_example("minimal", Profile::Release)?)?;
    let plain = |what, figure| Row { what, figure, peer: None, at_most: None };
    Ok(vec![
        Row {
            what: "window spill and fill, instructions",
            figure: figures.get("spill_and_fill")?,
            peer: None,
            at_most: Some(48.0),
        },
        Row {
            what: "one level of deep recursion, instructions",
            figure: figures.get("rust_level")?,
            peer: Some(("gcc -O2", figures.get("c_level")?)),
            at_most: None,
        },
        plain("an interrupt whose handler only clears it, instructions", figures.get("interrupt")?),
        plain("a timer's interrupt and empty callback, instructions", figures.get("timer")?),
        Row { at_most: Some(8192.0), ..plain("firmware that prints and traps, bytes", smallest) },
        Row { at_most: Some(8192.0), ..plain("  with its .bss", smallest + bss) },
        plain("examples/minimal.rs, bytes", minimal),
    ])
}

/// Builds `benches/smallest.rs`, and checks that it does all that its size is quoted for.
fn build_smallest() -> Result<PathBuf> {
    let mut cargo = target_cargo("build")?;
    cargo.args(["-q", "--message-format=json-render-diagnostics", "--release"]);
    let firmware = build_executable(cargo.args(["-p", "hotcore", "--bench", "smallest"]))?;
    let output = Boot::new(&firmware).capture("")?;
    let has_reported = output.stderr.contains("is unmapped\nbacktrace:");
    ensure!(output.stdout.starts_with("Hello") && has_reported, "smallest gave {output:?}");
    Ok(firmware)
}

/// The bytes of code, constants and data beside the trap table, and those of `.bss`.
pub fn sizes(firmware: &Path) -> Result<(f64, f64)> {
    let bytes = std::fs::read(firmware)?;
    let elf = ElfBytes::<BigEndian>::minimal_parse(&bytes)?;
    let sections = elf.section_headers().context("the firmware has no sections")?.iter();
    let loaded = sections
        .filter(|header| header.sh_flags & u64::from(SHF_ALLOC) != 0)
        .filter(|header| header.sh_type != SHT_NOBITS);
    let stored = loaded.map(|header| header.sh_size).sum::<u64>() - TRAP_TABLE;
    let bss = elf.section_header_by_name(".bss")?.context("the firmware has no .bss")?.sh_size;
    Ok((stored as f64, bss as f64))
}
