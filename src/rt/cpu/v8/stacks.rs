//! Guards for further stacks.
//!
//! With an MMU, a stack is used through a mapping of its own, with a wide hole below it. Without,
//! a margin takes the frames that come between two of the window handler's checks.

use super::memory::{FURTHER_STACKS, physical_address};
use super::mmu::{self, Access, PAGE, TABLE};
use super::psr::uninterrupted;
use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub const STACK_ALIGN: usize = PAGE;

const HOLE: usize = 4 << 20;
/// What one table of the third level maps.
const SEGMENT: usize = 256 << 10;

/// How much of [`FURTHER_STACKS`] is taken. It changes only with interrupts off.
static USED: AtomicUsize = AtomicUsize::new(0);

/// How much more than its own bytes a stack needs: the room for its tables, or its margin.
pub fn guard_bytes(stack_bytes: usize) -> usize {
    // The two together are less than twice the stack.
    margin_in(stack_bytes.saturating_mul(2))
}

fn margin_in(bytes: usize) -> usize {
    let tables = bytes / SEGMENT + bytes / (64 * SEGMENT) + 3;
    (tables * TABLE).next_multiple_of(PAGE)
}

/// Makes a stack of whole pages, and returns its bounds. `None` if there are too many.
pub fn guard_stack(memory: &'static mut [u8]) -> Option<Range<usize>> {
    let (margin, stack) = memory.split_at_mut_checked(margin_in(memory.len()))?;
    let [mut tables, stack] = [margin, stack].map(|part| {
        let start = part.as_mut_ptr().expose_provenance();
        start..start + part.len()
    });
    if !mmu::is_on() {
        return Some(stack);
    }
    // The MMU reads its tables by their physical address.
    physical_address(tables.start).filter(|&physical| physical == tables.start as u64)?;
    uninterrupted(|| {
        let offset = USED.load(Relaxed) + HOLE;
        let used = Some(offset + stack.len().next_multiple_of(SEGMENT));
        USED.store(used.filter(|&used| used <= FURTHER_STACKS.len())?, Relaxed);
        let bottom = FURTHER_STACKS.start + offset;
        let top = bottom + stack.len() / PAGE * PAGE;
        // SAFETY: the addresses were unmapped, and the memory has been given up for good.
        let is_mapped = unsafe { mmu::map(bottom, top, stack.start, Access::Data, &mut tables) };
        mmu::flush();
        is_mapped.then_some(bottom..top)
    })
}
