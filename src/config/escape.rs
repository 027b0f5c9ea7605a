//! Printing what a VM holds so that it stays text.

use core::fmt::{self, Write};

/// Writes UTF-16 as one line of harmless text.
///
/// Backslashes are doubled. Controls, line and direction marks, and lone surrogates become Java's
/// escapes, so a name cannot move a terminal's cursor or forge a line of output.
///
/// ```
/// let mut text = String::new();
/// hotcore::oops::write_escaped(&mut text, "🦉\n\x1b[2J".encode_utf16())?;
/// assert_eq!(text, r"🦉\n\u001b[2J");
/// # Ok::<(), core::fmt::Error>(())
/// ```
pub fn write_escaped(out: &mut dyn Write, mut units: impl Iterator<Item = u16>) -> fmt::Result {
    escape(out, &mut || units.next())
}

/// Not generic, so that a firmware holds one copy.
fn escape(out: &mut dyn Write, next: &mut dyn FnMut() -> Option<u16>) -> fmt::Result {
    char::decode_utf16(core::iter::from_fn(next)).try_for_each(|decoded| {
        let code: u64 = match decoded {
            Ok('\\') => return out.write_str("\\\\"),
            Ok('\n') => return out.write_str("\\n"),
            Ok('\r') => return out.write_str("\\r"),
            Ok('\t') => return out.write_str("\\t"),
            Ok(plain) if !is_harmful(plain) => {
                return out.write_char(plain);
            }
            Ok(harmful) => harmful.into(),
            Err(lone) => lone.unpaired_surrogate().into(),
        };
        write!(out, "\\u{code:04x}")
    })
}

pub(super) fn is_harmful(character: char) -> bool {
    !matches!(character, ' '..='~') && HARMFUL.iter().any(|it| it.contains(&character))
}

/// Controls, marks that break a line or turn its direction, and what XML has no room for.
const HARMFUL: &[core::ops::RangeInclusive<char>] = &[
    '\0'..='\x1f',
    '\x7f'..='\u{9f}',
    '\u{61c}'..='\u{61c}',
    '\u{200e}'..='\u{200f}',
    '\u{2028}'..='\u{202e}',
    '\u{2066}'..='\u{2069}',
    '\u{feff}'..='\u{feff}',
    '\u{fffe}'..='\u{ffff}',
];

/// Displays a string as [`write_escaped`] writes it.
#[derive(Clone, Copy, Debug)]
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_escaped(f, self.0.encode_utf16())
    }
}
