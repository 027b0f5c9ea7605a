//! Where the stack is, and how deep it has gone.

use core::arch::asm;
use core::ops::Range;

/// RAM is mapped a second time from here, and the stack pointer stays in this mirror.
///
/// rustc has no stack probes for SPARC. At the stack's physical address a large frame would wrap
/// around 0, where pointers compare wrongly and `memset` does nothing. This is as high as the stack
/// can go and stay within the 32 GB that zero-based compressed pointers reach.
pub(super) const MIRROR: usize = 30 << 30;
/// How much is unmapped below the stack, at least. LLVM keeps a frame's size in an `i32`.
pub(super) const GUARD: usize = 2 << 30;

const PAINT: u64 = 0x5354_4143_4b21_a5a5;
pub(super) const STACK_BIAS: usize = 2047;

unsafe extern "C" {
    static __stack_guard_end: u8;
    static __stack_top: u8;
}

/// The stack's addresses, in the mirror.
pub(super) fn bounds() -> Range<usize> {
    MIRROR + (&raw const __stack_guard_end).addr()..MIRROR + (&raw const __stack_top).addr()
}

/// The physical address of a byte of RAM, which may be named through the mirror.
pub(super) fn physical(address: usize) -> usize {
    address.checked_sub(MIRROR).unwrap_or(address)
}

/// Whether this value of `%sp` points into the guard.
pub(super) fn has_overflowed(stack_pointer: usize) -> bool {
    (bounds().start - STACK_BIAS - 1).wrapping_sub(stack_pointer) < GUARD
}

/// Marks the part of the stack that is not in use, for [`deepest_stack_use`].
#[inline(never)]
pub fn paint_stack() {
    let Range { start: bottom, end: top } = bounds();
    // SAFETY: nothing lives between the guard and the stack pointer, and the loop calls nothing. On
    // another stack, above or below this one, it paints nothing.
    unsafe {
        asm!(
            "add %sp, {bias}, {end}",
            "cmp {end}, {top}",
            "movgu %xcc, {at}, {end}",
            "ba 3f",
            " nop",
            "2: stx {paint}, [{at} - 8]",
            "3: cmp {at}, {end}",
            "blu %xcc, 2b",
            " add {at}, 8, {at}",
            at = inout(reg) bottom => _,
            end = out(reg) _,
            top = in(reg) top,
            paint = in(reg) PAINT,
            bias = const STACK_BIAS,
            options(nostack),
        );
    }
}

/// The most bytes of stack that have been in use since [`paint_stack`].
pub fn deepest_stack_use() -> usize {
    let Range { start: bottom, end: top } = bounds();
    let is_painted = |at: &usize| {
        let word: u64;
        // SAFETY: the word is in the stack, which is mapped, and reading it changes nothing.
        unsafe { asm!("ldx [{}], {}", in(reg) *at, out(reg) word, options(nostack, readonly)) };
        word == PAINT
    };
    top - (bottom..top).step_by(8).find(|at| !is_painted(at)).unwrap_or(top)
}
