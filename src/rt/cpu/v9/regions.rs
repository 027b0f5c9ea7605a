//! What the MMU maps beside plain RAM: devices, further stacks, and RAM that has become code.
//!
//! They are a list in a locked page, which `tlb_miss.s` searches from the newest.

use super::ram::{self, LARGE_PAGE, MIRROR, MIRROR_BITS};
use crate::rt::cpu::stack::REACH;
use crate::rt::cpu::without_interrupts;
use core::arch::asm;
use core::ops::Range;
use core::sync::atomic::{AtomicPtr, AtomicUsize, Ordering::Relaxed};
use core::{iter, ptr};

const SMALL_PAGE: usize = 8192;
pub const STACK_ALIGN: usize = SMALL_PAGE;

// The flags of a TLB entry. Each page is valid and privileged.
const SMALL: usize = 4 << 61;
const LARGE: usize = 7 << 61;
/// One of the bits that are left to software.
pub(super) const EXECUTABLE: usize = 0x100;
const STACK: usize = SMALL | 0x36;
const CODE: usize = LARGE | 0x34 | EXECUTABLE;
/// Uncached, and with side effects.
const DEVICE: usize = LARGE | 0x0e;

/// Each device is mapped at its physical address. These are above the mirror, and below the hole in
/// an UltraSPARC I's addresses.
const DEVICE_SPACE: Range<usize> = MIRROR + (1 << MIRROR_BITS)..1 << 43;
/// Further stacks lie above that hole, each with a guard that no frame can jump.
const STACK_SPACE: usize = usize::MAX << 43;

const CAPACITY: usize = 128;

#[derive(Debug)]
pub struct Region {
    pub(super) start: AtomicUsize,
    pub(super) size: AtomicUsize,
    /// What `start` stands for: an address in plain RAM, or a device's physical one.
    pub(super) target: AtomicUsize,
    pub(super) flags: AtomicUsize,
    pub(super) next: AtomicPtr<Region>,
}

#[unsafe(link_section = ".data.locked.newest")]
pub(super) static NEWEST: AtomicPtr<Region> = AtomicPtr::new(ptr::null_mut());

impl Region {
    /// A board's own devices, in whole large pages. It must be a static in a `.data.locked` section.
    pub const fn devices(pages: Range<usize>) -> Self {
        Self {
            start: AtomicUsize::new(pages.start),
            size: AtomicUsize::new(pages.end - pages.start),
            target: AtomicUsize::new(pages.start),
            flags: AtomicUsize::new(DEVICE),
            next: AtomicPtr::new(ptr::null_mut()),
        }
    }

    /// Maps the region for good.
    ///
    /// # Safety
    ///
    /// Interrupts are off, and what it maps is its caller's.
    pub unsafe fn publish(&'static self) {
        // A firmware that starts again finds its `.data` as it left it.
        if regions().all(|it| !ptr::eq(it, self)) {
            self.next.store(NEWEST.load(Relaxed), Relaxed);
            // SAFETY: a barrier to the compiler, since the next access may already miss.
            unsafe { asm!("") };
            NEWEST.store(ptr::from_ref(self).cast_mut(), Relaxed);
            // SAFETY: likewise.
            unsafe { asm!("") };
        }
    }

    fn range(&self) -> Range<usize> {
        self.start.load(Relaxed)..self.start.load(Relaxed) + self.size.load(Relaxed)
    }
}

fn regions() -> impl Iterator<Item = &'static Region> {
    // SAFETY: each link is null or came from a `&'static Region`.
    let follow = |link: &AtomicPtr<Region>| unsafe { link.load(Relaxed).as_ref() };
    iter::successors(follow(&NEWEST), move |region| follow(&region.next))
}

/// Whether there was room for another region.
///
/// # Safety
///
/// As for [`Region::publish`].
unsafe fn add(addresses: Range<usize>, target: usize, flags: usize) -> bool {
    #[unsafe(link_section = ".data.locked.regions")]
    static POOL: [Region; CAPACITY] = [const { Region::devices(0..0) }; _];
    let Some(region) = POOL.iter().find(|it| it.size.load(Relaxed) == 0) else { return false };
    region.start.store(addresses.start, Relaxed);
    region.size.store(addresses.len(), Relaxed);
    region.target.store(target, Relaxed);
    region.flags.store(flags, Relaxed);
    // SAFETY: the caller's promise.
    unsafe { region.publish() };
    true
}

/// Maps device memory, and returns its address. `None` if it cannot be, or there is no room.
///
/// # Safety
///
/// There is no RAM there.
pub unsafe fn map_device(physical: u64, bytes: usize) -> Option<usize> {
    let (start, end) = (physical as usize, (physical as usize).checked_add(bytes)?);
    let pages = start / LARGE_PAGE * LARGE_PAGE..end.checked_next_multiple_of(LARGE_PAGE)?;
    let is_within = |outer: Range<usize>| outer.start <= pages.start && pages.end <= outer.end;
    let is_mapped = is_within(DEVICE_SPACE)
        && without_interrupts(|| {
            // SAFETY: the caller's promise.
            regions().any(|it| is_within(it.range()))
                || unsafe { add(pages.clone(), pages.start, DEVICE) }
        });
    is_mapped.then_some(start)
}

/// Maps whole small pages of RAM a second time, above a guard, and returns their new addresses.
pub fn guard_stack(memory: &'static mut [u8]) -> Option<Range<usize>> {
    let target = in_ram(memory.as_mut_ptr().expose_provenance());
    without_interrupts(|| {
        let last_end = regions().map(|it| it.range().end).fold(STACK_SPACE, usize::max);
        // Both addresses agree in their low bits, and so in the data cache's index.
        let start = (last_end + REACH).next_multiple_of(LARGE_PAGE) + target % LARGE_PAGE;
        let stack = start..start + memory.len();
        // SAFETY: the memory has been given away, and nothing is mapped at the new addresses.
        unsafe { add(stack.clone(), target, STACK) }.then_some(stack)
    })
}

/// Makes whole large pages of RAM executable and read-only, in the mirror too, if there is room.
///
/// # Safety
///
/// Nothing will write to them again. Interrupts are off.
pub unsafe fn make_executable(pages: Range<usize>) -> bool {
    // SAFETY: the caller's promise.
    let has_room = unsafe { add(pages.clone(), pages.start, CODE) };
    for page in pages.step_by(LARGE_PAGE) {
        // SAFETY: it forgets the writable entries. No code has run from these pages since start-up
        // emptied the instruction cache, so one `flush` is enough: it waits for the stores.
        unsafe {
            asm!(
                "stxa %g0, [{page}] 0x5f",
                "stxa %g0, [{mirrored}] 0x5f",
                "ba,pt %xcc, 2f",
                " membar #Sync",
                "2: flush {page}",
                page = in(reg) page,
                mirrored = in(reg) MIRROR + page,
                options(nostack, preserves_flags),
            );
        }
    }
    has_room
}

/// The address in plain RAM of a byte that may be named through the mirror or a further stack.
pub(super) fn in_ram(address: usize) -> usize {
    match address.wrapping_sub(MIRROR) {
        unmirrored if unmirrored >> MIRROR_BITS == 0 => unmirrored,
        _ if address < STACK_SPACE => address,
        _ => regions()
            .find(|it| it.range().contains(&address))
            .map_or(address, |it| it.target.load(Relaxed) + (address - it.range().start)),
    }
}

/// The physical address of a byte of RAM.
pub fn physical_address(address: usize) -> Option<u64> {
    Some(in_ram(address)).filter(|it| ram::ram().contains(it)).map(ram::physical_in_ram)
}
