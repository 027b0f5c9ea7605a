//! What start-up promises to the code that runs after it.
#![cfg_attr(target_os = "none", no_std, no_main, feature(asm_experimental_arch))]

#[cfg(target_os = "none")]
extern crate alloc;

#[cfg(target_os = "none")]
mod moves;
#[cfg(target_os = "none")]
mod sections;

use core::hint::black_box;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Keeps `depth` in a register across the call, so each level must survive a spill and a fill.
fn sum_of_squares(depth: u64) -> u64 {
    if depth == 0 { 0 } else { black_box(sum_of_squares(depth - 1)) + depth * depth }
}

#[cfg(target_os = "none")]
mod heap {
    use core::alloc::{GlobalAlloc, Layout};
    use core::cell::UnsafeCell;
    use core::ptr;
    use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    const WORDS: usize = 512;

    /// An allocator that never frees.
    struct Bump(UnsafeCell<[u128; WORDS]>, AtomicUsize);

    #[global_allocator]
    static HEAP: Bump = Bump(UnsafeCell::new([0; WORDS]), AtomicUsize::new(0));

    // SAFETY: each word is handed out once.
    unsafe impl Sync for Bump {}

    // SAFETY: a block is aligned, inside the array, and apart from every other.
    unsafe impl GlobalAlloc for Bump {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            let words = layout.size().div_ceil(size_of::<u128>());
            let first = self.1.fetch_add(words.min(WORDS), Relaxed);
            if layout.align() > align_of::<u128>() || first + words > WORDS {
                return ptr::null_mut();
            }
            self.0.get().cast::<u128>().wrapping_add(first).cast()
        }

        unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
    }
}

hotcore::tests! {
    fn statics_start_with_their_values() {
        const VALUE: usize = 0x0123_4567_89ab_cdef_u64 as usize;
        static DATA: AtomicUsize = AtomicUsize::new(VALUE);
        static BSS: [AtomicUsize; 100] = [const { AtomicUsize::new(0) }; 100];
        assert_eq!(black_box(&DATA).load(Relaxed), VALUE);
        assert!(black_box(&BSS).iter().all(|word| word.load(Relaxed) == 0));
    }

    #[cfg(target_os = "none")]
    fn memmove_and_memcpy_copy_exactly() {
        moves::copy_exactly();
    }

    #[cfg(target_os = "none")]
    fn constructors_run_first_by_priority() {
        sections::constructors_ran_in_order();
    }

    #[cfg(target_os = "none")]
    fn code_runs_from_a_section_of_any_name() {
        sections::code_runs();
    }

    #[cfg_attr(cpu = "v8", should_trap(DATA_ACCESS))]
    #[cfg_attr(not(cpu = "v8"), should_trap(WRITE_PROTECTION))]
    fn a_constant_in_a_section_of_any_name_is_protected() {
        sections::write_to_a_constant();
    }

    #[cfg(target_os = "none")]
    fn the_linker_marks_the_ends_of_a_named_section() {
        sections::a_named_section_has_its_bounds();
    }

    fn registers_survive_deep_recursion() {
        assert_eq!(sum_of_squares(black_box(3000)), 3000 * 3001 * 6001 / 6);
    }

    fn floating_point_is_on() {
        assert_eq!(black_box(1.5_f64) * black_box(-2.25), -3.375);
    }

    fn floating_point_rounds_to_nearest() {
        assert_eq!((black_box(1.0_f64) / black_box(10.0)).to_bits(), 0x3fb9_9999_9999_999a);
        assert_eq!((black_box(1.0_f64) / black_box(3.0)).to_bits(), 0x3fd5_5555_5555_5555);
    }

    #[cfg(target_os = "none")]
    fn a_firmware_may_bring_an_allocator() {
        let squares: alloc::vec::Vec<u32> = (1..black_box(5)).map(|n| n * n).collect();
        assert_eq!(alloc::format!("{squares:?}"), "[1, 4, 9, 16]");
    }

    #[cfg(target_os = "none")]
    #[should_panic(expected = "memory allocation of 1048576 bytes failed")]
    fn a_full_heap_is_a_panic() {
        black_box(alloc::vec![1_u8; 1 << 20]);
    }

    #[cfg(board = "openboot")]
    fn a_static_of_many_pages_is_cleared_and_keeps_each_word() {
        static LARGE: [AtomicUsize; 2 << 20] = [const { AtomicUsize::new(0) }; _];
        let words = || black_box(&LARGE).iter().enumerate().step_by(1021);
        assert!(words().all(|(index, word)| word.swap(index, Relaxed) == 0));
        assert!(words().all(|(index, word)| word.load(Relaxed) == index));
    }

    #[cfg(target_os = "none")]
    fn free_memory_holds_no_static_outgrows_the_tlb_and_is_given_once() {
        let memory = hotcore::rt::take_free_memory();
        assert!(hotcore::rt::take_free_memory().is_empty());
        sections::statics_are_writable_and_apart_from(memory);
        // A PROM's client gets by with 256 MB.
        assert!(memory.len() > if cfg!(board = "openboot") { 48 } else { 64 } * (4 << 20));
        for (index, chunk) in memory.chunks_mut(4 << 20).enumerate() {
            chunk[chunk.len() - 1] = index as u8;
        }
        for (index, chunk) in black_box(memory).chunks(4 << 20).enumerate() {
            assert_eq!(chunk[chunk.len() - 1], index as u8);
        }
    }
}
