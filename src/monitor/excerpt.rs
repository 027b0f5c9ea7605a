//! Which part of a long array or string `object` or `value` prints.

use core::fmt::{self, Write};
use core::ops::Range;

use super::{Error, UsageError};

/// A run of an array's elements, or of a string's UTF-16 units.
///
/// ```
/// use hotcore::memory::Address;
/// use hotcore::monitor::{Command, Excerpt};
///
/// let command = Command::parse("object 0x1000 --from 20 --count 5".split(' '));
/// assert_eq!(command, Ok(Command::Excerpt(Address::new(0x1000), Excerpt { from: 20, count: 5 })));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Excerpt {
    /// The index of the first.
    pub from: u32,
    /// The most to print.
    pub count: u32,
}

impl Excerpt {
    /// What `object` prints unless it is asked for more: the first 1,000.
    pub const START: Self = Self { from: 0, count: 1000 };
    /// Everything.
    pub const ALL: Self = Self { from: 0, count: u32::MAX };

    /// Reads the words after `object` or `value`. Returns the one that is no option, too.
    pub(super) fn parse<'a>(
        mut words: impl Iterator<Item = &'a str>,
        syntax: &'static str,
    ) -> Result<(&'a str, Self), UsageError<'a>> {
        let wrong = UsageError::Syntax(syntax);
        let (mut address, mut from, mut count) = (None, None, None);
        while let Some(word) = words.next() {
            let (option, value) = word.split_once('=').map_or((word, None), |(a, b)| (a, Some(b)));
            let mut number = || {
                let digits = value.or_else(|| words.next()).ok_or(wrong)?;
                digits.parse().map_err(|_| UsageError::Value(digits, "not a count or an index"))
            };
            let is_repeated = match option {
                "--from" => from.replace(number()?).is_some(),
                "--count" => count.replace(number()?).is_some(),
                "--all" if value.is_none() => count.replace(Self::ALL.count).is_some(),
                _ if word.starts_with('-') => return Err(wrong),
                _ => address.replace(word).is_some(),
            };
            if is_repeated {
                return Err(wrong);
            }
        }
        let excerpt = Self { from: from.unwrap_or(0), count: count.unwrap_or(Self::START.count) };
        Ok((address.ok_or(wrong)?, excerpt))
    }

    /// Its indices in something of this length.
    pub(super) fn within(self, length: u32) -> Result<Range<u32>, Error<'static>> {
        if self.from > 0 && self.from >= length {
            return Err(Error::NoSuchIndex { index: self.from, length });
        }
        Ok(self.from..self.from.saturating_add(self.count).min(length))
    }
}

/// Says what was left out of `length` elements or characters, if any was, and how to see it.
pub(super) fn write_omission(
    shown: Range<u32>,
    length: u32,
    noun: &str,
    out: &mut dyn Write,
) -> fmt::Result {
    if shown == (0..length) {
        return Ok(());
    }
    write!(out, "shown: {} of {length} {noun}, from index {}", shown.len(), shown.start)?;
    if shown.end < length {
        write!(out, "; `--from {}` prints the next, and `--all` the rest", shown.end)?;
    }
    writeln!(out)
}
