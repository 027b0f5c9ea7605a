//! The part of the heap that a snapshot holds: the objects that a walk counts, and nothing between.

use hotcore::heap::{Entry, Inventory};
use hotcore::memory::{Address, Span};

/// The smallest page of any source. One with no object in it may be absent, so no blank is put there.
const PAGE: u64 = 4096;
/// Longer areas are cut, so that threads can share them.
const LONGEST_AREA: u64 = 8 << 20;

/// Objects, which must be added in address order.
#[derive(Default)]
pub struct Objects {
    /// Each starts and ends with an object.
    pub areas: Vec<Span>,
    /// Objects that lie back to back.
    pub runs: Vec<Span>,
    /// What lies between the runs of one area.
    blanks: Vec<Span>,
}

impl Objects {
    /// Adds one object, or several that lie back to back.
    pub fn add(&mut self, object: Span) {
        match self.areas.last_mut() {
            Some(area)
                if area.len() < LONGEST_AREA
                    && area.end.get() / PAGE == object.start.get() / PAGE =>
            {
                let blank = Span::new(area.end, object.start);
                self.blanks.extend((!blank.is_empty()).then_some(blank));
                area.end = object.end;
            }
            _ => self.areas.push(object),
        }
        match self.runs.last_mut() {
            Some(run) if run.end == object.start => run.end = object.end,
            _ => self.runs.push(object),
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.areas.iter().copied().map(Entry::Area)
    }

    /// The word that starts each blank in `span`, and its address.
    pub fn blank_words(&self, span: Span) -> impl Iterator<Item = (Address, u64)> {
        let first = self.blanks.partition_point(|blank| blank.start < span.start);
        let blanks = self.blanks[first..].iter().take_while(move |blank| blank.start < span.end);
        blanks.map(|blank| (blank.start, Inventory::blank(blank.len())))
    }
}
