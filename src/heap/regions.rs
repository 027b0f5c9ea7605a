//! The collectors whose heaps are a table of regions: G1 and Shenandoah.

use super::{Collector, HeapConfig};
use crate::memory::{Address, Memory, Span};
use crate::oops::{Backing, Error, Vm};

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

/// A collector's table of regions.
pub(super) struct Regions<'a, M> {
    pub vm: &'a Vm<'a, M>,
    pub config: &'a HeapConfig,
    pub is_g1: bool,
    pub table: Address,
    pub count: u64,
}

impl<'a, M: Backing> Regions<'a, M> {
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
        Ok(Self { vm, config, is_g1, table, count })
    }

    pub fn all(&self) -> impl Iterator<Item = Result<Region, Error>> {
        (0..self.count).map(|index| self.region(index))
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

    pub fn region(&self, index: u64) -> Result<Region, Error> {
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
