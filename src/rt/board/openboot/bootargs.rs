//! The parameters in the PROM's `bootargs`.
//!
//! Its words are the command line, but for leading ones of the form `hotcore.NAME=VALUE`. The runner
//! writes any byte as `%XX`, and `%00` for nothing.

use crate::rt::board::ARGUMENT_END;

const PREFIX: &[u8] = b"hotcore.";

#[derive(Clone, Copy)]
pub struct Bootargs<'a>(pub &'a [u8]);

impl<'a> Bootargs<'a> {
    fn words(self) -> impl Iterator<Item = &'a [u8]> {
        let text = self.0.split(|&byte| byte == 0).next().unwrap_or_default();
        text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
    }

    pub fn value(self, name: &str) -> Option<&'a [u8]> {
        let mut parameters = self.words().map_while(|word| word.strip_prefix(PREFIX));
        parameters.find_map(|word| word.strip_prefix(name.as_bytes())?.strip_prefix(b"="))
    }

    /// The command line, with [`ARGUMENT_END`] after each word.
    pub fn arguments(self) -> impl Iterator<Item = u8> {
        let has_escapes = self.value("runner").is_some();
        let words = self.words().skip_while(|word| word.starts_with(PREFIX));
        words.flat_map(move |word| unescaped(word, has_escapes).chain([ARGUMENT_END]))
    }
}

fn unescaped(mut word: &[u8], has_escapes: bool) -> impl Iterator<Item = u8> {
    let bytes = core::iter::from_fn(move || {
        if let (true, &[b'%', high, low, ref rest @ ..]) = (has_escapes, word)
            && let Some((high, low)) = hex_digit(high).zip(hex_digit(low))
        {
            word = rest;
            return Some(high << 4 | low);
        }
        word.split_off_first().copied()
    });
    bytes.filter(|&byte| byte != 0)
}

/// The runner spells bytes in hexadecimal, here and on the console.
pub fn hex_digit(byte: u8) -> Option<u8> {
    char::from(byte).to_digit(16).map(|it| it as u8)
}
