//! The omitted pages of a class-data-sharing archive.

use std::path::Path;

use anyhow::{Result, ensure};

use super::search::{PageFile, Search, offset_of, other_build};
use crate::mappings::FileMapping;
use crate::spans::gaps;

impl Search<'_> {
    pub fn archive(&self, path: &Path, mappings: &[FileMapping<'_>]) -> Result<PageFile> {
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
        Ok(PageFile { found, bytes, pieces: pieces.collect() })
    }
}

/// Whether a file starts as a static or a dynamic archive does, in either byte order.
fn is_archive(&[a, b, c, d, ..]: &[u8; 8]) -> bool {
    let magics = [u32::from_le_bytes([a, b, c, d]), u32::from_be_bytes([a, b, c, d])];
    magics.iter().any(|magic| matches!(magic, 0xf00b_aba2 | 0xf00b_aba8))
}
