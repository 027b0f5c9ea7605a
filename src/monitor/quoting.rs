//! Writing between quotes.

use core::fmt::{self, Write};

/// Escapes the quotes in what is written through it.
pub(super) struct Quoted<'a>(pub &'a mut dyn Write);

impl Write for Quoted<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mut parts = text.split('"');
        self.0.write_str(parts.next().unwrap_or_default())?;
        parts.try_for_each(|part| write!(self.0, "\\\"{part}"))
    }
}

/// Makes the inside of a JSON string of any text. Escapes that JSON knows pass as they are.
pub(super) struct JsonString<'a> {
    out: &'a mut dyn Write,
    /// The start of what may be an escape. One can come in several writes.
    escape: heapless::String<6>,
}

impl<'a> JsonString<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, escape: heapless::String::new() }
    }

    /// Writes the closing quote.
    pub fn end(mut self) -> fmt::Result {
        self.give_up_escape()?;
        self.out.write_str("\"")
    }

    /// What began with a backslash is no escape, so the backslash is text.
    fn give_up_escape(&mut self) -> fmt::Result {
        let begun = core::mem::take(&mut self.escape);
        if begun.is_empty() { Ok(()) } else { write!(self.out, "\\{begun}") }
    }

    fn put(&mut self, character: char) -> fmt::Result {
        let is_in_escape = match self.escape.len() {
            0 => false,
            1 => matches!(character, '\\' | 'n' | 'r' | 't' | 'u'),
            _ => character.is_ascii_hexdigit(),
        };
        if !is_in_escape {
            self.give_up_escape()?;
            return match character {
                '\\' => self.escape.write_char('\\'),
                '"' => self.out.write_str("\\\""),
                ..' ' => write!(self.out, "\\u{:04x}", u32::from(character)),
                plain => self.out.write_char(plain),
            };
        }
        self.escape.write_char(character)?;
        let escape = match self.escape.as_bytes() {
            [_, b'u', b'd' | b'D', b'8'..=b'f', _, _] => "\\ufffd",
            [_, b'u', digits @ ..] if digits.len() < 4 => return Ok(()),
            _ => &self.escape,
        };
        self.out.write_str(escape).map(|()| self.escape.clear())
    }
}

impl Write for JsonString<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.escape.is_empty() && !text.bytes().any(|it| matches!(it, b'"' | b'\\' | ..b' ')) {
            return self.out.write_str(text);
        }
        text.chars().try_for_each(|character| self.put(character))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_escapes_of_json_stay_escapes() {
        let mut out = heapless::String::<64>::new();
        let mut string = JsonString::new(&mut out);
        for part in [r"\\\n\u00", r"1b\xe9\u1", "\"\n", r"\udc00\"] {
            string.write_str(part).unwrap();
        }
        string.end().unwrap();
        assert_eq!(out, r#"\\\n\u001b\\xe9\\u1\"\u000a\ufffd\\""#);
    }
}
