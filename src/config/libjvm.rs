//! Finding libjvm's exported symbols in memory alone, with no file and no `NT_FILE` note.

use elf::abi::{
    DT_DEBUG, DT_GNU_HASH, DT_HASH, DT_NULL, DT_STRTAB, DT_SYMTAB, ELFMAGIC, PT_DYNAMIC, PT_LOAD,
};
use elf::dynamic::DynamicTable;
use elf::endian::AnyEndian;
use elf::file::Class;
use elf::hash::{GnuHashTable, SysVHashTable};
use elf::parse::ParseAt;
use elf::segment::{ProgramHeader, SegmentTable};
use elf::string_table::StringTable;
use elf::symbol::SymbolTable;

use crate::memory::{Address, Segment, Segments, elf_header};

/// The dynamic symbols of a loaded libjvm.
#[derive(Debug)]
pub struct Libjvm<'a> {
    image: Image<'a>,
    symbols: SymbolTable<'a, AnyEndian>,
    strings: StringTable<'a>,
    hash: Hash<'a>,
}

#[derive(Debug)]
enum Hash<'a> {
    Gnu(GnuHashTable<'a, AnyEndian>),
    SysV(SysVHashTable<'a, AnyEndian>),
}

impl<'a> Libjvm<'a> {
    /// The loaded ELF image that exports `gHotSpotVMStructs`, whatever its file is called.
    pub fn find(memory: &Segments<'a>) -> Option<Self> {
        Image::all(memory).filter_map(|image| Self::open(memory, image)).find(|library| {
            library.symbol("gHotSpotVMStructs").is_some_and(|at| {
                // A profiler may map the file too, and in that copy no pointer is relocated.
                let rows = Address::load(memory, at, library.word_size());
                !rows.is_ok_and(|rows| rows < library.start())
            })
        })
    }

    /// The address of its ELF header.
    pub const fn start(&self) -> Address {
        self.image.start
    }

    /// The address of an exported symbol.
    pub fn symbol(&self, name: &str) -> Option<Address> {
        let found = match &self.hash {
            Hash::Gnu(table) => table.find(name.as_bytes(), &self.symbols, &self.strings),
            Hash::SysV(table) => table.find(name.as_bytes(), &self.symbols, &self.strings),
        };
        let (_, symbol) = found.ok()??;
        (!symbol.is_undefined()).then(|| self.image.bias + symbol.st_value)
    }

    /// The size of the VM's pointers.
    pub const fn word_size(&self) -> u64 {
        self.image.word_size()
    }

    /// Whether `memory` has the end of each of its segments. A core may omit the read-only ones.
    pub fn is_whole(&self, memory: &Segments<'_>) -> bool {
        let mut loads = self.image.headers().filter(|it| it.p_type == PT_LOAD && it.p_filesz > 0);
        loads.all(|it| memory.bytes_from(self.image.bias + it.p_vaddr + (it.p_filesz - 1)).is_ok())
    }

    /// The last byte of its variables, which lies beyond what its file holds.
    pub fn last_variable(&self) -> Option<Address> {
        let loads = self.image.headers().filter(|it| it.p_type == PT_LOAD);
        let zeroed = loads.max_by_key(|it| it.p_memsz.saturating_sub(it.p_filesz))?;
        Some(self.image.bias + zeroed.p_vaddr + zeroed.p_memsz.checked_sub(1)?)
    }

    fn open(memory: &Segments<'a>, image: Image<'a>) -> Option<Self> {
        let Image { endian, class, .. } = image;
        let target = |tag| memory.bytes_from(image.pointer(memory, tag)?).ok();
        let hash = match target(DT_GNU_HASH) {
            Some(bytes) => Hash::Gnu(GnuHashTable::new(endian, class, bytes).ok()?),
            None => Hash::SysV(SysVHashTable::new(endian, class, target(DT_HASH)?).ok()?),
        };
        let symbols = SymbolTable::new(endian, class, target(DT_SYMTAB)?);
        Some(Self { image, symbols, strings: StringTable::new(target(DT_STRTAB)?), hash })
    }
}

/// Where the dynamic loader put each library, and the name of its file.
///
/// This follows the program's `DT_DEBUG` to the loader's own list, as a debugger does.
pub fn loaded_libraries<'a>(memory: &Segments<'a>) -> impl Iterator<Item = (Address, &'a [u8])> {
    const MAX_LIBRARIES: usize = 65_536;
    const MAX_PATH: usize = 4096;
    let debug = Image::all(memory).find_map(|image| {
        Some((Address::new(image.entry(memory, DT_DEBUG)?).non_null()?, image.word_size()))
    });
    let word = move |at: Address, index: u64| {
        let (_, size) = debug?;
        Address::load(memory, at + index * size, size).ok()?.non_null()
    };
    // `r_debug` has the list as its second word. A `link_map` starts: base, name, dynamic, next.
    let first = debug.and_then(|(at, _)| word(at, 1));
    core::iter::successors(first, move |&at| word(at, 3)).take(MAX_LIBRARIES).filter_map(
        move |at| {
            let name = memory.bytes_from(word(at, 1)?).ok()?;
            let length = name.iter().take(MAX_PATH).position(|&byte| byte == 0)?;
            Some((word(at, 0)?, name.get(..length)?))
        },
    )
}

/// A loaded program or library.
#[derive(Clone, Copy, Debug)]
struct Image<'a> {
    start: Address,
    bias: Address,
    endian: AnyEndian,
    class: Class,
    table: &'a [u8],
}

impl<'a> Image<'a> {
    /// Real ones have about ten.
    const MAX_HEADERS: usize = 64;
    /// How far into a segment moved program headers are looked for.
    const MAX_PAGES: u64 = 64;
    /// The smallest page, modulo which an address and its offset in the file agree.
    const PAGE: u64 = 4096;

    /// Those whose first page and program headers are in `memory`.
    fn all(memory: &Segments<'a>) -> impl Iterator<Item = Self> + use<'a> {
        let segments = memory.as_slice();
        (0..segments.len()).filter_map(move |index| Self::at(segments.get(index..)?))
    }

    /// The one that starts the first of `segments`.
    ///
    /// Its header says where the program headers are in the file, and only they say where that is
    /// in memory. Linkers put them in the first segment, but patchelf moves them to one of its own.
    fn at(segments: &[Segment<'a>]) -> Option<Self> {
        let starts_file = |it: &Segment<'_>| it.bytes().starts_with(&ELFMAGIC);
        let (first, later) = segments.split_first().filter(|(first, _)| starts_file(first))?;
        let header = elf_header(first.bytes()).ok()?;
        let (endian, class, start) = (header.endianness, header.class, first.span().start);
        let count = usize::from(header.e_phnum).min(Self::MAX_HEADERS);
        let with_table = |segment: &Segment<'a>, at: Address| {
            let table = segment.bytes_from(at)?.get(..count * ProgramHeader::size_for(class))?;
            let image = Self { start, bias: start, endian, class, table };
            let mut loads = image.headers().filter(|it| it.p_type == PT_LOAD).peekable();
            let bias = loads.peek().map(|it| start + it.p_offset.wrapping_sub(it.p_vaddr))?;
            let describes_itself = loads.any(|it| {
                let offset = header.e_phoff.wrapping_sub(it.p_offset);
                offset < it.p_filesz && bias + it.p_vaddr + offset == at
            });
            describes_itself.then_some(Self { bias, ..image })
        };
        let unmoved = start + header.e_phoff;
        let own = later.iter().take(Self::MAX_HEADERS).take_while(|it| !starts_file(it));
        for segment in core::iter::once(first).chain(own) {
            let from = segment.span().start;
            let from = from + header.e_phoff.wrapping_sub(from.get()) % Self::PAGE;
            let pages = (0..Self::MAX_PAGES).map(|page| from + page * Self::PAGE);
            let found =
                core::iter::once(unmoved).chain(pages).find_map(|at| with_table(segment, at));
            if found.is_some() {
                return found;
            }
        }
        None
    }

    const fn word_size(&self) -> u64 {
        match self.class {
            Class::ELF32 => 4,
            Class::ELF64 => 8,
        }
    }

    fn headers(&self) -> impl Iterator<Item = ProgramHeader> + use<'a> {
        SegmentTable::new(self.endian, self.class, self.table).into_iter()
    }

    /// The value of an entry of the dynamic section.
    fn entry(&self, memory: &Segments<'_>, tag: i64) -> Option<u64> {
        let dynamic = self.headers().find(|it| it.p_type == PT_DYNAMIC)?;
        let dynamic = memory.bytes_from(self.bias + dynamic.p_vaddr).ok()?;
        let entries = DynamicTable::new(self.endian, self.class, dynamic).into_iter().take(1024);
        Some(entries.take_while(|it| it.d_tag != DT_NULL).find(|it| it.d_tag == tag)?.d_ptr())
    }

    fn pointer(&self, memory: &Segments<'_>, tag: i64) -> Option<Address> {
        // glibc relocates these entries in place; musl and Solaris do not.
        let pointer = Address::new(self.entry(memory, tag)?);
        Some(if pointer < self.start { self.bias + pointer.get() } else { pointer })
    }
}
