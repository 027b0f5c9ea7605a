//! Pages that a core omits, taken from the files that they came from.

mod archive;
mod library;
mod search;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow};
use hotcore::memory::{CoreFile, Segment, Segments, Span};

use self::search::{PageFile, Search, part};
use crate::mappings::{self, FileMapping};
use crate::paths::name;
use crate::spans::{gaps, merged};

/// A JVM maps two. Each costs a search of the core.
const MAX_ARCHIVES: usize = 8;

/// What a core takes from files.
#[derive(Default)]
pub struct Omitted {
    files: Vec<PageFile>,
    /// Why the other files that the core needs supply nothing.
    pub lacks: Vec<Error>,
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
        let pieces = self.files.iter().flat_map(|PageFile { bytes, pieces, .. }| {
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
