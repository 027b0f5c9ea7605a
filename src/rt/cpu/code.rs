//! Which memory is code: the firmware's own, and pages of RAM that have been made so.

use core::hint::black_box;
use core::ops::Range;
use core::sync::atomic::{AtomicU16, Ordering::Relaxed};

pub const CODE_PAGE: usize = 4 << 20;
pub const MAX_CODE_PAGES: usize = 16;

/// The number of each page of RAM that is code, and then zeros.
static PAGES: [AtomicU16; MAX_CODE_PAGES] = [const { AtomicU16::new(0) }; _];

unsafe extern "C" {
    static __text_start: u8;
    static __text_end: u8;
}

/// Whether an instruction at this address can run, and so can be read.
#[inline(never)]
pub fn is_code(address: usize) -> bool {
    let text = (&raw const __text_start).addr()..(&raw const __text_end).addr();
    // Knowing the length, the compiler would unroll the loop in every firmware.
    let mut pages =
        black_box(&PAGES[..]).iter().map(|it| it.load(Relaxed) as usize).take_while(|&it| it != 0);
    address.is_multiple_of(4)
        && (text.contains(&address) || pages.any(|page| page == address / CODE_PAGE))
}

/// Counts these whole pages as code, unless there are too many or `map` fails. Interrupts must be off.
pub fn add_code_pages(pages: Range<usize>, map: impl FnOnce() -> bool) -> bool {
    let free = PAGES.iter().skip_while(|it| it.load(Relaxed) != 0);
    let fits = free.clone().count() >= pages.len() / CODE_PAGE && map();
    for (slot, page) in free.zip(pages.step_by(CODE_PAGE)).filter(|_| fits) {
        slot.store((page / CODE_PAGE) as u16, Relaxed);
    }
    fits
}
