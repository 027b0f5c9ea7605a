//! The runtime's own `memmove` and `memcpy`, against a copy byte by byte.

use core::hint::black_box;

type Routine = unsafe extern "C" fn(*mut u8, *const u8, usize) -> *mut u8;

unsafe extern "C" {
    fn memmove(to: *mut u8, from: *const u8, count: usize) -> *mut u8;
    fn memcpy(to: *mut u8, from: *const u8, count: usize) -> *mut u8;
}

#[repr(align(8))]
struct Bytes([u8; 256]);

/// Every pair of alignments, and every overlap of up to two words, with each count that takes a
/// path of its own.
pub fn copy_exactly() {
    for count in 0..=90 {
        for from in 0..18 {
            (0..18).for_each(|to| check(memmove, to, from, count));
        }
        for from in 0..8 {
            (128..136).for_each(|to| check(memcpy, to, from, count));
            (128..136).for_each(|to| check(memmove, from, to, count));
        }
    }
}

fn check(routine: Routine, to: usize, from: usize, count: usize) {
    let mut bytes = Bytes(core::array::from_fn(|index| index as u8));
    let base = bytes.0.as_mut_ptr();
    // SAFETY: both ranges are in the array, and for `memcpy` they are apart.
    let result = unsafe { black_box(routine)(base.add(to), base.add(from), count) };
    assert_eq!(result, base.wrapping_add(to));
    for (index, &byte) in bytes.0.iter().enumerate() {
        let source = if (to..to + count).contains(&index) { index - to + from } else { index };
        assert_eq!(usize::from(byte), source, "{count} bytes from {from} to {to}");
    }
}
