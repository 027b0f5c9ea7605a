//! The number that the VM prints after an anonymous class's name.

/// What follows an anonymous class's name: a slash and a number.
#[derive(Clone, Copy)]
pub(super) struct Suffix {
    /// The last digits, four bits each.
    digits: u64,
    /// Its length in characters, with the slash and any `0x`.
    length: u8,
    is_hexadecimal: bool,
}

impl Suffix {
    pub const NONE: Self = Self { digits: 0, length: 0, is_hexadecimal: false };

    pub fn hexadecimal(digits: u64, word_size: u64) -> Self {
        Self { digits, length: if word_size == 4 { 11 } else { 19 }, is_hexadecimal: true }
    }

    pub fn decimal(mut number: u32) -> Self {
        let mut suffix = Self { length: 1, ..Self::NONE };
        while number > 0 {
            suffix.digits |= u64::from(number % 10) << (4 * (suffix.length - 1));
            (suffix.length, number) = (suffix.length + 1, number / 10);
        }
        suffix
    }

    /// Its character at `index`, or `None` past the end.
    pub fn unit(self, index: u64) -> Option<u16> {
        let after = u64::from(self.length).checked_sub(index + 1)?;
        Some(u16::from(match index {
            0 => b'/',
            2 if self.is_hexadecimal => b'x',
            _ => b"0123456789abcdef"[self.digits.unbounded_shr(4 * after as u32) as usize & 15],
        }))
    }
}
