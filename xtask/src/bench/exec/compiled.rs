//! Compiled Java beside C, in instructions and in bytes.

use super::beside_c::{Comparison, compare};
use super::programs::{Program, Set, java_sources};
use super::tools::{BackEnd, Firmware, Jvm, build_image, c_object};
use crate::bench::Row;
use anyhow::{Context, Result};
use elf::{ElfBytes, endian::BigEndian};
use std::path::Path;

pub fn measure(set: &Set, firmware: &Firmware, jvm: &Jvm, folder: &Path) -> Result<Vec<Row>> {
    let image = folder.join(format!("{}.img", set.name));
    let entries: Vec<_> = set.programs.iter().map(Program::entry).collect();
    build_image(&java_sources(set.programs), &entries, &image)?;
    let figures = firmware.run(BackEnd::Compiled, &image)?;
    let Comparison { mut rows, geometric_mean, worst } =
        compare(set.programs, BackEnd::Compiled, &figures, jvm)?;
    let code = figures.get("code")?;
    let c_code = set.programs.iter().map(c_bytes).sum::<Result<u64>>()? as f64;
    let row = |what, figure| Row::alone(format!("{} set: {what}", set.name).leak(), figure);
    rows.extend([
        row("geometric mean of the multiples", geometric_mean).at_most(set.mean_at_most),
        row("the worst multiple", worst).at_most(set.worst_at_most),
        Row { peer: Some(("gcc -O2", c_code)), ..row("instructions and constants, bytes", code) },
        Row { at_most: set.code_at_most, ..Row::alone("  as a multiple of C", code / c_code) },
        row("the image's tables of sites and methods, bytes", figures.get("tables")?),
    ]);
    Ok(rows)
}

/// gcc's instructions, jump tables and float constants. Strings and named tables are left out, since
/// Java's are objects in the heap and are not counted either.
fn c_bytes(program: &Program) -> Result<u64> {
    let bytes = std::fs::read(c_object(program)?)?;
    let elf = ElfBytes::<BigEndian>::minimal_parse(&bytes)?;
    let (sections, names) = elf.section_headers_with_strtab()?;
    let (sections, names) = sections.zip(names).context("the object has no sections")?;
    let (symbols, _) = elf.symbol_table()?.context("the object has no symbols")?;
    let mut total = 0;
    for (index, section) in sections.iter().enumerate() {
        let name = names.get(section.sh_name as usize)?;
        if name.starts_with(".text") || name == ".rodata" || name.starts_with(".rodata.cst") {
            let tables = symbols.iter().filter(|it| {
                it.st_symtype() == elf::abi::STT_OBJECT && usize::from(it.st_shndx) == index
            });
            total += section.sh_size - tables.map(|it| it.st_size).sum::<u64>();
        }
    }
    Ok(total)
}
