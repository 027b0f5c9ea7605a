//! Clearing a stretch of the heap.

#[cfg(not(cpu = "v9"))]
pub fn zero(words: &mut [u64]) {
    words.fill(0);
}

/// Stores 64 bytes with each instruction, by the block stores of the UltraSPARC User's Manual, 13.6.4.
#[cfg(cpu = "v9")]
pub fn zero(words: &mut [u64]) {
    // SAFETY: any words are a `Blocks`, and it has no padding.
    let (head, blocks, tail) = unsafe { words.align_to_mut::<Blocks>() };
    head.fill(0);
    tail.fill(0);
    if !blocks.is_empty() {
        // SAFETY: they are the slice's.
        unsafe { zero_blocks(blocks.as_mut_ptr(), blocks.len()) }
    }
}

#[cfg(cpu = "v9")]
#[repr(C, align(64))]
struct Blocks([u64; 32]);

/// `asm!` cannot name a float register as clobbered, but the ABI lets a call clobber them all.
///
/// # Safety
///
/// `count` is not 0, and so many lie at `first`.
#[cfg(cpu = "v9")]
#[inline(never)]
unsafe extern "C" fn zero_blocks(first: *mut Blocks, count: usize) {
    // SAFETY: the caller's promise. A block store is not ordered with other accesses, nor with the
    // loads of its registers, so a barrier stands on each side.
    unsafe {
        core::arch::asm!(
            r".irp register, 0, 2, 4, 6, 8, 10, 12, 14; fzero %f\register; .endr",
            "membar #Sync",
            "1: stda %f0, [{at}] {ASI_BLOCK_PRIMARY}",
            "stda %f0, [{at} + {second}] {ASI_BLOCK_PRIMARY}",
            "stda %f0, [{at} + {third}] {ASI_BLOCK_PRIMARY}",
            "stda %f0, [{at} + {fourth}] {ASI_BLOCK_PRIMARY}",
            "subcc {count}, 1, {count}",
            "bne,pt %xcc, 1b; add {at}, 256, {at}",
            // An UltraSPARC I or II can hang on a barrier that follows a mispredicted branch.
            "ba,pt %xcc, 2f; membar #Sync; 2:",
            at = inout(reg) first => _,
            count = inout(reg) count => _,
            second = in(reg) 64_usize,
            third = in(reg) 128_usize,
            fourth = in(reg) 192_usize,
            ASI_BLOCK_PRIMARY = const 0xf0,
            options(nostack),
        );
    }
}
