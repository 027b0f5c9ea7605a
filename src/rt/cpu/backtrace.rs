//! The chain of calls, from the register windows and then the stack. Any of it may be garbage.

use super::code::is_code;
use super::stack::{self, STACK_BIAS};
use core::mem::MaybeUninit;
use core::ptr;

/// The offsets of `%fp` and `%i7` in a spilled window, and its size.
const SAVED_FP: usize = 14 * size_of::<usize>();
const SAVED_CALLER: usize = 15 * size_of::<usize>();
const WINDOW_SIZE: usize = 16 * size_of::<usize>();

/// What the trap's assembly copies from the register windows.
pub(super) struct Windows {
    /// `%o7`: the call to a function with no window of its own, or else stale.
    pub last_call: usize,
    /// How many of `callers` are set.
    pub live: usize,
    /// Each live window's `%i7`, from the newest.
    pub callers: [MaybeUninit<usize>; 32],
    /// The oldest live window's `%fp`.
    pub spilled: usize,
}

impl Windows {
    pub(super) fn backtrace(&self, pc: usize, mut visit: impl FnMut(usize)) {
        visit(pc);
        if is_leaf_call(self.last_call, pc) {
            visit(self.last_call);
        }
        for caller in self.callers.iter().take(self.live) {
            // SAFETY: the assembly has set the first `live`.
            let caller = unsafe { caller.assume_init() };
            if is_code(caller) {
                visit(caller);
            }
        }
        // Frames must ascend, so a cycle ends the walk.
        let stack = stack::bounds();
        let (mut floor, last) = (stack.start, stack.end.saturating_sub(WINDOW_SIZE));
        let mut frame = self.spilled.wrapping_add(STACK_BIAS);
        while frame.is_multiple_of(8) && floor <= frame && frame <= last {
            // SAFETY: the window is aligned and inside the stack.
            let (caller, fp) = unsafe { (read(frame + SAVED_CALLER), read(frame + SAVED_FP)) };
            if !is_code(caller) {
                break;
            }
            visit(caller);
            (floor, frame) = (frame + WINDOW_SIZE, usize::wrapping_add(fp, STACK_BIAS));
        }
    }
}

fn instruction_at(address: usize) -> Option<u32> {
    // SAFETY: the address is aligned and inside the code, which is readable.
    is_code(address).then(|| unsafe { read(address) })
}

/// Whether `call` led to `pc` with no `save` on the way, so that no window records it.
fn is_leaf_call(call: usize, pc: usize) -> bool {
    const CALL: u32 = 1;
    const OPCODE: u32 = 0xc1f8_0000;
    const SAVE: u32 = 0x81e0_0000;
    let Some(instruction) = instruction_at(call) else { return false };
    if !is_code(pc) {
        return true;
    }
    let mut address = call.wrapping_add_signed((instruction << 2) as i32 as isize);
    while address < pc && instruction_at(address).is_some_and(|word| word & OPCODE != SAVE) {
        address += 4;
    }
    instruction >> 30 == CALL && address == pc
}

/// # Safety
///
/// `address` must be aligned and mapped.
unsafe fn read<T>(address: usize) -> T {
    // SAFETY: the caller's promise.
    unsafe { ptr::with_exposed_provenance::<T>(address).read_volatile() }
}
