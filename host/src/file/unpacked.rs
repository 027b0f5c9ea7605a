//! The file that a core is unpacked into.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use hotcore::exec::Image;
use hotcore::memory::{CoreError, CoreFile};

use super::mapped::MappedBytes;
use super::other_files;
use super::wrapping::Wrapping;
use crate::paths::name;

/// The most that a compressed core may unpack to.
const MAX_UNPACKED: u64 = 16 << 40;
/// The most that may follow a core's last segment. Section headers do.
const MAX_TRAILER: u64 = 1 << 30;
const CHUNK: usize = 1 << 20;

/// A sparse file. It has no name, so a heap's secrets do not outlive the process.
pub struct Unpacked<'a> {
    source: &'a Path,
    file: File,
    length: u64,
    /// The size that the core's headers give it.
    listed: Option<u64>,
    chunk: Box<[u8]>,
    filled: usize,
}

/// Whether a stream had its proper end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Whole,
    CutOff,
}

impl<'a> Unpacked<'a> {
    /// All that `fill` appends. What precedes a cut is a core that is cut off, and is read as one.
    pub fn from(
        source: &'a Path,
        fill: impl FnOnce(&mut Self) -> Result<End>,
    ) -> Result<MappedBytes> {
        let (file, chunk) = (tempfile::tempfile().with_context(no_room)?, vec![0; CHUNK].into());
        let mut out = Self { source, file, length: 0, listed: None, chunk, filled: 0 };
        let end = fill(&mut out)?;
        let is_readable = out.length > 0 || out.filled >= 64;
        ensure!(end == End::Whole || is_readable, "it is cut off before the core starts");
        out.write_chunk()?;
        let lacks_only_checksum =
            end == End::CutOff && out.listed.is_some_and(|listed| out.length >= listed);
        ensure!(!lacks_only_checksum, "cannot decompress it: it is cut off before its checksum");
        out.file.set_len(out.length).with_context(no_room)?;
        MappedBytes::new(out.file, source)
    }

    /// Reads a stream up to its first end.
    pub fn append(&mut self, mut stream: impl Read) -> Result<End> {
        loop {
            match stream.read(&mut self.chunk[self.filled..]) {
                Ok(0) => return Ok(End::Whole),
                Ok(read) => self.filled += read,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(End::CutOff),
                Err(error) => return Err(error).context("cannot decompress it"),
            }
            if self.filled == CHUNK {
                self.write_chunk()?;
            }
        }
    }

    fn write_chunk(&mut self) -> Result<()> {
        let chunk = &self.chunk[..std::mem::take(&mut self.filled)];
        if self.length == 0 && Wrapping::of(chunk).is_none() {
            self.listed = listed_size(chunk, self.source)?;
        }
        if chunk.iter().fold(0, |bits, byte| bits | byte) != 0 {
            self.file.write_all_at(chunk, self.length).with_context(no_room)?;
        }
        self.length += chunk.len() as u64;
        let limit = self.listed.map_or(MAX_UNPACKED, |listed| listed + MAX_TRAILER);
        ensure!(self.length <= limit, "it unpacks to more than the {limit} bytes that it can hold");
        Ok(())
    }
}

fn no_room() -> String {
    format!("cannot unpack it in {}; TMPDIR chooses the folder", name(&std::env::temp_dir()))
}

/// The size that a core's headers give it, if they lie within its `start`.
fn listed_size(start: &[u8], source: &Path) -> Result<Option<u64>> {
    ensure!(!Image::is_image(start), "an image must be a plain file: unpack or save it first");
    other_files::refuse(start, source)?;
    let core = match CoreFile::parse(start) {
        Err(CoreError::CutOff) => return Ok(None),
        other => other?,
    };
    let size = core.missing_bytes().saturating_add(start.len() as u64);
    ensure!(size <= MAX_UNPACKED, "it would unpack to {size} bytes; the limit is 16 TiB");
    Ok(Some(size))
}
