//! The integer operations beside the real instructions.

/// The registers that a signed and an unsigned load of `value` give. Both must have its width.
macro_rules! load {
    ($value:ident, $signed:literal, $unsigned:literal) => {{
        let (signed, unsigned): (usize, usize);
        // SAFETY: both read `value`, which has the width of the load.
        unsafe {
            asm!(concat!($signed, " [{at}], {s}"), concat!($unsigned, " [{at}], {u}"),
                at = in(reg) &raw const $value, s = out(reg) signed, u = out(reg) unsigned,
                options(readonly, nostack))
        }
        (signed as u64, unsigned as u64)
    }};
}

#[cfg(cpu = "v8")]
mod v8;
#[cfg(cpu = "v9")]
mod v9;

use hotcore::kind::integer::{Byte, Hword, Integer, Word, Xword};
use hotcore_fixtures::Seeded;
#[cfg(cpu = "v8")]
use v8::check;
#[cfg(cpu = "v9")]
use v9::check;

pub fn check_every_kind() {
    let every_kind = |x, y| {
        check(Byte::from_register(x), Byte::from_register(y));
        check(Hword::from_register(x), Hword::from_register(y));
        check(Word::from_register(x), Word::from_register(y));
        check(Xword(x), Xword(y));
    };
    let powers = [0, 1, 5, 6, 7, 8, 15, 16, 31, 32, 63].map(|bit| 1_u64 << bit);
    let edges = || powers.into_iter().flat_map(|it| [it - 1, it, it + 1, it.wrapping_neg(), !it]);
    edges().for_each(|x| edges().for_each(|y| every_kind(x, y)));
    let mut seeded = Seeded(3);
    for _ in 0..10_000 {
        let mut any_size = || (seeded.bits().cast_signed() >> seeded.below(64)).cast_unsigned();
        every_kind(any_size(), any_size());
    }
}
