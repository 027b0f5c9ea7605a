//! The collectors whose heaps are a table of regions: G1 and Shenandoah.

use super::area::Contents;
use super::garbage::Garbage;
use super::{Area, Collector, HeapConfig};
use crate::memory::{Address, Memory, Span};
use crate::oops::{Error, Vm};

/// The most regions that a heap may have: enough for 32 TB in regions of 32 MB.
const MAX_REGIONS: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Empty,
    Young,
    Old,
    /// G1's objects from the class-data-sharing archive, which it need not mark.
    Archived,
    /// Shenandoah is copying its objects elsewhere while the program runs.
    Evacuating,
    StartsHumongous,
    ContinuesHumongous,
}

/// One entry of a region table.
pub(super) struct Region {
    pub index: u64,
    /// The collector's record of it, or null if it has none.
    pub record: Address,
    pub role: Role,
    /// Its used part.
    pub span: Span,
}

/// The areas of a region table, by address.
pub(super) struct Regions<'a, M> {
    pub vm: &'a Vm<'a, M>,
    pub config: &'a HeapConfig,
    pub is_g1: bool,
    pub garbage: Garbage,
    table: Address,
    indices: core::ops::Range<u64>,
    /// What lies above the garbage of the last region.
    pending: Option<Area>,
    /// The end of the last region.
    reached: Address,
}

impl<'a, M: Memory> Regions<'a, M> {
    pub fn new(
        collector: Collector,
        config: &'a HeapConfig,
        vm: &'a Vm<'a, M>,
    ) -> Result<Self, Error> {
        let (heap, is_g1) = (Address::new(config.collected_heap()), collector == Collector::G1);
        let (table, count) = if is_g1 {
            let table = heap + config.g1_manager()? + config.g1_table()?;
            (table + config.g1_regions()?, table + config.g1_count()?)
        } else {
            (heap + config.shenandoah_regions()?, heap + config.shenandoah_count()?)
        };
        let (table, count) = (vm.pointer(table)?, vm.pointer(count)?.get());
        if count > MAX_REGIONS {
            return Err(Error::Full { of: &"regions", capacity: MAX_REGIONS as usize });
        }
        let (garbage, indices) = (Garbage::UNKNOWN, 0..count);
        Ok(Self {
            vm,
            config,
            is_g1,
            garbage,
            table,
            indices,
            pending: None,
            reached: Address::NULL,
        })
    }

    /// Every region, whichever areas have been taken.
    pub fn all(&self) -> impl Iterator<Item = Result<Region, Error>> {
        (0..self.indices.end).map(|index| self.region(index))
    }

    /// Whether objects are being copied although the VM is not paused.
    pub fn is_evacuating(&self) -> Result<bool, Error> {
        for region in self.all().take_while(|_| !self.is_g1) {
            if region?.role == Role::Evacuating {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn next_area(&mut self) -> Result<Option<Area>, Error> {
        if let Some(pending) = self.pending.take() {
            return Ok(Some(pending));
        }
        while let Some(index) = self.indices.next() {
            let region = self.region(index)?;
            let Region { role, mut span, .. } = region;
            let (limit, contents) = match role {
                _ if span.is_empty() => continue,
                Role::Empty => continue,
                Role::Young | Role::Archived => (span.start, Contents::Objects),
                Role::Old | Role::Evacuating => self.garbage.within(self.vm, &region)?,
                Role::StartsHumongous | Role::ContinuesHumongous => {
                    span.end = self.humongous_end(span)?;
                    (span.end, Contents::Humongous)
                }
            };
            if span.start < self.reached {
                return Err(Error::Damaged(self.table));
            }
            self.reached = span.end;
            // Shenandoah allocates in any region, and JDK 8's G1 does not say which are young.
            let is_reused = role == Role::Young || !self.is_g1 || self.config.g1_type().is_err();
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
            match self.region(self.indices.start)? {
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

    fn region(&self, index: u64) -> Result<Region, Error> {
        let (vm, config) = (self.vm, self.config);
        let region = vm.pointer_in(self.table, index)?;
        if region.is_null() {
            return Ok(Region { index, record: region, role: Role::Empty, span: Span::default() });
        }
        let (bottom, top) = match self.is_g1 {
            // Up to JDK 11 a region is a kind of space.
            true => (config.g1_bottom().or(config.bottom())?, config.g1_top()?),
            false => (config.shenandoah_bottom()?, config.shenandoah_top()?),
        };
        let span = Span::new(vm.pointer(region + bottom)?, vm.pointer(region + top)?);
        if span.end < span.start {
            return Err(Error::Damaged(region));
        }
        let role =
            if self.is_g1 { self.g1_role(region, span) } else { self.shenandoah_role(region) };
        Ok(Region { index, record: region, role: role?, span })
    }

    fn g1_role(&self, region: Address, span: Span) -> Result<Role, Error> {
        let config = self.config;
        let Ok(offset) = config.g1_type() else {
            let spans_several = span.len() > config.g1_region_bytes()?;
            return Ok(if spans_several { Role::StartsHumongous } else { Role::Old });
        };
        Ok(match u64::from(self.vm.memory().load::<u32>(region + offset + config.g1_tag()?)?) {
            tag if tag == config.g1_starts_humongous()? => Role::StartsHumongous,
            tag if tag == config.g1_continues_humongous()? => Role::ContinuesHumongous,
            tag if tag & config.g1_young_mask()? != 0 => Role::Young,
            tag if tag & config.g1_archive_mask().unwrap_or(0) != 0 => Role::Archived,
            _ => Role::Old,
        })
    }

    fn shenandoah_role(&self, region: Address) -> Result<Role, Error> {
        let config = self.config;
        let state = u64::from(self.vm.memory().load::<u32>(region + config.shenandoah_state()?)?);
        let roles = [
            (config.shenandoah_humongous()?, Role::StartsHumongous),
            (config.shenandoah_pinned_humongous()?, Role::StartsHumongous),
            (config.shenandoah_continues()?, Role::ContinuesHumongous),
            (config.shenandoah_evacuating()?, Role::Evacuating),
            (config.shenandoah_pinned_evacuating()?, Role::Evacuating),
            (config.shenandoah_trash()?, Role::Empty),
        ];
        Ok(roles.into_iter().find(|&(known, _)| known == state).map_or(Role::Old, |(_, role)| role))
    }
}
