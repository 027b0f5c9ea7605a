//! A firmware's ELF file.

use crate::board::Board;
use anyhow::{Context, Result, ensure};
use elf::abi::{EM_SPARC, EM_SPARCV9, ET_EXEC, PT_LOAD};
use elf::{ElfBytes, endian::BigEndian, segment::ProgramHeader};
use std::fs;
use std::path::{Path, PathBuf};

/// A SPARC ELF executable.
pub struct Firmware {
    pub(crate) path: PathBuf,
    pub(crate) bytes: Vec<u8>,
    board: Board,
}

impl Firmware {
    /// Reads the file, and refuses anything else.
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display();
        let metadata = fs::metadata(path).with_context(|| format!("cannot read {name}"))?;
        ensure!(metadata.is_file(), "{name} is not a file");
        let bytes = fs::read(path).with_context(|| format!("cannot read {name}"))?;
        let board =
            board_of(&bytes).with_context(|| format!("{name} is not a SPARC ELF executable"))?;
        Ok(Self { path: path.into(), bytes, board })
    }

    /// The board that it was built for.
    pub fn board(&self) -> Board {
        self.board
    }

    pub(crate) fn elf(&self) -> Result<ElfBytes<'_, BigEndian>> {
        Ok(ElfBytes::minimal_parse(&self.bytes)?)
    }

    /// The segments that take memory.
    pub(crate) fn segments(&self) -> Result<Vec<ProgramHeader>> {
        let segments = self.elf()?.segments().into_iter().flatten();
        Ok(segments.filter(|segment| segment.p_type == PT_LOAD && segment.p_memsz > 0).collect())
    }

    /// The address after the last byte that it takes.
    pub(crate) fn end(&self) -> Result<u64> {
        let ends = self.segments()?.into_iter().map(|it| it.p_paddr.saturating_add(it.p_memsz));
        ends.max().with_context(|| format!("{} has nothing to load", self.path.display()))
    }
}

fn board_of(bytes: &[u8]) -> Option<Board> {
    let elf = ElfBytes::<BigEndian>::minimal_parse(bytes).ok()?;
    let is_client = matches!(elf.section_header_by_name(".openboot"), Ok(Some(_)));
    match (elf.ehdr.e_type, elf.ehdr.e_machine) {
        (ET_EXEC, EM_SPARC) => Some(Board::Leon3),
        (ET_EXEC, EM_SPARCV9) => Some(if is_client { Board::OpenBoot } else { Board::Sun4u }),
        _ => None,
    }
}
