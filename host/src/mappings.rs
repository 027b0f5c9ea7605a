//! Which files a process had mapped, and which of them hold a JVM's data.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use elf::abi::NT_FILE;
use hotcore::config::loaded_libraries;
use hotcore::memory::{Address, ByteOrder, CoreFile, Segments, Span};

/// A run of addresses that shows part of a file.
#[derive(Clone, Copy)]
pub struct FileMapping<'a> {
    pub span: Span,
    pub offset: u64,
    pub path: &'a Path,
}

/// A path as the kernel lists it, less the mark of a file that has since been replaced.
pub fn listed_path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes.strip_suffix(b" (deleted)").unwrap_or(bytes)))
}

pub fn is_libjvm(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_bytes();
    name.starts_with(b"libjvm.")
}

/// The files that may be class-data-sharing archives. One may have any name, but unlike a library
/// it is mapped without its first page.
pub fn archives<'a>(mappings: &[FileMapping<'a>]) -> BTreeSet<&'a Path> {
    let from_start: BTreeSet<_> =
        mappings.iter().filter(|it| it.offset == 0).map(|it| it.path).collect();
    mappings.iter().map(|it| it.path).filter(|path| !from_start.contains(path)).collect()
}

/// One of the machine's words in a core's note.
pub fn word_of(core: &CoreFile<'_>, note: &[u8], index: usize) -> Option<u64> {
    let size = core.word_size() as usize;
    let bytes = note.get(index * size..)?.get(..size)?.iter();
    let push = |word: u64, byte: &u8| word << 8 | u64::from(*byte);
    Some(match core.byte_order() {
        ByteOrder::Big => bytes.fold(0, push),
        ByteOrder::Little => bytes.rev().fold(0, push),
    })
}

/// The mappings in a Linux core's `NT_FILE` note.
pub fn of_core<'a>(core: &CoreFile<'a>) -> Option<Vec<FileMapping<'a>>> {
    let (note, size) = (core.note("CORE", NT_FILE as u32)?, core.word_size() as usize);
    let word = |index| word_of(core, note, index);
    // A count and a page size; a start, end and page for each mapping; then their paths.
    let (count, page) = (usize::try_from(word(0)?).ok()?, word(1)?);
    if count > CoreFile::MAX_SEGMENTS {
        return None;
    }
    let paths = note.get((2 + 3 * count) * size..)?.split(|&byte| byte == 0);
    let mappings = paths.take(count).zip((2..).step_by(3)).map(|(path, at)| {
        let span = Span::new(Address::new(word(at)?), Address::new(word(at + 1)?));
        Some(FileMapping {
            span,
            offset: word(at + 2)?.checked_mul(page)?,
            path: listed_path(path),
        })
    });
    mappings.collect()
}

/// Where each program or library may start, and its file: by the mappings, or else by the loader's
/// own list.
pub fn libraries<'a>(
    mappings: &[FileMapping<'a>],
    memory: &Segments<'a>,
) -> Vec<(Address, &'a Path)> {
    if mappings.is_empty() {
        return loaded_libraries(memory).map(|(at, name)| (at, listed_path(name))).collect();
    }
    mappings.iter().filter(|it| it.offset == 0).map(|it| (it.span.start, it.path)).collect()
}
