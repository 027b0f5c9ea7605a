//! ELF core files, of which snapshots are one sort.

use core::fmt;
use core::mem::MaybeUninit;

use elf::abi::{EI_NIDENT, ELFMAGIC, ET_CORE, PN_XNUM, PT_LOAD, PT_NOTE};
use elf::endian::{AnyEndian, EndianParse};
use elf::file::{Class, FileHeader, parse_ident};
use elf::note::{Note, NoteIterator};
use elf::parse::ParseAt;
use elf::section::SectionHeader;
use elf::segment::{ProgramHeader, SegmentTable};

use super::{Address, ByteOrder, Segment, Segments};

/// An ELF core of any machine, read in place.
///
/// ```
/// use hotcore::memory::{CoreError, CoreFile};
///
/// assert_eq!(CoreFile::parse(b"JAVA PROFILE 1.0.2").unwrap_err(), CoreError::NotElf);
/// ```
#[derive(Clone, Copy)]
pub struct CoreFile<'a> {
    bytes: &'a [u8],
    header: FileHeader<AnyEndian>,
    program_headers: &'a [u8],
}

impl<'a> CoreFile<'a> {
    /// The most segments that a core may list: 64 times Linux's default limit on mappings.
    pub const MAX_SEGMENTS: usize = 1 << 22;

    /// Reads the headers. A file that is cut off after them opens, and its missing bytes fail
    /// when they are read.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, CoreError> {
        if !bytes.starts_with(&ELFMAGIC) {
            return Err(CoreError::NotElf);
        }
        let header = elf_header(bytes)?;
        if header.e_type != ET_CORE {
            return Err(CoreError::NotACore);
        }
        Ok(Self { bytes, header, program_headers: program_headers(&header, bytes)? })
    }

    /// The `e_machine` of the machine that the core comes from.
    pub const fn machine(&self) -> u16 {
        self.header.e_machine
    }

    /// That machine's byte order.
    pub fn byte_order(&self) -> ByteOrder {
        if self.header.endianness.is_big() { ByteOrder::Big } else { ByteOrder::Little }
    }

    /// That machine's pointer size in bytes.
    pub const fn word_size(&self) -> u64 {
        match self.header.class {
            Class::ELF32 => 4,
            Class::ELF64 => 8,
        }
    }

    /// How many bytes the file lacks of what its headers list.
    pub fn missing_bytes(&self) -> u64 {
        let ends = self.headers().filter(|it| it.p_filesz > 0);
        let end = ends.map(|it| it.p_offset.saturating_add(it.p_filesz)).max();
        end.unwrap_or(0).saturating_sub(self.bytes.len() as u64)
    }

    /// The segments for which the core lists contents, in file order.
    pub fn segments(&self) -> impl Iterator<Item = Segment<'a>> + use<'a> {
        let core = *self;
        self.headers().filter(|it| it.p_type == PT_LOAD && it.p_filesz > 0).map(move |it| {
            Segment::cut_off(Address::new(it.p_vaddr), core.contents(&it), it.p_filesz)
        })
    }

    /// The core's memory, with its sorted index in `storage`.
    pub fn memory<'s>(
        &self,
        storage: &'s mut heapless::VecView<Segment<'a>>,
    ) -> Result<Segments<'s>, CoreError> {
        storage.clear();
        self.memory_in(storage.spare_capacity_mut())
    }

    /// The same, with the index at the start of a slice. One that is too short is left as it was.
    pub fn memory_in<'s>(
        &self,
        storage: &'s mut [MaybeUninit<Segment<'a>>],
    ) -> Result<Segments<'s>, CoreError> {
        let full = CoreError::TooManySegments { capacity: storage.len() };
        let index = storage.get_mut(..self.segments().count()).ok_or(full)?;
        let mut segments = self.segments();
        // A mapped file can change between two readings of its headers.
        let empty = Segment::new(Address::NULL, &[]);
        index.fill_with(|| MaybeUninit::new(segments.next().unwrap_or(empty)));
        // SAFETY: each element has just been written.
        let index = unsafe { index.assume_init_mut() };
        index.sort_unstable_by_key(|segment| segment.span().start);
        Ok(Segments::new(self.byte_order(), index))
    }

    /// The contents of the first note with this owner and type.
    pub fn note(&self, owner: &str, note_type: u32) -> Option<&'a [u8]> {
        self.notes(owner, note_type).next()
    }

    /// The contents of each note with this owner and type.
    pub fn notes(&self, owner: &str, note_type: u32) -> impl Iterator<Item = &'a [u8]> {
        let FileHeader { endianness, class, .. } = self.header;
        self.headers()
            .filter(|it| it.p_type == PT_NOTE)
            // Not `p_align`: gcore claims 1 there, and pads to 4 like everyone else.
            .flat_map(move |it| NoteIterator::new(endianness, class, 4, self.contents(&it)))
            .filter_map(move |note| match note {
                Note::Unknown(note) if note.n_type == u64::from(note_type) => {
                    (note.name_str().ok()? == owner).then_some(note.desc)
                }
                _ => None,
            })
    }

    fn headers(&self) -> impl Iterator<Item = ProgramHeader> + use<'a> {
        SegmentTable::new(self.header.endianness, self.header.class, self.program_headers)
            .into_iter()
    }

    /// As much of a segment as the file has.
    fn contents(&self, header: &ProgramHeader) -> &'a [u8] {
        let rest = bytes_after(self.bytes, header.p_offset);
        usize::try_from(header.p_filesz).ok().and_then(|size| rest.get(..size)).unwrap_or(rest)
    }
}

impl fmt::Debug for CoreFile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CoreFile").field("header", &self.header).finish_non_exhaustive()
    }
}

fn bytes_after(bytes: &[u8], offset: u64) -> &[u8] {
    usize::try_from(offset).ok().and_then(|offset| bytes.get(offset..)).unwrap_or_default()
}

/// The header of the ELF file that starts with `bytes`.
pub(crate) fn elf_header(bytes: &[u8]) -> Result<FileHeader<AnyEndian>, CoreError> {
    let (ident, tail) = bytes.split_at_checked(EI_NIDENT).ok_or(CoreError::CutOff)?;
    let ident = parse_ident::<AnyEndian>(ident).map_err(|_| CoreError::Damaged)?;
    FileHeader::parse_tail(ident, tail).map_err(|_| CoreError::CutOff)
}

/// The program header table. `ElfBytes` would also want the section headers, which a cut-off core
/// lacks.
fn program_headers<'a>(
    header: &FileHeader<AnyEndian>,
    bytes: &'a [u8],
) -> Result<&'a [u8], CoreError> {
    let count = if header.e_phnum == PN_XNUM {
        let first = bytes_after(bytes, header.e_shoff);
        let first = SectionHeader::parse_at(header.endianness, header.class, &mut 0, first);
        first.map_err(|_| CoreError::CutOff)?.sh_info as usize
    } else {
        header.e_phnum.into()
    };
    if count > CoreFile::MAX_SEGMENTS {
        return Err(CoreError::TooManySegments { capacity: CoreFile::MAX_SEGMENTS });
    }
    let entry_size = ProgramHeader::size_for(header.class);
    if count > 0 && usize::from(header.e_phentsize) != entry_size {
        return Err(CoreError::Damaged);
    }
    let table = bytes_after(bytes, header.e_phoff).get(..count.saturating_mul(entry_size));
    table.ok_or(CoreError::CutOff)
}

/// Why a file does not open as a core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoreError {
    /// The file does not start as ELF files do.
    NotElf,
    /// The file is a program, library or object file.
    NotACore,
    /// The file ends inside its headers.
    CutOff,
    /// The headers contradict the ELF specification.
    Damaged,
    /// The core has more segments than the caller's table holds, or than any may have.
    TooManySegments {
        /// How many segments it holds.
        capacity: usize,
    },
}

impl fmt::Display for CoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotElf => f.write_str(
                "not a core file: it has no ELF header; a heap dump or a crash log is no core",
            ),
            Self::NotACore => f.write_str("not a core file: it is an ELF program or library"),
            Self::CutOff => f.write_str("the core is cut off inside its headers"),
            Self::Damaged => f.write_str("the core's ELF header is damaged"),
            Self::TooManySegments { capacity } => {
                write!(f, "the segment table is full: it holds {capacity} segments")
            }
        }
    }
}

impl core::error::Error for CoreError {}
