//! Printing a failure without `core::fmt`, whose numbers and padding alone take kilobytes.

use core::fmt::Write;

#[inline(never)]
pub fn text(text: &str) {
    _ = super::console::stderr().write_str(text);
}

/// Prints `before`, and then `value` as `{:#x}` does.
#[inline(never)]
pub fn hex(before: &str, value: usize) {
    text(before);
    text("0x");
    digits(value, 16);
}

/// Prints `before`, and then `value`.
#[inline(never)]
pub fn decimal(before: &str, value: usize) {
    text(before);
    digits(value, 10);
}

#[inline(never)]
fn digits(value: usize, radix: usize) {
    if let Some(upper @ 1..) = value.checked_div(radix) {
        digits(upper, radix);
    }
    let digit = value.checked_rem(radix).unwrap_or(0);
    text("0123456789abcdef".get(digit..digit + 1).unwrap_or_default());
}
