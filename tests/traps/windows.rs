//! A recursion that fills register windows with values that must all come back.

use core::hint::black_box;

/// The sum from 1 to `depth`. It keeps a value in each level's window across `innermost`.
#[inline(never)]
pub fn sum_around(depth: usize, innermost: &dyn Fn()) -> usize {
    if depth == 0 {
        innermost();
        return 0;
    }
    black_box(sum_around as fn(usize, &dyn Fn()) -> usize)(depth - 1, innermost) + depth
}

pub fn sum_to(depth: usize) -> usize {
    sum_around(depth, &|| ())
}
