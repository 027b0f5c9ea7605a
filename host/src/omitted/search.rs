//! Finding and opening the files that a core names.

use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};
use hotcore::memory::{Segments, Span};
use nix::libc::{O_NOCTTY, O_NONBLOCK};

use crate::file::MappedBytes;
use crate::paths::name;

/// A file that has some of a core's pages.
pub struct PageFile {
    pub found: PathBuf,
    pub bytes: MappedBytes,
    /// The spans that it supplies, and their offsets in it.
    pub pieces: Vec<(Span, u64)>,
}

/// A core, and where to look for its files.
pub struct Search<'a> {
    pub memory: Segments<'a>,
    pub listed: Vec<Span>,
    pub sysroot: Option<&'a Path>,
}

impl Search<'_> {
    /// Opens a plain file that the core names, and nothing else: a device may act on being opened.
    pub fn open(&self, path: &Path) -> Result<(PathBuf, MappedBytes)> {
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
        let bytes = file.map_err(Error::from).and_then(|file| MappedBytes::new(file, &found));
        let bytes = bytes.with_context(|| format!("the core omits pages of {}", name(&found)))?;
        Ok((found, bytes))
    }
}

pub const CURE: &str =
    "copy it from the machine that wrote the core, and name its folder with --sysroot";

pub fn other_build(path: &Path) -> String {
    format!("{} is another build than the file whose pages the core omits; {CURE}", name(path))
}

/// Where `gap` starts in a file that shows at `span` from `offset` on.
pub fn offset_of(gap: Span, span: Span, offset: u64) -> u64 {
    offset.saturating_add(Span::new(span.start, gap.start).len())
}

/// As much as there is of `size` bytes at `offset`.
pub fn part(bytes: &[u8], offset: u64, size: u64) -> &[u8] {
    let rest = bytes.get(offset as usize..).unwrap_or_default();
    rest.get(..size as usize).unwrap_or(rest)
}
