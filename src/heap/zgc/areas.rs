//! Cutting ZGC's pages into areas.

use super::cycle::{Cycle, Phase};
use super::page::{Page, Pages, Size};
use crate::heap::area::Contents;
use crate::heap::load_order::LoadOrder;
use crate::heap::{Area, HeapConfig};
use crate::memory::Span;
use crate::oops::{Backing, Error, Vm, Zgc};

/// The areas of ZGC's pages, by address.
pub(in crate::heap) struct PageAreas<'a, M> {
    vm: &'a Vm<'a, M>,
    zgc: &'a Zgc,
    pages: Pages<'a, M>,
    cycles: [Cycle; 2],
    /// Set if dead objects are to be told from the rest.
    config: Option<&'a HeapConfig>,
    /// The order of loading, once a page has needed it.
    order: Option<Option<LoadOrder>>,
    /// What is left of a page whose objects do not lie back to back.
    padded: Option<(Area, Page)>,
}

impl<'a, M: Backing> PageAreas<'a, M> {
    pub fn new(vm: &'a Vm<'a, M>, zgc: &'a Zgc) -> Result<Self, Error> {
        let [young, old] = zgc.generations.map(|it| Cycle::of(&it, vm.memory()));
        let (pages, cycles) = (Pages::new(vm, zgc), [young?, old?]);
        Ok(Self { vm, zgc, pages, cycles, config: None, order: None, padded: None })
    }

    /// Has it read the marks, which a caller that wants only the spans can do without.
    pub const fn find_garbage(&mut self, config: &'a HeapConfig) {
        self.config = Some(config);
    }

    /// Whether the young generation, or the only one, is being marked. The old one may be for minutes.
    pub fn is_marking(&self) -> bool {
        self.cycles[0].phase == Phase::Marking
    }

    /// Whether a page's objects are being moved, or are still to be.
    pub fn is_relocating(&self) -> Result<bool, Error> {
        let (zgc, memory) = (self.zgc, self.vm.memory());
        let mut pages = Pages::new(self.vm, zgc);
        while let Some(page) = pages.next_page()? {
            for (index, (generation, cycle)) in zgc.generations.iter().zip(self.cycles).enumerate()
            {
                // A record outlasts its page, so a newer page may be in that one's place. But a page
                // that is compacted in place passes for a newer one from the start.
                if cycle.phase == Phase::Relocated
                    && let Some(record) = zgc.record_of(memory, generation, page.span.start)?
                    && ((index == page.generation && page.cycle < cycle.number)
                        || zgc.forwarding.is_in_use(memory, record)?)
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    pub fn next_area(&mut self) -> Result<Option<Area>, Error> {
        loop {
            if let Some((rest, page)) = self.padded.take().filter(|it| !it.0.span.is_empty()) {
                return Ok(Some(self.first_object(rest, page)));
            }
            let Some(page) = self.pages.next_page()? else { return Ok(None) };
            match self.area_of(&page)? {
                None => {}
                Some(area @ Area { contents: Contents::Marked(_), .. }) => return Ok(Some(area)),
                Some(area) if page.size == Size::Small => return Ok(Some(area)),
                Some(area) => self.padded = Some((area, page)),
            }
        }
    }

    /// The used part of a page, unless all of that is dead.
    fn area_of(&mut self, page: &Page) -> Result<Option<Area>, Error> {
        let (area, cycle) = (Area::from(page.span), self.cycles[page.generation]);
        let Some(config) = self.config else { return Ok(Some(area)) };
        let (is_current, is_marking) = (page.cycle == cycle.number, cycle.phase == Phase::Marking);
        if is_current && page.is_new {
            return Ok(Some(Area { is_reused: true, ..area }));
        }
        if page.cycle < cycle.number && !is_marking {
            if page.marked_in(self.vm.memory())? != cycle.number {
                // Such a page is freed before the first object moves.
                if cycle.phase == Phase::Marked {
                    return Ok(None);
                }
            } else if page.is_all_live(self.vm.memory()) {
                return Ok(Some(area));
            } else if let Some(marks) = page.marks(self.vm) {
                return Ok(Some(Area { contents: Contents::Marked(marks), ..area }));
            }
        }
        // A young page that stays in place loses its marks, and keeps its dead objects. A marking
        // under way has wiped marks too, and what those had found dead must not come back.
        let order = self.order.get_or_insert_with(|| LoadOrder::of(self.vm, config));
        let order = order.filter(|order| order.has_gap() || !is_current);
        let contents = order.map_or(Contents::Garbage, Contents::Orphans);
        // A thread may have claimed part of a page just before the marking began.
        let is_reused = is_marking && page.is_new && page.cycle.wrapping_add(1) == cycle.number;
        Ok(Some(Area { contents, is_reused, ..area }))
    }

    /// Takes the first object off `rest`. If none is there, the walk is left to account for all of it.
    fn first_object(&mut self, rest: Area, page: Page) -> Area {
        let Span { start, end } = rest.span;
        let size = self.vm.object(start).and_then(|object| object.size());
        let Some(size) = size.ok().filter(|size| (1..=rest.span.len()).contains(size)) else {
            return rest;
        };
        if page.size == Size::Medium {
            let next = (start + size.next_multiple_of(page.alignment)).min(end);
            self.padded = Some((Area { span: Span::new(next, end), ..rest }, page));
        }
        Area { span: Span::sized(start, size), ..rest }
    }
}
