//! HotSpot's interned names, which are modified UTF-8.

use core::fmt;

use super::suffix::Suffix;
use super::{Backing, Error, Vm, write_escaped};
use crate::memory::{Address, Memory, MemoryError, Span, check_readable};

/// A name of a class, field or method, or a signature.
pub struct Symbol<'v, M> {
    backing: &'v M,
    body: Span,
}

super::handle!(Symbol, |symbol| symbol.body.start);

impl<M: Backing> Vm<'_, M> {
    /// The symbol at `at`.
    pub fn symbol(&self, at: Address) -> Result<Symbol<'_, M>, Error> {
        let (memory, layout) = (self.memory(), self.layout());
        let at = at.non_null().ok_or(Error::Damaged(at))?;
        let length = memory.load::<u16>(at + layout.symbol_length())?;
        Ok(Symbol {
            backing: self.backing(),
            body: Span::sized(at + layout.symbol_body(), length.into()),
        })
    }

    /// The symbol in slot `index` of the constant pool at `pool`.
    pub fn pool_symbol(&self, pool: Address, index: u32) -> Result<Symbol<'_, M>, Error> {
        let layout = self.layout();
        if pool.is_null() || index >= self.memory().load(pool + layout.constant_pool_length())? {
            return Err(Error::Damaged(pool));
        }
        let entry = self.pointer_in(pool + layout.constant_pool_size(), index.into())?;
        // JDK 8 tags some slots in their low bit.
        self.symbol(Address::new(entry.get() & !1))
    }

    /// One of the symbols that the VM itself numbers.
    pub fn vm_symbol(&self, index: u32) -> Result<Symbol<'_, M>, Error> {
        let table = self.roots()?.vm_symbols;
        if u64::from(index) >= self.layout().vm_symbol_limit() {
            return Err(Error::Damaged(table));
        }
        self.symbol(self.pointer_in(table, index.into())?)
    }
}

impl<'v, M: Backing> Symbol<'v, M> {
    /// Where its bytes are.
    pub const fn body(&self) -> Span {
        self.body
    }

    /// Its byte at `index`, or `None` past the end.
    pub fn byte(&self, index: u64) -> Result<Option<u8>, Error> {
        let byte = (index < self.body.len()).then(|| self.memory().load(self.body.start + index));
        Ok(byte.transpose()?)
    }

    /// Whether it is exactly `text`. Class names are spelled `java/lang/String` here.
    pub fn is(&self, text: &str) -> Result<bool, Error> {
        if self.body.len() == text.len() as u64 {
            return Ok(self.starts_with(text)?);
        }
        // Only NUL and characters beyond 16 bits are encoded differently, and in more bytes.
        let differs = |byte| !matches!(byte, 1..0xf0);
        Ok(self.body.len() > text.len() as u64
            && text.bytes().any(differs)
            && self.text()?.is(text))
    }

    /// What follows `prefix`, which is ASCII, if it starts with that.
    pub(crate) fn after(&self, prefix: &str) -> Result<Option<Self>, MemoryError> {
        let rest = Span::new(self.body.start + prefix.len() as u64, self.body.end);
        let matches = rest.start <= rest.end && self.starts_with(prefix)?;
        Ok(matches.then_some(Self { body: rest, ..*self }))
    }

    /// `text` is no longer than the symbol.
    fn starts_with(&self, text: &str) -> Result<bool, MemoryError> {
        for (byte, index) in text.bytes().zip(0..) {
            if self.memory().load::<u8>(self.body.start + index)? != byte {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn memory(&self) -> &'v M::Memory {
        M::memory_of(self.backing)
    }

    /// Its text, after a check that all of it can be read.
    pub fn text(&self) -> Result<Text<'v, M>, Error> {
        check_readable(self.memory(), self.body)?;
        Ok(Text { symbol: *self, is_class_name: false, hidden_mark: None, suffix: Suffix::NONE })
    }

    /// Its text as `Class.getName` spells it.
    pub fn class_name(&self) -> Result<Text<'v, M>, Error> {
        Ok(self.text()?.dotted(Suffix::NONE).with_hidden_mark())
    }
}

/// A [`Symbol`]'s text. It displays as [`write_escaped`] writes it.
pub struct Text<'v, M> {
    symbol: Symbol<'v, M>,
    is_class_name: bool,
    hidden_mark: Option<u64>,
    suffix: Suffix,
}

super::handle!(Text, |text| text.symbol);

impl<'v, M: Backing> Text<'v, M> {
    /// The text as a class's name, with dots between its packages.
    pub(super) const fn dotted(self, suffix: Suffix) -> Self {
        Self { is_class_name: true, suffix, ..self }
    }

    pub(super) fn with_hidden_mark(self) -> Self {
        Self { hidden_mark: self.find_hidden_mark(), ..self }
    }

    /// The text in UTF-16. A malformed byte gives U+FFFD.
    pub fn units(&self) -> impl Iterator<Item = u16> + Clone + use<'v, M> {
        let (text, mut index) = (*self, 0u64);
        core::iter::from_fn(move || {
            if let Some(beyond) = index.checked_sub(text.symbol.body.len()) {
                index += 1;
                return text.suffix.unit(beyond);
            }
            let first = text.byte(index)?;
            let more = |ahead| text.byte(index + ahead).filter(|byte| byte & 0xc0 == 0x80);
            let bits = |byte: u8, mask: u8| u16::from(byte & mask);
            let (unit, length) = match first {
                b'/' if text.is_class_name => (b'.'.into(), 1),
                b'+' if text.hidden_mark == Some(index) => (b'/'.into(), 1),
                ..0x80 => (first.into(), 1),
                _ => match (first, more(1), more(2)) {
                    (0xc0..0xe0, Some(low), _) => (bits(first, 0x1f) << 6 | bits(low, 0x3f), 2),
                    (0xe0..0xf0, Some(middle), Some(low)) => {
                        (bits(first, 0xf) << 12 | bits(middle, 0x3f) << 6 | bits(low, 0x3f), 3)
                    }
                    _ => (0xfffd, 1),
                },
            };
            index += length;
            Some(unit)
        })
    }

    /// Whether the text is exactly `text`.
    pub fn is(&self, text: &str) -> bool {
        self.units().eq(text.encode_utf16())
    }

    /// Where a hidden class's name has the `+` that Java shows as `/`: before `0x` and an address.
    fn find_hidden_mark(&self) -> Option<u64> {
        let length = self.symbol.body.len();
        // The last three bytes seen, and where the last `+0x` with only digits after it was.
        let (mut recent, mut mark) = (0u32, None);
        for index in 0..length {
            let byte = self.byte(index)?;
            recent = recent << 8 | u32::from(byte);
            if recent << 8 == u32::from_be_bytes(*b"+0x\0") {
                mark = Some(index - 2);
            } else if !matches!(byte, b'0'..=b'9' | b'a'..=b'f' | b';') {
                mark = None;
            }
        }
        mark.filter(|mark| length - mark > "+0x".len() as u64 + 7)
    }

    fn byte(&self, index: u64) -> Option<u8> {
        let Span { start, end } = self.symbol.body;
        Some(start + index).filter(|&at| at < end).and_then(|at| self.symbol.memory().load(at).ok())
    }
}

impl<M: Backing> fmt::Display for Text<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_escaped(f, self.units())
    }
}
