//! The account of what a walk could not read.

use core::{fmt, ops};

use super::Area;
use super::area::Contents;
use crate::memory::{Address, Span};

/// Why part of a heap was not counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The core ends before it.
    CutOff,
    /// The source does not have it.
    Absent,
    /// A thread was stopped before it had written an object's header.
    HalfMade,
    /// It holds dead objects whose classes are unloaded, so their sizes are unknown.
    Unloaded,
    /// A collection had copied it, or was writing it.
    Collecting,
    /// It does not decode, and nothing shows why.
    Damaged,
}

impl Reason {
    /// Every reason.
    pub const ALL: [Self; 6] = [
        Self::CutOff,
        Self::Absent,
        Self::HalfMade,
        Self::Unloaded,
        Self::Collecting,
        Self::Damaged,
    ];
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::CutOff => "the core is cut off",
            Self::Absent => "the source lacks that memory",
            Self::HalfMade => "an object was half made",
            Self::Unloaded => "dead objects of unloaded classes",
            Self::Collecting => "a collection was in progress",
            Self::Damaged => "no object starts there, so it is half made or damaged",
        })
    }
}

/// What a walk left out. Add those of several areas with `+=`. It displays as one line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use = "a walk that skipped something gave a partial answer"]
pub struct Skipped {
    /// For each reason, the bytes and the lowest address among them.
    parts: [(u64, Address); Reason::ALL.len()],
    collecting: bool,
    claiming: bool,
    doubted: Option<Address>,
    /// The heap is a snapshot of one that could not be read whole.
    inherited: bool,
}

impl Skipped {
    /// Whether the walk saw every object, each once.
    pub fn is_nothing(&self) -> bool {
        *self == Self::default()
    }

    /// How many bytes were skipped for one reason.
    pub const fn bytes(&self, reason: Reason) -> u64 {
        self.parts[reason as usize].0
    }

    /// Whether a collection was in progress. Objects may then be missed or seen twice.
    pub const fn was_collecting(&self) -> bool {
        self.collecting
    }

    /// Whether a live object that was whole may have been missed.
    #[cfg(feature = "monitor")]
    pub(crate) fn may_miss_old_objects(&self) -> bool {
        let reasons = [Reason::CutOff, Reason::Absent, Reason::Collecting, Reason::Damaged];
        self.collecting || self.inherited || reasons.into_iter().any(|it| self.bytes(it) > 0)
    }

    /// A klass that may have taken an unloaded one's address. That one's dead objects pass for its own.
    pub const fn doubted_klass(&self) -> Option<Address> {
        self.doubted
    }

    /// Whether all that it lacks is what a snapshot's source lacked.
    pub(super) fn is_only_inherited(&self) -> bool {
        *self == Self { inherited: true, ..Self::default() }
    }

    /// Adds the doubts that hold for every object in `area`.
    pub(super) const fn add_doubts(&mut self, area: &Area) {
        self.collecting |= area.collecting;
        self.claiming |= area.may_hide_claim;
        self.inherited |= matches!(area.contents, Contents::Captured { is_whole: false });
    }

    pub(crate) const fn doubt(&mut self, klass: Address) {
        self.doubted = Some(klass);
    }

    pub(crate) fn add(&mut self, reason: Reason, span: Span) {
        self.add_bytes(reason, span.len(), span.start);
    }

    /// `from` is null if the place is not known.
    pub(super) fn add_bytes(&mut self, reason: Reason, more: u64, from: Address) {
        let (bytes, first) = &mut self.parts[reason as usize];
        if more > 0 {
            *first = [from, *first].into_iter().filter(|it| !it.is_null()).min().unwrap_or(from);
            *bytes = bytes.saturating_add(more);
        }
    }
}

impl ops::AddAssign for Skipped {
    fn add_assign(&mut self, other: Self) {
        self.collecting = self.collecting || other.collecting;
        self.claiming = self.claiming || other.claiming;
        self.inherited = self.inherited || other.inherited;
        self.doubted = self.doubted.or(other.doubted);
        for (reason, (bytes, first)) in Reason::ALL.into_iter().zip(other.parts) {
            self.add_bytes(reason, bytes, first);
        }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        for (reason, (bytes, first)) in Reason::ALL.into_iter().zip(self.parts) {
            if bytes > 0 {
                write!(f, "{separator}skipped {bytes} bytes")?;
                first.non_null().map_or(Ok(()), |first| write!(f, ", the first at {first}"))?;
                write!(f, ": {reason}")?;
                separator = "; ";
            }
        }
        let doubts = [
            (self.collecting, "a collection in progress may make counts inexact"),
            (
                self.claiming,
                "a thread may be making an object, so a dead one may stand in its place",
            ),
            (
                self.doubted.is_some(),
                "dead objects of an unloaded class may be counted as a newer one",
            ),
            (self.inherited, "the snapshot's source could not be read whole"),
        ];
        if separator.is_empty() {
            f.write_str("skipped 0 bytes")?;
        }
        doubts.iter().filter(|(holds, _)| *holds).try_for_each(|(_, doubt)| write!(f, "; {doubt}"))
    }
}
