//! Listing the areas of a collector's heap.

use super::claims::Claims;
use super::marks::ShenandoahMarks;
use super::region_areas::RegionAreas;
use super::regions::Regions;
use super::spaces::{Spaces, spaces};
use super::tlabs::Tlabs;
use super::zgc::PageAreas;
use super::{Area, Collector, HeapConfig, HeapError};
use crate::memory::{Address, Memory, Span};
use crate::oops::{Backing, Error, Vm};

/// Calls `each` with every area, by address.
pub(super) fn list_areas<M: Backing, E: From<HeapError>>(
    vm: &Vm<'_, M>,
    config: &HeapConfig,
    between_objects: &[Address],
    each: impl FnMut(Area) -> Result<(), E>,
) -> Result<(), E> {
    let mut listing = Listing::new(config, vm)?;
    match &mut listing.parts {
        Parts::Spaces(_) => {}
        Parts::Regions(regions) => regions.find_garbage(),
        Parts::Pages(pages) => pages.find_garbage(config),
    }
    let tlabs = Tlabs::new(vm, config, between_objects);
    listing.areas(tlabs, Claims::of(vm, config, between_objects), each)
}

impl HeapConfig {
    /// Calls `each` with every span that holds objects, dead ones too. It reads little of the VM.
    pub fn for_each_used<M: Backing>(
        &self,
        vm: &Vm<'_, M>,
        mut each: impl FnMut(Span),
    ) -> Result<(), HeapError> {
        Listing::new(self, vm)?.areas(Tlabs::new(vm, self, &[]), Claims::default(), |area| {
            each(area.span);
            Ok(())
        })
    }

    /// Whether the collector is moving objects, or has wiped the marks that say which are dead.
    pub fn is_at_work<M: Backing>(&self, vm: &Vm<'_, M>) -> Result<bool, HeapError> {
        let is_marking = || ShenandoahMarks::find(vm, self).is_some_and(|marks| marks.is_marking);
        Ok(match Listing::new(self, vm)? {
            Listing { collecting: true, .. } => true,
            Listing { parts: Parts::Pages(pages), .. } => pages.is_marking(),
            _ => self.use_shenandoah() == Ok(1) && is_marking(),
        })
    }
}

/// A collector's areas, before allocation buffers are cut out.
struct Listing<'a, M> {
    parts: Parts<'a, M>,
    collecting: bool,
}

#[expect(clippy::large_enum_variant, reason = "there is one, and nothing to box it in")]
enum Parts<'a, M> {
    Spaces(<Spaces as IntoIterator>::IntoIter),
    Regions(RegionAreas<'a, M>),
    Pages(PageAreas<'a, M>),
}

impl<'a, M: Backing> Listing<'a, M> {
    fn new(config: &'a HeapConfig, vm: &'a Vm<'a, M>) -> Result<Self, HeapError> {
        let flag = Address::new(config.collected_heap()) + config.is_collecting();
        let (parts, is_evacuating) = match Collector::of(config) {
            Collector::Unknown => return Err(HeapError::Unsupported(Collector::Unknown)),
            Collector::Z => {
                let pages = PageAreas::new(vm, vm.zgc().ok_or(HeapError::UnknownZgc)?)?;
                let is_relocating = pages.is_relocating()?;
                (Parts::Pages(pages), is_relocating)
            }
            collector @ (Collector::G1 | Collector::Shenandoah) => {
                let regions = Regions::new(collector, config, vm)?;
                let is_evacuating = regions.is_evacuating()?;
                (Parts::Regions(RegionAreas::new(regions)), is_evacuating)
            }
            collector => (Parts::Spaces(spaces(collector, config, vm)?.into_iter()), false),
        };
        Ok(Self { parts, collecting: is_evacuating || vm.memory().load::<u8>(flag)? != 0 })
    }

    fn areas<E: From<HeapError>>(
        &mut self,
        mut tlabs: Tlabs<'_, M>,
        claims: Claims,
        mut each: impl FnMut(Area) -> Result<(), E>,
    ) -> Result<(), E> {
        while let Some(mut rest) = self.next().map_err(HeapError::Decode)? {
            rest.collecting = self.collecting;
            rest.may_hold_claim = rest.is_reused && claims.are_possible;
            // What does not fit in eden is allocated in the old space.
            let takes_claims = rest.is_reused || matches!(self.parts, Parts::Spaces(_));
            rest.may_hide_claim = takes_claims && claims.may_hide;
            while !rest.span.is_empty() {
                let piece = tlabs.split(&mut rest).map_err(HeapError::Decode)?;
                if !piece.span.is_empty() {
                    each(piece)?;
                }
            }
        }
        Ok(())
    }

    fn next(&mut self) -> Result<Option<Area>, Error> {
        match &mut self.parts {
            Parts::Spaces(spaces) => Ok(spaces.next()),
            Parts::Regions(regions) => regions.next_area(),
            Parts::Pages(pages) => pages.next_area(),
        }
    }
}
