//! Making spare RAM into code.

use super::cpu::{CODE_PAGE, MAX_CODE_PAGES, add_code_pages, make_executable};
use super::interrupts;
use core::fmt;

/// Why [`map_code`] has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapCodeError {
    /// The memory does not hold this many bytes of whole pages.
    NoRoom(usize),
    /// The MMU cannot hold any more code.
    TooMuchCode,
}

impl fmt::Display for MapCodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoRoom(bytes) => {
                write!(f, "the code needs {} MB of free memory in whole pages", bytes >> 20)
            }
            Self::TooMuchCode => {
                write!(f, "at most {} MB of RAM can be code", (MAX_CODE_PAGES * CODE_PAGE) >> 20)
            }
        }
    }
}

impl core::error::Error for MapCodeError {}

/// Copies `code` into whole pages of 4 MB, and makes those executable and read-only for good.
///
/// The pages are the last ones in `memory`, which keeps what lies before them. All calls together may
/// take 64 MB. [`Machine::load_compiled`](crate::exec::Machine::load_compiled) has an example.
///
/// # Safety
///
/// `code` is trusted as the firmware itself is. `memory` is from
/// [`take_free_memory`](super::take_free_memory).
pub unsafe fn map_code(
    memory: &mut &'static mut [u8],
    code: &[u8],
) -> Result<&'static [u8], MapCodeError> {
    let (bytes, bounds) = (code.len().next_multiple_of(CODE_PAGE), memory.as_ptr_range());
    let start = (bounds.end.addr() / CODE_PAGE * CODE_PAGE).checked_sub(bytes);
    let kept = start.and_then(|start| start.checked_sub(bounds.start.addr()));
    let pages = kept.and_then(|kept| memory.split_off_mut(kept..));
    let copy = &mut pages.ok_or(MapCodeError::NoRoom(bytes))?[..code.len()];
    copy.copy_from_slice(code);
    let pages = || copy.as_ptr().addr()..copy.as_ptr().addr() + bytes;
    // SAFETY: the pages are RAM, and have been taken from their owner for good.
    let map = || unsafe { make_executable(pages()) };
    let is_mapped = interrupts::free(|| add_code_pages(pages(), map));
    if is_mapped { Ok(copy) } else { Err(MapCodeError::TooMuchCode) }
}
