//! Pages that a core omits, taken from the files that they came from.

mod library;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, ensure};
use hotcore::memory::{CoreFile, Segment, Segments, Span};
use nix::libc::{O_NOCTTY, O_NONBLOCK};

use super::file::Mapped;
use super::mappings::{self, FileMapping};
use super::name;
use crate::spans::{gaps, merged};

/// A JVM maps two. Each costs a search of the core.
const MAX_ARCHIVES: usize = 8;

/// A file that has some of a core's pages.
struct Supply {
    found: PathBuf,
    bytes: Mapped,
    /// The spans that it supplies, and their offsets in it.
    pieces: Vec<(Span, u64)>,
}

/// What a core takes from files.
#[derive(Default)]
pub struct Omitted {
    files: Vec<Supply>,
    /// Why the other files that the core needs supply nothing.
    pub lacks: Vec<Error>,
}

/// A core, and where to look for its files.
struct Search<'a> {
    memory: Segments<'a>,
    listed: Vec<Span>,
    sysroot: Option<&'a Path>,
}

impl Omitted {
    /// libjvm is needed only for its tables, and so is not missed if the user `has_tables`.
    pub fn find(
        core: &CoreFile<'_>,
        memory: Segments<'_>,
        sysroot: Option<&Path>,
        has_tables: bool,
    ) -> Self {
        let listed = merged(memory.as_slice().iter().map(Segment::listed_span).collect());
        let search = Search { memory, listed, sysroot };
        let mappings = mappings::of_core(core).unwrap_or_default();
        let libjvm = search.libjvm(&mappings).filter(|it| it.is_ok() || !has_tables);
        let libjvm = libjvm.map(|it| it.map_err(|it| anyhow!("{it:#}; or give --vmstructs")));
        let mut found = Vec::from_iter(libjvm);
        // A JVM has a static archive and perhaps a dynamic one, and writes to part of each.
        let archives = mappings::archives(&mappings);
        let lacks_pages = |it: &FileMapping<'_>| !gaps(&search.listed, it.span).is_empty();
        let paths = |lacking| -> BTreeSet<_> {
            mappings.iter().filter(|it| lacks_pages(it) == lacking).map(|it| it.path).collect()
        };
        let (lacking, written) = (paths(true), paths(false));
        let needed = archives
            .intersection(&lacking)
            .filter(|path| written.contains(*path) || path.extension() == Some("jsa".as_ref()));
        found.extend(needed.take(MAX_ARCHIVES).map(|path| search.archive(path, &mappings)));

        let mut omitted = Self::default();
        for file in found {
            match file {
                Ok(file) => omitted.files.push(file),
                Err(error) => omitted.lacks.push(error),
            }
        }
        omitted
    }

    /// Adds the pages to a core's segments, in place of any that they cover.
    pub fn fill<'a>(&'a self, segments: &mut Vec<Segment<'a>>) {
        let pieces = self.files.iter().flat_map(|Supply { bytes, pieces, .. }| {
            pieces
                .iter()
                .map(|&(span, offset)| Segment::new(span.start, part(bytes, offset, span.len())))
        });
        let covered = merged(pieces.clone().map(|piece| piece.span()).collect());
        segments.retain(|it| !gaps(&covered, Span::sized(it.span().start, 1)).is_empty());
        segments.extend(pieces.filter(|piece| !piece.bytes().is_empty()));
        segments.sort_unstable_by_key(|segment| segment.span().start);
    }

    pub fn ensure_unchanged(&self) -> Result<()> {
        self.files.iter().try_for_each(|it| it.bytes.ensure_unchanged().context(name(&it.found)))
    }
}

impl Search<'_> {
    fn archive(&self, path: &Path, mappings: &[FileMapping<'_>]) -> Result<Supply> {
        let (found, bytes) = self.open(path)?;
        // A JVM keeps a copy of the header, which starts with a magic number and a checksum that
        // covers those of the archive's regions.
        let mut segments = self.memory.as_slice().to_vec();
        segments.sort_unstable_by_key(|it| it.bytes().len());
        let is_same = bytes.first_chunk::<8>().filter(|it| is_archive(it)).is_some_and(|start| {
            segments.iter().any(|it| it.bytes().as_chunks().0.contains(start))
        });
        ensure!(is_same, "{}", other_build(&found));
        let pieces = mappings.iter().filter(|it| it.path == path).flat_map(|it| {
            let gaps = gaps(&self.listed, it.span).into_iter();
            gaps.map(|gap| (gap, offset_of(gap, it.span, it.offset)))
        });
        Ok(Supply { found, bytes, pieces: pieces.collect() })
    }

    /// Opens a plain file that the core names, and nothing else: a device may act on being opened.
    fn open(&self, path: &Path) -> Result<(PathBuf, Mapped)> {
        let places = match self.sysroot {
            None => vec![path.to_owned()],
            // The folder may stand for `/`, for the JDK's home, or for anything else on the way.
            Some(root) => {
                let parts: Vec<_> =
                    path.strip_prefix("/").unwrap_or(path).iter().take(256).collect();
                (0..parts.len()).map(|skip| root.join(PathBuf::from_iter(&parts[skip..]))).collect()
            }
        };
        let found = places.into_iter().find(|it| fs::metadata(it).is_ok_and(|it| it.is_file()));
        let found = found.with_context(|| {
            let place = self.sysroot.map_or("here".into(), |root| format!("in {}", name(root)));
            format!(
                "the core omits pages of {}, and there is no such file {place}; {CURE}",
                name(path)
            )
        })?;
        let file = File::options().read(true).custom_flags(O_NONBLOCK | O_NOCTTY).open(&found);
        let bytes = file.map_err(Error::from).and_then(|file| Mapped::new(file, &found));
        let bytes = bytes.with_context(|| format!("the core omits pages of {}", name(&found)))?;
        Ok((found, bytes))
    }
}

const CURE: &str =
    "copy it from the machine that wrote the core, and name its folder with --sysroot";

fn other_build(path: &Path) -> String {
    format!("{} is another build than the file whose pages the core omits; {CURE}", name(path))
}

/// Whether a file starts as a static or a dynamic archive does, in either byte order.
fn is_archive(&[a, b, c, d, ..]: &[u8; 8]) -> bool {
    let magics = [u32::from_le_bytes([a, b, c, d]), u32::from_be_bytes([a, b, c, d])];
    magics.iter().any(|magic| matches!(magic, 0xf00b_aba2 | 0xf00b_aba8))
}

/// Where `gap` starts in a file that shows at `span` from `offset` on.
fn offset_of(gap: Span, span: Span, offset: u64) -> u64 {
    offset.saturating_add(Span::new(span.start, gap.start).len())
}

/// As much as there is of `size` bytes at `offset`.
fn part(bytes: &[u8], offset: u64, size: u64) -> &[u8] {
    let rest = bytes.get(offset as usize..).unwrap_or_default();
    rest.get(..size as usize).unwrap_or(rest)
}
