//! The histogram's inner loop, in assembly: LLVM leaves SPARC's delay slots mostly empty.

use core::arch::asm;
use core::mem::offset_of;

use super::Tally;
use crate::memory::{ByteOrder, Extent};

const ASI_PRIMARY: u8 = 0x80;
const ASI_SECONDARY: u8 = 0x81;
const ASI_PRIMARY_LITTLE: u8 = 0x88;
const ASI_SECONDARY_LITTLE: u8 = 0x89;

/// No object is counted that ends this near the end, so a count can be read without a check.
const MARGIN: usize = 1024;

/// Counts leading objects with narrow klass pointers, and returns how many bytes they take.
/// It stops at a class that `slots` lacks, and at anything else unusual.
#[inline]
pub(super) fn count(
    words: Extent<'_>,
    order: ByteOrder,
    slots: &mut [Tally],
    size_mask: u64,
) -> usize {
    if words.bytes() <= MARGIN || !slots.len().is_power_of_two() {
        return 0;
    }
    match (words.is_secondary(), order) {
        (false, ByteOrder::Big) => count_in::<ASI_PRIMARY>(words, slots, size_mask),
        (false, ByteOrder::Little) => count_in::<ASI_PRIMARY_LITTLE>(words, slots, size_mask),
        (true, ByteOrder::Big) => count_in::<ASI_SECONDARY>(words, slots, size_mask),
        (true, ByteOrder::Little) => count_in::<ASI_SECONDARY_LITTLE>(words, slots, size_mask),
    }
}

#[inline(always)]
fn count_in<const ASI: u8>(words: Extent<'_>, slots: &mut [Tally], size_mask: u64) -> usize {
    let length = words.bytes() - MARGIN;
    // `at` counts up to zero, so that adding a size also tests for the end.
    let (end, mut at) = (words.start() + length, length.wrapping_neg());
    let table = slots.as_mut_ptr().cast::<u8>();
    // SAFETY: `at` stays below zero and a multiple of four, as every tally's size and the mask
    // are, and a tally's count offset is aligned and within the margin: so each load from the extent
    // is inside it. Slot offsets are masked to the table, which always has a free slot.
    unsafe {
        asm!(
            "   ba,a 2f",
            "7: stx {t}, [{slot} + {instances}]",
            "2: lduwa [{klasses} + {at}] {asi}, {key}",
            "   mulx {key}, {multiplier}, {slot}",
            "3: and {slot}, {slot_mask}, {slot}",
            "   ldx [{keys} + {slot}], {t}",
            "   cmp {t}, {key}",
            "   bne,pn %xcc, 5f",
            "    ldx [{sizes} + {slot}], {size}",
            "   ldx [{counts} + {slot}], {t}",
            "   addcc {at}, {size}, {at}",
            "   inc {t}",
            "   bneg,a,pt %xcc, 2b",
            "    stx {t}, [{counts} + {slot}]",

            // The size varies. A fixed one that is too near the end comes out as 0 here.
            "   add {keys}, {slot}, {slot}",
            "   ldx [{slot} + {count_offset}], {key}",
            "   sub {at}, {size}, {at}",
            "   add {end}, {at}, {size}",
            "   lduwa [{size} + {key}] {asi}, {size}",
            "   ldx [{slot} + {scale}], {u}",
            "   mulx {size}, {u}, {size}",
            "   ldx [{slot} + {base}], {u}",
            "   add {size}, {u}, {size}",
            "   and {size}, {size_mask}, {size}",
            "   cmp {size}, {key}",
            "   bleu,pn %xcc, 4f",
            "    addcc {at}, {size}, {at}",
            "   ldx [{slot} + {bytes}], {u}",
            "   add {u}, {size}, {u}",
            "   bneg,a,pt %xcc, 7b",
            "    stx {u}, [{slot} + {bytes}]",
            "4: ba 6f",
            "    sub {at}, {size}, {at}",

            // Another class has this slot. Only a free slot's key is negative.
            "5: brgez {t}, 3b",
            "    add {slot}, {slot_size}, {slot}",
            "6:",
            at = inout(reg) at,
            end = in(reg) end,
            klasses = in(reg) end + 8,
            keys = in(reg) table,
            sizes = in(reg) table.wrapping_add(offset_of!(Tally, size)),
            counts = in(reg) table.wrapping_add(offset_of!(Tally, instances)),
            multiplier = in(reg) Tally::MULTIPLIER,
            slot_mask = in(reg) size_of_val(slots) - size_of::<Tally>(),
            size_mask = in(reg) size_mask & !3,
            key = out(reg) _,
            slot = out(reg) _,
            size = out(reg) _,
            t = out(reg) _,
            u = out(reg) _,
            asi = const ASI,
            slot_size = const size_of::<Tally>(),
            instances = const offset_of!(Tally, instances),
            bytes = const offset_of!(Tally, bytes),
            count_offset = const offset_of!(Tally, count_offset),
            scale = const offset_of!(Tally, scale),
            base = const offset_of!(Tally, base),
            options(nostack),
        );
    }
    at.wrapping_add(length)
}

static_assertions::const_assert!(offset_of!(Tally, key) == 0);
static_assertions::const_assert!(Tally::MAX_COUNT_OFFSET as usize + 4 <= MARGIN);
