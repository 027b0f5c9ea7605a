//! VM-anonymous classes, which held lambdas before there were hidden classes. Their symbols are
//! not unique, so the VM adds a suffix whenever it prints one.

use super::{Error, Klass};
use crate::memory::Memory;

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

    fn decimal(mut number: u32) -> Self {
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

impl<M: Memory> Klass<'_, M> {
    /// The suffix of its name. From JDK 11 that is its address. Earlier it is its mirror's identity
    /// hash, so there is none until something has asked for that.
    pub(super) fn suffix(&self) -> Suffix {
        let layout = self.vm().layout();
        // A name is still of use where the rest of its klass is gone.
        if self.is_anonymous() != Some(true) {
            Suffix::NONE
        } else if layout.old_flag_size().is_ok() {
            let hash = self.mirror().and_then(|mirror| Ok::<_, Error>(mirror.mark()?.hash));
            hash.ok().flatten().map_or(Suffix::NONE, Suffix::decimal)
        } else {
            let length = if layout.word_size() == 4 { 11 } else { 19 };
            Suffix { digits: self.address().get(), length, is_hexadecimal: true }
        }
    }

    /// Whether its VM is too old to have hidden classes.
    #[inline(always)]
    pub(super) fn predates_hidden_classes(&self) -> bool {
        let layout = self.vm().layout();
        layout.anonymous_flag().is_ok() || layout.old_flag_size().is_ok()
    }

    fn is_anonymous(&self) -> Option<bool> {
        let (memory, layout) = (self.vm().memory(), self.vm().layout());
        let (flags, bit) = match layout.misc_flags() {
            Ok(flags) => (flags, layout.anonymous_flag().or(layout.unsafe_anonymous_flag()).ok()?),
            // JDK 8 exports neither. Its flags lie just before the class file's version.
            Err(_) => (layout.minor_version().ok()?.wrapping_sub(2), 1 << 3),
        };
        let helper = memory.load::<u32>(self.address() + layout.layout_helper()).ok()?;
        let is_array = helper.cast_signed() < 0;
        Some(!is_array && u64::from(memory.load::<u16>(self.address() + flags).ok()?) & bit != 0)
    }
}
