//! Writing ELF cores.

use std::io::{self, Read, Write};

use anyhow::Result;
use hotcore::config::Arch;
use hotcore::config::snapshot::NOTE_OWNER;
use hotcore::memory::{ByteOrder, CoreFile, Span};
use object::write::elf::{Encoder, FileHeader, FileHeaderLayout, ProgramHeader};
use object::{Endian, Endianness, elf};

/// SPARC's smallest page. A segment's offset and address agree modulo this, so it can be mapped.
pub const PAGE: u64 = 8192;

/// What an ELF header says of the machine.
#[derive(Clone, Copy)]
pub struct Machine {
    code: elf::Machine,
    endian: Endianness,
    is_64: bool,
}

impl Machine {
    pub fn of_core(core: &CoreFile<'_>) -> Self {
        let is_big = core.byte_order() == ByteOrder::Big;
        let endian = if is_big { Endianness::Big } else { Endianness::Little };
        Self { code: elf::Machine(core.machine()), endian, is_64: core.word_size() == 8 }
    }

    /// The machine that the ELF file which starts with `bytes` is built for.
    pub fn of_library(bytes: &[u8; 64]) -> Result<Self> {
        let (ident, tail) = bytes.split_at(::elf::abi::EI_NIDENT);
        let ident = ::elf::file::parse_ident::<::elf::endian::AnyEndian>(ident)?;
        let header = ::elf::file::FileHeader::parse_tail(ident, tail)?;
        let is_big = header.endianness == ::elf::endian::AnyEndian::Big;
        let endian = if is_big { Endianness::Big } else { Endianness::Little };
        let is_64 = header.class == ::elf::file::Class::ELF64;
        Ok(Self { code: elf::Machine(header.e_machine), endian, is_64 })
    }

    pub fn byte_order(self) -> ByteOrder {
        if self.endian.is_big_endian() { ByteOrder::Big } else { ByteOrder::Little }
    }

    pub fn arch(self) -> Arch {
        Arch::from_elf(self.code.0, self.byte_order())
    }

    pub fn can_address(self, span: Span) -> bool {
        self.is_64 || span.end.get() <= 1 << 32
    }
}

/// Writes a core with a segment for each span, whose bytes `contents` writes. Each of hotcore's
/// `notes` has a type and its bytes.
pub fn write_core(
    out: &mut dyn Write,
    machine: Machine,
    notes: &[(u32, &[u8])],
    spans: &[Span],
    mut contents: impl FnMut(Span, &mut dyn Write) -> Result<()>,
) -> Result<()> {
    let encoder = Encoder::new(machine.endian, machine.is_64, machine.code);
    let notes: Vec<_> =
        notes.iter().flat_map(|&(kind, text)| note(machine.endian, kind, text)).collect();
    let count = spans.len() as u64 + 1;
    let sections_at = encoder.file_header_size() + count * encoder.program_header_size();
    // Only a section header can hold a count of 65,535 segments or more.
    let section_num = u32::from(count >= elf::PN_XNUM.into());
    let notes_at = sections_at + u64::from(section_num) * encoder.section_header_size();
    let layout = FileHeaderLayout {
        e_phoff: encoder.file_header_size(),
        segment_num: count.try_into()?,
        e_shoff: u64::from(section_num) * sections_at,
        section_num,
        shstrtab_index: 0,
    };
    let header =
        FileHeader { e_type: elf::ET_CORE, e_machine: machine.code, ..FileHeader::default() };
    let segment = |p_type, p_offset, p_vaddr, size, p_align| ProgramHeader {
        p_type,
        p_flags: elf::PF_R,
        p_offset,
        p_vaddr,
        p_paddr: 0,
        p_filesz: size,
        p_memsz: size,
        p_align,
    };

    let mut head = Vec::new();
    encoder.file_header(&mut head, &header, &layout)?;
    encoder.program_header(&mut head, &segment(elf::PT_NOTE, notes_at, 0, notes.len() as u64, 4));
    let mut end = notes_at + notes.len() as u64;
    let mut paddings = Vec::new();
    for span in spans {
        let (address, size) = (span.start.get(), span.len());
        let padding = address.wrapping_sub(end) % PAGE;
        encoder
            .program_header(&mut head, &segment(elf::PT_LOAD, end + padding, address, size, PAGE));
        paddings.push(padding);
        end += padding + size;
    }
    if section_num == 1 {
        encoder.null_section_header(&mut head, &layout);
    }
    out.write_all(&[head, notes].concat())?;
    for (&span, padding) in spans.iter().zip(paddings) {
        write_zeros(out, padding)?;
        contents(span, out)?;
    }
    Ok(())
}

pub fn write_zeros(out: &mut dyn Write, count: u64) -> io::Result<()> {
    io::copy(&mut io::repeat(0).take(count), out).map(drop)
}

/// `object` has no writer of notes.
fn note(endian: Endianness, kind: u32, text: &[u8]) -> Vec<u8> {
    let words = [NOTE_OWNER.len() as u32 + 1, text.len() as u32, kind];
    let mut note = words.map(|word| endian.write_u32(word)).concat();
    for part in [[NOTE_OWNER, "\0"].concat().as_bytes(), text] {
        note.extend(part);
        note.resize(note.len().next_multiple_of(4), 0);
    }
    note
}
