//! The omitted pages of libjvm, which may have any name.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow};
use elf::ElfBytes;
use elf::abi::{DT_NULL, ELFMAGIC, PF_W, PT_DYNAMIC, PT_LOAD, PT_NOTE};
use elf::dynamic::DynamicTable;
use elf::endian::{AnyEndian, EndianParse};
use elf::note::{Note, NoteIterator};
use elf::segment::ProgramHeader;
use hotcore::config::Libjvm;
use hotcore::memory::{Address, ByteOrder, Segment, Segments, Span};

use super::search::{CURE, PageFile, Search, offset_of, other_build, part};
use crate::mappings::{self, FileMapping, is_libjvm};
use crate::paths::name;
use crate::spans::gaps;

/// Large programs load a few hundred. Each costs the opening of a file.
const MAX_LIBRARIES: usize = 4096;
/// Where a JDK has libjvm. A library that was renamed, or never had a file, may be found there.
const IN_JDK: &str = "lib/server/libjvm.so";

impl Search<'_> {
    /// Nothing, if the core has all of libjvm or no sign of it.
    pub(super) fn libjvm(&self, mappings: &[FileMapping<'_>]) -> Option<Result<PageFile>> {
        let in_core = Libjvm::find(&self.memory);
        if in_core.as_ref().is_some_and(|it| it.is_whole(&self.memory)) {
            return None;
        }
        let mut sizes = BTreeMap::<_, u64>::new();
        for mapping in mappings {
            let size = sizes.entry(mapping.path).or_default();
            *size = size.saturating_add(mapping.span.len());
        }
        let mut libraries = mappings::libraries(mappings, &self.memory);
        libraries.retain(|&(start, _)| match &in_core {
            Some(libjvm) => start == libjvm.start(),
            None => self.memory.bytes_from(start).ok().is_none_or(|it| it.starts_with(&ELFMAGIC)),
        });
        // Few libraries are larger than libjvm.
        libraries.sort_by_key(|&(_, path)| (!is_libjvm(path), Reverse(sizes.get(path))));

        let (mut failure, mut missing) = (None, None);
        for (start, path) in libraries.into_iter().take(MAX_LIBRARIES) {
            let is_known = in_core.is_some() || is_libjvm(path);
            match self.open(path) {
                Ok((found, bytes)) => {
                    let library = Library::at(start, &bytes);
                    let is_jvm = library.as_ref().is_some_and(Library::is_jvm);
                    match library.and_then(|it| self.pieces(&it)) {
                        Some(pieces) if is_jvm => {
                            return Some(Ok(PageFile { found, bytes, pieces }));
                        }
                        None if is_jvm || is_known => {
                            failure = failure.or(Some(anyhow!(other_build(&found))));
                        }
                        _ => {}
                    }
                }
                Err(error) => match self.stand_in(start) {
                    Some(supply) => return Some(Ok(supply)),
                    None if is_known => failure = failure.or(Some(error)),
                    None => missing = missing.or(Some(path)),
                },
            }
        }
        let unknown = missing.map(|path| {
            let files = format!("files that are not here, such as {}", name(path));
            anyhow!("no JVM found, but the core omits pages of {files}; if one is the JVM, {CURE}")
        });
        failure.or(unknown).map(Err)
    }

    /// The libjvm of the JDK that the user names, if that is what was loaded at `start`.
    fn stand_in(&self, start: Address) -> Option<PageFile> {
        let (found, bytes) = self.sysroot.and_then(|_| self.open(Path::new(IN_JDK)).ok())?;
        let pieces = self.pieces(&Library::at(start, &bytes)?)?;
        Some(PageFile { found, bytes, pieces })
    }

    /// What a library supplies, if it is the one that was loaded.
    fn pieces(&self, library: &Library<'_>) -> Option<Vec<(Span, u64)>> {
        let pieces = library.headers(PT_LOAD).flat_map(|load| {
            let span = Span::sized(library.bias + load.p_vaddr, load.p_filesz);
            let mut gaps = gaps(&self.listed, span);
            // A core keeps the first page. The symbols run on from there, and must be in one piece.
            if load.p_flags & PF_W == 0 && !gaps.is_empty() {
                gaps = vec![span];
            }
            gaps.into_iter().map(move |gap| (gap, offset_of(gap, span, load.p_offset)))
        });
        self.was_loaded(library).then(|| pieces.collect())
    }

    /// Compares the dynamic section, and the build id or else the first page: as much of those as
    /// the core has. musl does not write to the first, and a filter may leave out the others.
    fn was_loaded(&self, library: &Library<'_>) -> bool {
        let (endian, class, bias) =
            (library.elf.ehdr.endianness, library.elf.ehdr.class, library.bias);
        let both = |it: ProgramHeader| {
            let in_core = self.memory.bytes_from(bias + it.p_vaddr).ok()?;
            Some((part(in_core, 0, it.p_filesz), part(library.bytes, it.p_offset, it.p_filesz)))
        };
        let same_dynamic = library.headers(PT_DYNAMIC).find_map(both).map(|(loaded, stored)| {
            let entries = |bytes| DynamicTable::new(endian, class, bytes).into_iter();
            let pairs = entries(loaded).zip(entries(stored));
            pairs.take_while(|(_, it)| it.d_tag != DT_NULL).all(|(loaded, stored)| {
                // The loader relocates some entries, and fills in a program's empty one.
                let values = [stored.d_val(), (bias + stored.d_val()).get()];
                loaded.d_tag == stored.d_tag
                    && (stored.d_val() == 0 || values.contains(&loaded.d_val()))
            })
        });
        let has_id = |notes| {
            NoteIterator::new(endian, class, 4, notes).any(|it| matches!(it, Note::GnuBuildId(_)))
        };
        let id = library.headers(PT_NOTE).filter_map(both).find(|it| has_id(it.1));
        let first = library.headers(PT_LOAD).next();
        let first_page =
            first.and_then(|it| both(ProgramHeader { p_filesz: it.p_filesz.min(4096), ..it }));
        let same_start = id.or(first_page).map(|(loaded, stored)| loaded == stored);
        // A core with one written page has them all, so the rest are still as the file has them.
        let mut writable = library.headers(PT_LOAD).filter(|it| it.p_flags & PF_W != 0);
        writable.any(|it| both(it).is_some())
            && [same_dynamic, same_start].into_iter().flatten().min() == Some(true)
    }
}

/// An ELF file, as if it had been loaded at some address.
struct Library<'a> {
    bytes: &'a [u8],
    elf: ElfBytes<'a, AnyEndian>,
    bias: Address,
}

impl<'a> Library<'a> {
    fn at(start: Address, bytes: &'a [u8]) -> Option<Self> {
        let library = Self { bytes, elf: ElfBytes::minimal_parse(bytes).ok()?, bias: start };
        let first = library.headers(PT_LOAD).next()?;
        Some(Self { bias: start + first.p_offset.wrapping_sub(first.p_vaddr), ..library })
    }

    fn headers(&self, kind: u32) -> impl Iterator<Item = ProgramHeader> {
        self.elf.segments().into_iter().flatten().filter(move |it| it.p_type == kind)
    }

    fn is_jvm(&self) -> bool {
        let unrelocated = self.headers(PT_LOAD).map(|it| {
            Segment::new(Address::new(it.p_vaddr), part(self.bytes, it.p_offset, it.p_filesz))
        });
        let is_big = self.elf.ehdr.endianness.is_big();
        let order = if is_big { ByteOrder::Big } else { ByteOrder::Little };
        Libjvm::find(&Segments::new(order, &Vec::from_iter(unrelocated))).is_some()
    }
}
