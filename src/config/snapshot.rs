//! The note that makes an ELF core a snapshot: a format version, then the VM's tables.

use core::fmt::{self, Write};

use super::Tables;
use crate::memory::CoreFile;

/// The note's owner.
pub const NOTE_OWNER: &str = "HOTCORE";
/// The note's type, `HOTC` in ASCII. Debuggers take small types for register sets.
pub const NOTE_TYPE: u32 = 0x484f_5443;
/// The format version that this release writes.
pub const VERSION: u32 = 3;
/// The first that holds stacks, roots and the command line.
pub const FIRST_WITH_THREADS: u32 = 3;
/// What is said of an earlier one.
pub const LACKS_THREADS: &str = "a snapshot of format 1 or 2 has no threads, stacks or roots; \
                                 capture its source again";
/// The type of each note with one thread's registers, `HOTR` in ASCII.
pub const REGISTERS_NOTE_TYPE: u32 = 0x484f_5452;
/// The type of the note with the signal that ended the JVM, `HOTS` in ASCII.
pub const SIGNAL_NOTE_TYPE: u32 = 0x484f_5453;

const HEADING: &str = "# hotcore snapshot ";

/// Writes the note's contents.
pub fn write_note(tables: &Tables<'_>, out: &mut dyn Write) -> fmt::Result {
    writeln!(out, "{HEADING}{VERSION}")?;
    tables.rows().try_for_each(|row| writeln!(out, "{row}"))
}

/// The tables in a snapshot's note, or `None` for a core that is no snapshot.
pub fn read_note<'a>(core: &CoreFile<'a>) -> Result<Option<Tables<'a>>, SnapshotError> {
    let Some(note) = core.note(NOTE_OWNER, NOTE_TYPE) else { return Ok(None) };
    match version_in(note).ok_or(SnapshotError::Damaged)? {
        1..=VERSION => {
            let tables = str::from_utf8(note).ok().and_then(|text| Tables::parse(text).ok());
            tables.map(Some).ok_or(SnapshotError::Damaged)
        }
        other => Err(SnapshotError::UnknownVersion(other)),
    }
}

/// A snapshot's format version, or `None` for a core that is no snapshot.
pub(crate) fn version_of(core: &CoreFile<'_>) -> Option<u32> {
    version_in(core.note(NOTE_OWNER, NOTE_TYPE)?)
}

fn version_in(note: &[u8]) -> Option<u32> {
    let heading = note.split(|&byte| byte == b'\n').next()?;
    str::from_utf8(heading).ok()?.strip_prefix(HEADING)?.parse().ok()
}

/// Why a snapshot's note cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SnapshotError {
    /// Another release of hotcore wrote it, in this format version.
    UnknownVersion(u32),
    /// It is not a heading followed by rows, or the inventory beside it is damaged.
    Damaged,
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownVersion(version) => {
                write!(
                    f,
                    "the snapshot has format version {version}; this hotcore reads 1 to {VERSION}"
                )
            }
            Self::Damaged => f.write_str("the snapshot's notes are damaged"),
        }
    }
}

impl core::error::Error for SnapshotError {}
