//! The RAM above the firmware: free memory, with the image at one end.

use super::board::{Board, board};
use super::cpu::spare_ram;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use core::{mem, ptr, slice};

const ALIGNMENT: usize = 8192;

/// The file given to the runner with `--image`, aligned to 8 KB.
pub fn image() -> Option<&'static [u8]> {
    let range = board().image()?;
    let ram = spare_ram();
    assert!(ram.start <= range.start && range.end <= ram.end, "the image lies outside free RAM");
    // SAFETY: the range is RAM outside the firmware, and `take_free_memory` leaves it out.
    Some(unsafe { slice::from_raw_parts(ptr::with_exposed_provenance(range.start), range.len()) })
}

/// The RAM that neither the firmware nor the image uses, aligned to 8 KB. Later calls get none.
pub fn take_free_memory() -> &'static mut [u8] {
    static TAKEN: AtomicBool = AtomicBool::new(false);
    let ram = spare_ram();
    let free = match image().map(<[u8]>::as_ptr_range) {
        None => ram,
        Some(image) if image.start.addr() > ram.start => ram.start..image.start.addr(),
        Some(image) => image.end.addr().next_multiple_of(ALIGNMENT).min(ram.end)..ram.end,
    };
    if TAKEN.swap(true, Relaxed) {
        return &mut [];
    }
    // SAFETY: nothing else uses this RAM, it is handed out once, and RAM always holds some bytes.
    unsafe { slice::from_raw_parts_mut(ptr::with_exposed_provenance_mut(free.start), free.len()) }
}

/// Cuts `count` values, each made by `make`, from the front of `memory`. `None` if they do not fit.
///
/// ```
/// let mut memory: &'static mut [u8] = vec![0; 100].leak();
/// assert_eq!(hotcore::rt::carve(&mut memory, 3, || 7_u64).unwrap(), [7, 7, 7]);
/// assert!(hotcore::rt::carve(&mut memory, 10, || 7_u64).is_none());
/// ```
pub fn carve<T>(
    memory: &mut &'static mut [u8],
    count: usize,
    mut make: impl FnMut() -> T,
) -> Option<&'static mut [T]> {
    let padding = memory.as_ptr().align_offset(mem::align_of::<T>());
    let size = count.checked_mul(mem::size_of::<T>())?.checked_add(padding)?;
    let values = memory.split_off_mut(..size)?[padding..].as_mut_ptr().cast::<T>();
    // SAFETY: the bytes are aligned, hold `count` values and are never seen as bytes again; each
    // value is written before the slice is made.
    unsafe {
        (0..count).for_each(|index| values.add(index).write(make()));
        Some(slice::from_raw_parts_mut(values, count))
    }
}
