//! A snapshot's own account of its heap.
//!
//! What a walk makes of a heap rests on things that a snapshot leaves out: dead objects, free memory
//! and stacks. So `capture` writes down the outcome, and a walk of the snapshot only follows that.

use core::fmt;

use super::Area;
use super::area::Contents;
use super::blank::blank_word;
use crate::config::snapshot::{NOTE_OWNER, SnapshotError};
use crate::memory::{Address, CoreFile, Span};

/// The lines of a snapshot's second note.
#[derive(Clone, Copy, Debug)]
pub struct Inventory<'a>(&'a str);

/// One line of an [`Inventory`], which is how it displays.
///
/// ```
/// use hotcore::{heap::Entry, memory::Address};
///
/// assert_eq!(Entry::Withheld(Address::new(0x1000)).to_string(), "withheld 0x1000");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry<'a> {
    /// Objects and blanks lie back to back here.
    Area(Span),
    /// The elements of the array at this address are left out, since it may be a filler.
    Withheld(Address),
    /// What the walk of the source skipped or doubted. It comes first.
    Partial(&'a str),
}

impl<'a> Inventory<'a> {
    /// The note's type, `HOTI` in ASCII.
    pub const NOTE_TYPE: u32 = 0x484f_5449;

    /// The inventory of a snapshot. A core has none, nor has a snapshot of format 1.
    pub fn of(core: &CoreFile<'a>) -> Result<Option<Self>, SnapshotError> {
        let Some(note) = core.note(NOTE_OWNER, Self::NOTE_TYPE) else { return Ok(None) };
        let text = str::from_utf8(note).map_err(|_| SnapshotError::Damaged)?;
        let mut reached = Address::NULL;
        let is_sound = text.lines().enumerate().all(|(index, line)| match Entry::parse(line) {
            Some(Entry::Area(span)) => {
                core::mem::replace(&mut reached, span.end) <= span.start && !span.is_empty()
            }
            Some(Entry::Partial(lack)) => index == 0 && !lack.contains(char::is_control),
            other => other.is_some(),
        });
        if is_sound { Ok(Some(Self(text))) } else { Err(SnapshotError::Damaged) }
    }

    /// The word that starts a blank of this many bytes, in the VM's byte order. Zeros follow it.
    pub const fn blank(bytes: u64) -> u64 {
        blank_word(bytes)
    }

    /// Its lines.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'a>> + use<'a> {
        self.0.lines().filter_map(Entry::parse)
    }

    /// Why the snapshot gives only partial answers, if it does.
    pub fn lack(&self) -> Option<&'a str> {
        let Some(Entry::Partial(lack)) = self.entries().next() else { return None };
        Some(lack)
    }

    pub(super) fn areas(&self) -> impl Iterator<Item = Area> + use<'a> {
        let contents = Contents::Captured { is_whole: self.lack().is_none() };
        self.entries().filter_map(move |entry| match entry {
            Entry::Area(span) => Some(Area { contents, ..span.into() }),
            _ => None,
        })
    }
}

impl<'a> Entry<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        match line.split_once(' ')? {
            ("area", span) => {
                let (start, end) = span.split_once(' ')?;
                Some(Self::Area(Span::new(start.parse().ok()?, end.parse().ok()?)))
            }
            ("withheld", at) => at.parse().ok().map(Self::Withheld),
            ("partial", lack) => Some(Self::Partial(lack)),
            _ => None,
        }
    }
}

impl fmt::Display for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Area(span) => write!(f, "area {} {}", span.start, span.end),
            Self::Withheld(at) => write!(f, "withheld {at}"),
            Self::Partial(lack) => write!(f, "partial {lack}"),
        }
    }
}
