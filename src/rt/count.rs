//! Counting instructions under QEMU.

use super::board::{self, Board, board};
use super::timer;

/// The runner's `-icount shift=10` makes an instruction take this long.
const NANOSECONDS_PER_INSTRUCTION: u64 = 1024;

/// Whether the firmware runs under `hotcore qemu --icount`, where [`count_instructions`] is exact.
pub fn can_count_instructions() -> bool {
    board::has("icount")
}

/// Calls `work`, and returns its result and the number of instructions that it ran.
///
/// The count is exact under `hotcore qemu --icount`, and meaningless otherwise. It includes any
/// traps, and the few instructions that fetch the closure's captures and keep its result.
pub fn count_instructions<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let (result, count) = measure(work);
    (result, count.saturating_sub(measure(|| ()).1))
}

fn measure<T>(work: impl FnOnce() -> T) -> (T, u64) {
    // Out of line, or the compiler would schedule the caller's instructions between the reads.
    #[inline(never)]
    fn between_ticks<T>(work: impl FnOnce() -> T) -> (u64, T, u64) {
        (board().ticks(), core::hint::black_box(work()), board().ticks())
    }
    let (start, result, end) = between_ticks(work);
    let nanoseconds = timer::duration_of(end - start).as_nanos() as u64;
    (result, (nanoseconds + NANOSECONDS_PER_INSTRUCTION / 2) / NANOSECONDS_PER_INSTRUCTION)
}
