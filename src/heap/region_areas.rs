//! Cutting a table of regions into areas.

use core::ops::Range;

use super::Area;
use super::area::Contents;
use super::garbage::Garbage;
use super::regions::{Region, Regions, Role};
use crate::memory::{Address, Span};
use crate::oops::{Backing, Error};

/// The areas of a region table, by address.
pub(super) struct RegionAreas<'a, M> {
    regions: Regions<'a, M>,
    garbage: Garbage,
    /// The regions that are still to come.
    indices: Range<u64>,
    /// What lies above the garbage of the last region.
    pending: Option<Area>,
    /// The end of the last region.
    reached: Address,
}

impl<'a, M: Backing> RegionAreas<'a, M> {
    pub const fn new(regions: Regions<'a, M>) -> Self {
        let (garbage, indices) = (Garbage::UNKNOWN, 0..regions.count);
        Self { regions, garbage, indices, pending: None, reached: Address::NULL }
    }

    /// Searches for the collector's marks, which a caller that wants only the spans can do without.
    pub fn find_garbage(&mut self) {
        self.garbage = Garbage::of(&self.regions);
    }

    pub fn next_area(&mut self) -> Result<Option<Area>, Error> {
        if let Some(pending) = self.pending.take() {
            return Ok(Some(pending));
        }
        while let Some(index) = self.indices.next() {
            let region = self.regions.region(index)?;
            let Region { role, mut span, .. } = region;
            let (limit, contents) = match role {
                _ if span.is_empty() => continue,
                Role::Empty => continue,
                Role::Young | Role::Archived => (span.start, Contents::Objects),
                Role::Old | Role::Evacuating => self.garbage.within(self.regions.vm, &region)?,
                Role::StartsHumongous | Role::ContinuesHumongous => {
                    span.end = self.humongous_end(span)?;
                    (span.end, Contents::Humongous)
                }
            };
            if span.start < self.reached {
                return Err(Error::Damaged(self.regions.table));
            }
            self.reached = span.end;
            // Shenandoah allocates in any region, and JDK 8's G1 does not say which are young.
            let is_reused = role == Role::Young
                || !self.regions.is_g1
                || self.regions.config.g1_type().is_err();
            let finish = |area: Area| if is_reused { area.reused() } else { area };
            self.pending = Some(finish(Span::new(limit, span.end).into()));
            let first = Area { contents, ..Span::new(span.start, limit).into() };
            // What a marking has been over was whole by then.
            let has_limit = self.garbage.has_limits() && contents != Contents::Humongous;
            return Ok(Some(if has_limit { first } else { finish(first) }));
        }
        Ok(None)
    }

    /// Takes the regions that continue the object in `span`, and returns its end.
    fn humongous_end(&mut self, mut span: Span) -> Result<Address, Error> {
        while !self.indices.is_empty() {
            // JDK 8 has no roles. There the first region's top is the end of the whole object.
            match self.regions.region(self.indices.start)? {
                Region { role: Role::ContinuesHumongous, span: more, .. } => {
                    span.end = span.end.max(more.end);
                }
                Region { span: more, .. } if !more.is_empty() && span.contains(more.start) => {}
                _ => break,
            }
            self.indices.next();
        }
        Ok(span.end)
    }
}
