//! Where the running code's stack is, and how deep it has gone.

use core::arch::asm;
use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How far above `%sp` a frame starts.
pub(super) const STACK_BIAS: usize = if cfg!(cpu = "v9") { 2047 } else { 0 };
/// The room that each frame has for its window and for its callee's arguments.
pub(super) const MINIMAL_FRAME: usize = if cfg!(cpu = "v9") { 176 } else { 96 };
/// How far below its stack a frame can reach. LLVM keeps a frame's size in an `i32`.
pub(super) const REACH: usize = 2 << 30;

const PAINT: u32 = 0x5354_a5a5;

/// The stack's bottom and top. Start-up sets them, and so does each [`Landing`](super::Landing).
pub(super) static BOUNDS: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];

pub(super) fn bounds() -> Range<usize> {
    BOUNDS[0].load(Relaxed)..BOUNDS[1].load(Relaxed)
}

/// Whether this value of `%sp` lies below the stack.
pub(super) fn has_overflowed(stack_pointer: usize) -> bool {
    bounds().start.wrapping_sub(STACK_BIAS + 1).wrapping_sub(stack_pointer) < REACH
}

/// The calling function's `%sp`.
#[inline(always)]
pub fn stack_pointer() -> usize {
    let value;
    // SAFETY: it only reads a register.
    unsafe { asm!("mov %sp, {}", out(reg) value, options(nomem, preserves_flags)) };
    value
}

/// Marks the part of the stack that is not in use, for [`deepest_stack_use`].
#[inline(never)]
pub fn paint_stack() {
    let (stack, frame) = (bounds(), stack_pointer() + STACK_BIAS);
    // On a stack that the runtime does not know, it paints nothing.
    let words = if stack.contains(&frame) { (frame - stack.start) / 4 } else { 0 };
    // SAFETY: nothing lives below the stack pointer, and the loop calls nothing.
    unsafe {
        asm!(
            "ba 3f",
            " nop",
            "2: st {paint}, [{at} - 4]",
            "3: subcc {words}, 1, {words}",
            "bcc 2b",
            " add {at}, 4, {at}",
            at = inout(reg) stack.start => _,
            words = inout(reg) words => _,
            paint = in(reg) PAINT,
            options(nostack),
        );
    }
}

/// The most bytes of stack that have been in use since [`paint_stack`].
pub fn deepest_stack_use() -> usize {
    let Range { start: bottom, end: top } = bounds();
    let is_painted = |at: &usize| {
        let word: u32;
        // SAFETY: the word is in the stack, which is mapped, and reading it changes nothing.
        unsafe { asm!("ld [{}], {}", in(reg) *at, out(reg) word, options(nostack, readonly)) };
        word == PAINT
    };
    top - (bottom..top).step_by(4).find(|at| !is_painted(at)).unwrap_or(top)
}
