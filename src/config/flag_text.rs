//! A string flag's value, as one column of a row.

use core::fmt::{self, Write};

use super::escape::Escaped;
use crate::memory::{Address, Memory};

/// The most that is read of one flag. It leaves the tables' text room for several such.
const MAX_BYTES: u64 = 16 << 10;

/// Writes the C string at `start`, where null is the empty string. No decoding depends on it, so
/// one that cannot all be read is no error: it ends in `\(absent)` or `\(cut)`.
pub(super) fn write_string(
    memory: &impl Memory,
    start: Address,
    out: &mut dyn Write,
) -> fmt::Result {
    write_c_string(memory, start, MAX_BYTES, out)
}

/// The same, with another limit to its length.
pub(crate) fn write_c_string(
    memory: &impl Memory,
    start: Address,
    max_bytes: u64,
    out: &mut dyn Write,
) -> fmt::Result {
    if start.is_null() {
        return Ok(());
    }
    let mut index = 0;
    while index < max_bytes {
        let load = |ahead: u64| memory.load::<u8>(start + index + ahead);
        // It reads nothing past the string's end, which a snapshot would then hold.
        let mut bytes = [0; 4];
        for (byte, ahead) in bytes.iter_mut().zip(0..) {
            *byte = load(ahead).unwrap_or(0);
            if *byte == 0 {
                break;
            }
        }
        let character = bytes.utf8_chunks().next().and_then(|it| it.valid().chars().next());
        match character {
            Some('\0') => return out.write_str(if load(0).is_ok() { "" } else { r"\(absent)" }),
            // A reader trims each column.
            Some(' ') if index == 0 || bytes[1] == 0 => out.write_str(r"\u0020"),
            Some(other) => write!(out, "{}", Escaped(other.encode_utf8(&mut [0; 4]))),
            None => write!(out, r"\x{:02x}", bytes[0]),
        }?;
        index += character.map_or(1, char::len_utf8) as u64;
    }
    out.write_str(if memory.load::<u8>(start + index) == Ok(0) { "" } else { r"\(cut)" })
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::*;
    use crate::memory::{Buffer, ByteOrder};
    use std::string::String;

    fn written(bytes: &[u8]) -> String {
        let (start, mut bytes, mut text) = (Address::new(0x1000), bytes.to_vec(), String::new());
        write_string(&Buffer::new(start, ByteOrder::Big, &mut bytes), start, &mut text).unwrap();
        text
    }

    #[test]
    fn any_bytes_become_one_column() {
        assert_eq!(written(" a\tö\n🦉 \0".as_bytes()), r"\u0020a\tö\n🦉\u0020");
        assert_eq!(written(b"caf\xe9\\\0"), r"caf\xe9\\");
    }

    #[test]
    fn text_that_is_not_whole_says_so() {
        assert_eq!(written(b"ab"), r"ab\(absent)");
        assert_eq!(written(&[b'a'; 20_000]), "a".repeat(16 << 10) + r"\(cut)");
    }
}
