//! Claims RAM from the PROM, in whole large pages from wherever it has any, and reads the image.

use super::client::{Instance, Node, number};
use crate::rt::cpu::{self, LARGE_PAGE, prom};
use core::ffi::CStr;
use core::ops::Range;

const SMALL_PAGE: usize = 8192;
/// Sun's PROMs keep the addresses from here up to 4 GB.
const PROM_SPACE: usize = 0xf000_0000;
/// What stays free for the PROM's own drivers.
const PROM_RAM: usize = 1 << 20;
/// The most entries of `available` that are read.
const MAX_RANGES: usize = 64;

unsafe extern "C" {
    static __ram_start: u8;
    static __stack_top: u8;
    static __text_start: u8;
    static __constants_end: u8;
    static __read_only_end: u8;
    static __bss_start: u8;
    static __firmware_end: u8;
}

macro_rules! symbol {
    ($name:ident) => {
        (&raw const $name).addr()
    };
}

/// The PROM's two allocators, of physical and of virtual addresses.
pub struct Memory {
    physical: Instance,
    mmu: Instance,
}

impl Memory {
    pub fn new(chosen: Node) -> Option<Self> {
        Some(Self { physical: chosen.instance(c"memory")?, mmu: chosen.instance(c"mmu")? })
    }

    /// Backs addresses from `__ram_start` up with free RAM, and returns where they end.
    ///
    /// # Safety
    ///
    /// The PROM's mappings are still in force.
    pub unsafe fn claim(&self) -> Result<usize, &'static str> {
        let mut buffer = [0; 16 * MAX_RANGES];
        let list = Node::at(c"/memory").and_then(|it| it.property(c"available", &mut buffer));
        let free = list.ok_or("the PROM lists no free memory")?.chunks_exact(16).map(|entry| {
            let [start, size] = [&entry[..8], &entry[8..]].map(|it| number(it) as usize);
            start..start.saturating_add(size)
        });
        let mut budget = free.clone().map(|it| it.len()).sum::<usize>().saturating_sub(PROM_RAM);

        let mut end = self.keep_loaded_pages(symbol!(__ram_start));
        for range in free {
            let start = range.start.next_multiple_of(LARGE_PAGE);
            let bytes = range.end.saturating_sub(start).min(budget).min(PROM_SPACE - end);
            let pages = start..start + bytes / LARGE_PAGE * LARGE_PAGE;
            if pages.is_empty() || !self.claim_physical(&pages) {
                continue;
            }
            budget -= pages.len();
            for page in pages.step_by(LARGE_PAGE) {
                if end < PROM_SPACE {
                    // SAFETY: the page has just been claimed.
                    unsafe { cpu::place_page(end, page as u64) };
                    end = self.keep_loaded_pages(end + LARGE_PAGE);
                }
            }
        }
        if end < symbol!(__firmware_end) {
            return Err("the PROM has too little free memory for the firmware");
        }
        let gaps = [
            symbol!(__ram_start)..symbol!(__text_start),
            symbol!(__constants_end).next_multiple_of(SMALL_PAGE)..symbol!(__read_only_end),
            symbol!(__firmware_end)..end,
        ];
        match gaps.iter().all(|gap| gap.is_empty() || self.claim_virtual(gap)) {
            true => Ok(end),
            false => Err("the PROM uses some of the firmware's addresses; raise __ram_start"),
        }
    }

    /// Leaves pages from `page` up where they are, while the PROM has loaded them whole and aligned.
    /// The result is the first that needs a place.
    fn keep_loaded_pages(&self, mut page: usize) -> usize {
        let segments = [
            symbol!(__text_start)..symbol!(__constants_end),
            symbol!(__read_only_end)..symbol!(__firmware_end),
        ];
        const LAST: usize = LARGE_PAGE - SMALL_PAGE;
        while segments.iter().any(|it| it.start <= page && page + LARGE_PAGE <= it.end)
            && let Some(physical) = self.translate(page).filter(|it| it % LARGE_PAGE == 0)
            && self.translate(page + LAST) == Some(physical + LAST)
        {
            // SAFETY: the PROM has claimed the page for the firmware.
            unsafe { cpu::place_page(page, physical as u64) };
            page += LARGE_PAGE;
        }
        page
    }

    fn translate(&self, address: usize) -> Option<usize> {
        // SAFETY: it changes nothing.
        let [_, is_mapped, _mode, high, low] =
            unsafe { self.mmu.method(c"translate", &[address]) }?;
        (is_mapped != 0).then_some(high << 32 | low)
    }

    fn claim_physical(&self, range: &Range<usize>) -> bool {
        let [high, low] = cells(range.start);
        // SAFETY: it only changes the PROM's lists.
        let base = unsafe { self.physical.method(c"claim", &[0, range.len(), high, low]) };
        base.is_some_and(|[_, high, low]| high << 32 | low == range.start)
    }

    fn claim_virtual(&self, range: &Range<usize>) -> bool {
        // SAFETY: likewise.
        let base = unsafe { self.mmu.method(c"claim", &[0, range.len(), range.start]) };
        base.is_some_and(|[_, base]| base == range.start)
    }

    /// Reads a file to the start of the RAM above the firmware. The interface cannot tell its size.
    ///
    /// # Safety
    ///
    /// [`claim`](Self::claim) has returned `ram_end`, and the PROM's mappings are still in force.
    pub unsafe fn load(&self, path: &CStr, ram_end: usize) -> Result<Range<usize>, &'static str> {
        const USUAL_MODE: usize = usize::MAX;
        let file = Instance::open(path).ok_or("the PROM cannot open the image")?;
        let (mut image, mut mapped) =
            (symbol!(__firmware_end)..symbol!(__firmware_end), symbol!(__firmware_end));
        loop {
            if image.end == ram_end {
                return Err("the image does not fit in the RAM that the PROM has free");
            }
            if image.end == mapped {
                let bytes = LARGE_PAGE - mapped % LARGE_PAGE;
                let [high, low] = cells(cpu::physical_in_ram(mapped) as usize);
                // SAFETY: both kinds of address have been claimed, and nothing uses them.
                unsafe { self.mmu.method::<1>(c"map", &[USUAL_MODE, bytes, mapped, high, low]) }
                    .ok_or("the PROM cannot map memory for the image")?;
                mapped += bytes;
            }
            // SAFETY: that much has been mapped.
            match unsafe { file.read(image.end, mapped - image.end) } {
                None => return Err("the PROM cannot read the image"),
                Some(0) => break,
                Some(count) => image.end += count,
            }
        }
        file.close();
        Ok(image)
    }
}

/// A physical address as the PROM takes it.
fn cells(physical: usize) -> [usize; 2] {
    [physical >> 32, physical & 0xffff_ffff]
}

/// Copies the firmware to the pages that were claimed for it, and goes on there.
///
/// # Safety
///
/// [`Memory::claim`] has succeeded.
pub unsafe fn move_in() -> ! {
    let (code, data) = (symbol!(__text_start), symbol!(__read_only_end));
    // SAFETY: the caller's promise, and nothing comes between the copy and the jump.
    unsafe {
        prom::copy_to_own_pages(code..symbol!(__constants_end));
        prom::copy_to_own_pages(data..symbol!(__bss_start));
        prom::enter_copy(code, data, symbol!(__stack_top) / LARGE_PAGE * LARGE_PAGE)
    }
}
